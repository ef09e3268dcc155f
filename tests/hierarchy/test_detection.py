"""Each test typesets one convention and checks the outline."""

import pytest
from pdfs import MARGIN, WIDTH, PdfBuilder, generate_text

from refinedoc_loaders import parse, parse_lines

BOLD, ITALIC, PLAIN = "Helvetica-Bold", "Helvetica-Oblique", "Helvetica"


def get_outline(pdf, **options):
    return [(section.level, section.title) for section in parse(pdf, **options).walk() if section.title]


def build_report(*headings, builder=None):
    """A titled document with a paragraph under each (text, size, font, bookmark level) heading."""
    builder = builder or PdfBuilder().heading("Harbour Dues Handbook", 24).paragraph(generate_text("opening", 6))
    for heading in headings:
        builder.heading(*heading).paragraph(generate_text(heading[0]))
    return builder


def draw_centered(builder, text, font=PLAIN, above=14):
    indent = (WIDTH - 2 * MARGIN - 30 - builder.canvas.stringWidth(text, font, 10)) / 2
    return builder.line(text, font, indent=indent, above=above)


def test_sizes_give_levels_and_the_title_is_not_one():
    pdf = build_report(("Moorings", 16), ("Buoys", 12), ("Pontoons", 12), ("Cranes", 16), ("Slings", 12)).to_bytes()
    assert get_outline(pdf) == [(1, "Moorings"), (2, "Buoys"), (2, "Pontoons"), (1, "Cranes"), (2, "Slings")]
    document = parse(pdf)
    assert document.title == "Harbour Dues Handbook"
    assert document.sections[0].title == ""
    assert document.sections[0].text.startswith("Harbour Dues Handbook")


def test_numbers_give_levels_where_the_style_is_the_same():
    titles = ["1 Scope", "1.1 Vessels", "1.1.1 Ferries", "1.2 Cargo", "2 Dues", "2.1 Rates"]
    pdf = build_report(*((title, 10) for title in titles)).to_bytes()
    assert get_outline(pdf) == list(zip([1, 2, 3, 2, 1, 2], titles, strict=True))
    section = parse(pdf).find("1.1.1")
    assert (section.number, section.path) == ("1.1.1", ("1 Scope", "1.1 Vessels", "1.1.1 Ferries"))
    assert {"outline numbering", "bold"} <= set(section.evidence)


def test_numbering_schemes_nest_in_the_order_that_they_appear():
    titles = ["I. Facts", "A. The ship", "1. Hull", "2. Engine", "B. The port", "II. Law", "A. Salvage", "B. Towage"]
    pdf = build_report(*((title, 10) for title in titles)).to_bytes()
    assert get_outline(pdf) == list(zip([1, 2, 3, 3, 2, 1, 2, 2], titles, strict=True))


def test_the_letter_i_is_not_a_roman_one():
    titles = [f"{letter}. Berth {letter.lower() * 3}" for letter in "ABCDEFGHIJ"]
    assert get_outline(build_report(*((title, 10) for title in titles)).to_bytes()) == [(1, title) for title in titles]


def test_capitals_outrank_bold_which_outranks_italic():
    headings = [("NORTH QUAY", 10, BOLD), ("Sheds", 10, BOLD), ("Roofs", 10, ITALIC), ("Walls", 10, ITALIC)]
    headings += [("SOUTH QUAY", 10, BOLD), ("Cranes", 10, BOLD)]
    assert [level for level, _ in get_outline(build_report(*headings).to_bytes())] == [1, 2, 3, 3, 1, 2]


def test_a_wrapped_heading_and_a_label_above_its_title_are_one_heading():
    builder = build_report()
    for number, title in enumerate(["Anchors", "Sails"], 1):
        builder.new_page().heading(f"Chapter {number}", 14).heading(title, 20).paragraph(generate_text(title))
        builder.heading("How the harbour master decides on the", 12).line(f"care of {title.lower()}", BOLD, 12)
        builder.paragraph(generate_text(number))
    assert get_outline(builder.to_bytes()) == [
        (1, "Chapter 1 Anchors"),
        (2, "How the harbour master decides on the care of anchors"),
        (1, "Chapter 2 Sails"),
        (2, "How the harbour master decides on the care of sails"),
    ]


def test_run_in_headings_leave_their_text_in_the_body():
    builder = build_report(("1 Terms", 14))
    for title in ("1.1 Payment.", "1.2 Notice."):
        builder.line(title, BOLD, above=8).draw_text(
            MARGIN + 70, builder.y, "The owner of a vessel tells the harbour office of it and"
        )
        for line in ("waits for the answer before the vessel enters the inner basin or moves from", "its berth."):
            builder.line(line)
    section = parse(builder.to_bytes()).find("1.2")
    assert section.path == ("1 Terms", "1.2 Notice.")
    assert section.text.startswith("The owner of a vessel tells the harbour office of it and waits")


def test_centred_legal_headings_in_the_body_font():
    builder = build_report()
    for number, name in (("I", "DEFINITIONS"), ("II", "THE LOAN")):
        draw_centered(draw_centered(builder, f"ARTICLE {number}"), name, above=2).paragraph(generate_text(name, 6))
    assert get_outline(builder.to_bytes()) == [(1, "ARTICLE I DEFINITIONS"), (1, "ARTICLE II THE LOAN")]


def test_parts_hold_items_that_count_on_through_them():
    titles = ["PART I", "Item 1. Business", "Item 1A. Risks", "Staff", "PART II", "Item 2. Market"]
    assert [level for level, _ in get_outline(build_report(*((title, 10) for title in titles)).to_bytes())] == [
        1,
        2,
        2,
        3,
        1,
        2,
    ]


@pytest.mark.parametrize(
    "lines",
    [
        ["Figure 2: Tides at the north quay"],
        ["Table 1. Dues by tonnage"],
        ["WARNING"],
        ["Never leave a vessel at the fuel berth while her engine is running."],
        ["1. Check the lines", "2. Check the fenders", "3. Check the lights"],
    ],
)
def test_bold_lines_that_are_not_headings(lines):
    builder = build_report(("Moorings", 14))
    for line in lines:
        builder.line(line, BOLD, above=6)
    builder.paragraph(generate_text("after"))
    assert get_outline(build_report(("Cranes", 14), builder=builder).to_bytes()) == [(1, "Moorings"), (1, "Cranes")]


def test_author_lines_are_not_headings():
    builder = PdfBuilder().heading("Silt in Tidal Basins", 20).heading("The Dredging Committee", 12)
    builder.heading("Office of Harbour Works", 11, ITALIC)
    pdf = build_report(("Abstract", 10), ("1 Introduction", 13), ("2 Method", 13), builder=builder).to_bytes()
    assert get_outline(pdf) == [(1, "Abstract"), (1, "1 Introduction"), (1, "2 Method")]


def test_a_contents_page_finds_plain_headings_and_its_entries_are_not_headings():
    entries = [("Moorings", 0), ("Buoys", 15), ("Pontoons", 15), ("Cranes", 0), ("Slings", 15)]
    builder = PdfBuilder().heading("Harbour Dues Handbook", 24).new_page().heading("Contents")
    for page_number, (title, indent) in enumerate(entries, 1):
        builder.line(f"{title} {'.' * 70} {page_number}", BOLD, indent=indent, above=6)
    for title, _ in entries:
        builder.new_page().paragraph(generate_text(title * 2)).line(title, above=7).paragraph(generate_text(title))
    pdf = builder.to_bytes()
    assert get_outline(pdf) == [(1, "Contents"), *((1 + bool(indent), title) for title, indent in entries)]
    assert parse(pdf).find("Contents").kind == "contents"
    assert get_outline(pdf, evidence=["style"]) == [(1, "Contents"), *((1, title) for title, _ in entries)]


def test_bookmarks_set_levels_and_are_filled_in_below():
    pdf = build_report(
        ("Quays", 12, BOLD, 1), ("North", 12, BOLD, 2), ("Sheds", 10), ("Yards", 10), ("Locks", 12, BOLD, 1)
    )
    assert get_outline(pdf.to_bytes()) == [(1, "Quays"), (2, "North"), (3, "Sheds"), (3, "Yards"), (1, "Locks")]


def test_unmatched_bookmarks_are_ignored():
    builder = build_report(("Quays", 14), ("Locks", 14))
    builder.canvas.bookmarkPage("top")
    for title in ("scan_001.pdf", "Page 1", "Blank"):
        builder.canvas.addOutlineEntry(title, "top")
    assert get_outline(builder.to_bytes()) == [(1, "Quays"), (1, "Locks")]


def test_slide_titles_are_the_headings_and_a_repeated_one_continues():
    builder = PdfBuilder(size=(720, 405)).draw_text(200, 200, "Harbour Review", BOLD, 40)
    for index, title in enumerate(["Traffic", "Dredging", "Dredging", "Plans"]):
        builder.new_page().draw_text(40, 60, title, BOLD, 28).draw_text(40, 130, f"Point {'abcd'[index] * 4}", BOLD, 20)
        for row in range(3):
            builder.draw_text(60, 180 + 30 * row, generate_text(f"{index}{row}", 1)[:60], PLAIN, 18)
    assert get_outline(builder.to_bytes()) == [(1, "Traffic"), (1, "Dredging"), (1, "Plans")]


def test_a_monospaced_document_has_numbered_headings():
    builder = PdfBuilder()
    titles = ["1. Introduction", "1.1. Terms", "2. Signals", "2.1. Flags"]
    for title in titles:
        builder.line(title, "Courier", above=12)
        for row in range(4):
            builder.line(generate_text(f"{title}{row}", 2)[:68], "Courier", indent=18, above=0 if row else 12)
    assert get_outline(builder.to_bytes()) == list(zip([1, 2, 1, 2], titles, strict=True))


def test_without_headings_sections_follow_the_pages():
    builder = PdfBuilder()
    for seed in range(30):
        builder.paragraph(generate_text(seed, 6))
    document = parse(builder.to_bytes())
    assert [(s.title, s.page_start) for s in document.sections] == [("", page.number) for page in document.pages]
    assert len({section.id for section in document.sections}) == len(document.pages) > 2


def test_text_is_assigned_to_its_heading_across_columns():
    builder = PdfBuilder()
    for column, title in enumerate(["1 Ebb", "2 Flood"]):
        x = MARGIN + 250 * column
        for row in range(40):
            y = 100 + 12 * row + 20 * (row >= 20)
            owner = ("slack", "ebb", "flood")[column + (row >= 20)]
            builder.draw_text(x, y, f"{owner} {generate_text(row + column, 2).lower()}"[:44])
        builder.draw_text(x, 346, title, BOLD, 12)
    document = parse(builder.to_bytes())
    assert [document.find("Ebb").text.split().count(word) for word in ("slack", "ebb", "flood")] == [0, 40, 0]


def test_judge_heading_accepts_rejects_and_sets_levels():
    builder = build_report(("Quays", 14), ("Advertisement", 14), ("Locks", 14))
    builder.line("Gates", above=7).paragraph(generate_text("gates"))
    verdicts = {"Advertisement": False, "Locks": 2, "Gates": True}
    headings = get_outline(builder.to_bytes(), judge_heading=lambda candidate: verdicts.get(candidate.title))
    assert headings == [(1, "Quays"), (2, "Locks"), (2, "Gates")]


def test_judge_heading_rejects_an_invalid_return_value():
    with pytest.raises(ValueError, match="judge_heading"):
        parse(build_report(("Quays", 14)).to_bytes(), judge_heading=lambda candidate: "yes")


def test_ids_survive_renumbering_and_tell_equal_titles_apart():
    def get_ids(*titles):
        document = parse(build_report(*((title, 14) for title in titles)).to_bytes(), name="dues.pdf")
        return [section.id for section in document.walk() if section.title]

    assert get_ids("1 Scope", "2 Dues")[1] == get_ids("1 Scope", "2 Terms", "3 Dues")[2]
    assert len(set(get_ids("Example", "Example"))) == 2
    # Stored indexes depend on this value.
    assert get_ids("1 Scope", "2 Dues")[1] == "15787e9c-87ed-5d03-8568-fa05e0f97263"


@pytest.mark.parametrize(
    ("titles", "levels"),
    [
        (["1. Scope", "1.1 Vessels", "1.2 Cargo", "2. Dues"], [1, 2, 2, 1]),
        (["MOORINGS", "CRANES", "PILOTS"], [1, 1, 1]),
        (["第一章 总则", "第一条 目的", "第二条 范围", "第二章 费用", "第三条 标准"], [1, 2, 2, 1, 2]),
        (["Глава 1. Причалы", "Статья 1. Термины", "Статья 2. Сборы", "Глава 2. Краны"], [1, 2, 2, 1]),
    ],
)
def test_plain_lines(titles, levels):
    lines = [
        line
        for title in ["", *titles]
        for line in (title, *(generate_text(f"{title}{row}", 1) for row in range(3)))
        if line
    ]
    headings = [(section.level, section.title) for section in parse_lines([lines]).walk() if section.title]
    assert headings == list(zip(levels, titles, strict=True))


def test_a_statement_is_named_by_its_title_not_by_the_company_period_or_unit():
    titles = ["Balance Sheet", "Statement of Income", "Statement of Cash Flows"]
    builder = build_report(("Accounts", 14))
    for index, title in enumerate(titles):
        builder.new_page().line("Harbour Trust and Subsidiaries", BOLD, above=30 * index).line(title, BOLD, above=8)
        builder.line("Years ended December 31", BOLD, above=8).line("(In thousands)", BOLD, above=8).paragraph(
            generate_text(title)
        )
    assert get_outline(builder.to_bytes()) == [(1, "Accounts"), *((2, title) for title in titles)]


def test_the_heading_before_an_orphaned_subsection_is_its_chapter():
    headings = [
        ("1 Quays", 12),
        ("1.1 North", 11),
        ("Locks", 12, "Times-BoldItalic"),
        ("2.1 Gates", 11),
        ("2.2 Sills", 11),
    ]
    assert parse(build_report(*headings).to_bytes()).find("2.2").path == ("Locks", "2.2 Sills")


def test_short_plain_lines_are_headings_where_type_marks_none():
    titles = ["The north quay", "Dues and tolls", "Pilots"]
    assert get_outline(build_report(*((title, 10, PLAIN) for title in titles)).to_bytes()) == [
        (1, title) for title in titles
    ]


def test_the_metadata_tells_the_title_from_a_larger_masthead():
    builder = (
        PdfBuilder()
        .heading("Journal of Harbour Studies", 26)
        .heading("Silt in Tidal Basins", 16)
        .paragraph(generate_text(0, 6))
    )
    builder.canvas.setTitle("Silt in tidal basins")
    pdf = build_report(("1 Introduction", 13), ("2 Method", 13), builder=builder).to_bytes()
    assert parse(pdf).title == "Silt in Tidal Basins"
    assert get_outline(pdf) == [(1, "1 Introduction"), (1, "2 Method")]


def test_a_title_repeated_at_the_top_of_the_next_page_opens_no_section():
    builder = build_report(("Moorings", 14), ("Cranes", 14))
    builder.new_page().heading("Cranes").paragraph(generate_text("more")).heading("Pilots").paragraph(
        generate_text("pilots")
    )
    assert get_outline(builder.to_bytes(), keep_furniture=True) == [(1, "Moorings"), (1, "Cranes"), (1, "Pilots")]
