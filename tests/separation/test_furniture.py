import random
import textwrap

import pytest
from pdfs import HEIGHT, MARGIN, WIDTH, PdfBuilder, generate_text

from refinedoc_loaders import parse

HEADER = "Harbour Trust Annual Review"
BOLD = "Helvetica-Bold"
FOOTER_Y = HEIGHT - 36


def build_pdf(count, draw, paragraphs=3, **template):
    """`draw(builder, number)` starts each page, and prose follows unless it returns False."""
    builder = PdfBuilder(**template)
    for number in range(1, count + 1):
        if number > 1:
            builder.new_page()
        if draw(builder, number) is not False:
            for index in range(paragraphs):
                builder.paragraph(generate_text(100 * number + index))
    return builder.to_bytes()


def draw_nothing(builder, number):
    pass


def get_removed_texts(pdf, **options):
    return [[item.text for item in page.furniture] for page in parse(pdf, **options).pages]


def draw_rotated_text(builder, x, y, angle, text, size=8):
    builder.canvas.saveState()
    builder.canvas.translate(x, builder.height - y)
    builder.canvas.rotate(angle)
    builder.draw_text(0, builder.height, text, size=size)
    builder.canvas.restoreState()


@pytest.mark.parametrize("engine", ["pdfium", "pypdf"])
def test_page_lists_kind_text_box_and_reason(engine):
    page = parse(build_pdf(3, draw_nothing, header=HEADER, footer="Page {} of 3"), engine=engine).pages[1]
    header, footer = page.furniture
    assert (header.kind, header.text, header.reason) == ("header", HEADER, "repeats on nearby pages")
    assert (footer.kind, footer.text, footer.reason) == ("footer", "Page 2 of 3", "page number")
    assert header.box.x0 == pytest.approx(MARGIN, abs=1)
    assert header.box.top < 40 < header.box.bottom
    assert "Harbour Trust" not in page.text


@pytest.mark.parametrize(("footer", "label"), [("- 4{} -", "42"), ("A-{}", "A-2"), ("Review 2024 | 1{}", "12")])
def test_confirmed_page_number_is_the_page_label(footer, label):
    assert parse(build_pdf(3, draw_nothing, footer=footer)).pages[1].label == label


def test_keep_and_drop_options_override_detection():
    pdf = build_pdf(3, lambda s, n: s.line(f"Ticket {n * n * 77}"), header=HEADER, footer="{}")
    assert get_removed_texts(pdf, keep_furniture=True) == [[], [], []]
    assert get_removed_texts(pdf, keep=["Harbour Trust"])[0] == ["1"]
    assert get_removed_texts(pdf, drop=[r"^Ticket \d+$"])[0] == [HEADER, "Ticket 77", "1"]
    assert get_removed_texts(pdf, keep_furniture=True, drop=["^Ticket"], keep=["77"]) == [
        [],
        ["Ticket 308"],
        ["Ticket 693"],
    ]


def test_unselected_pages_are_evidence():
    pdf = build_pdf(5, lambda s, n: s.draw_text(MARGIN, 80, HEADER).line(" ", above=30))
    assert get_removed_texts(pdf, pages=3) == [[HEADER]]


def test_section_header_is_removed_and_its_heading_is_kept():
    titles = ["Anchors"] * 4 + ["Weather Lore"] * 3 + ["Knots"] * 2 + ["Signals"] * 3
    is_first_page = [n == 0 or titles[n - 1] != title for n, title in enumerate(titles)]

    def draw(builder, number):
        title = titles[number - 1]
        builder.heading(title) if is_first_page[number - 1] else builder.draw_text(MARGIN, 40, title)

    assert get_removed_texts(build_pdf(12, draw)) == [
        [] if first else [title] for first, title in zip(is_first_page, titles, strict=True)
    ]


def test_variable_header_with_page_number_is_removed():
    words = ["anchor", "bilge", "cleat", "davit", "ensign"]
    pdf = build_pdf(5, lambda s, n: s.draw_text(MARGIN, 60, words[n - 1]).draw_text(520, 60, str(n + 30)).line(" "))
    assert get_removed_texts(pdf) == [[f"{word} {n}"] for n, word in enumerate(words, 31)]


def test_page_number_at_variable_height_is_removed():
    def draw(builder, number):
        for index in range(number):
            builder.paragraph(generate_text(10 * number + index))
        builder.line(str(number + 6), indent=230, above=20)
        return False

    assert get_removed_texts(build_pdf(4, draw)) == [["7"], ["8"], ["9"], ["10"]]


def test_landscape_page_matches_portrait_neighbors():
    def draw(builder, number):
        builder.width, builder.height = (HEIGHT, WIDTH) if number == 3 else (WIDTH, HEIGHT)
        builder.canvas.setPageSize((builder.width, builder.height))

    assert get_removed_texts(build_pdf(5, draw, header=HEADER, footer="{}"))[2] == [HEADER, "3"]


def test_rotated_body_is_kept_and_upright_header_is_removed():
    def draw(builder, number):
        if number == 3:
            for row in range(12):
                draw_rotated_text(builder, 60 + 14 * row, 700, 90, generate_text(row, 1), size=10)
            return False

    assert get_removed_texts(build_pdf(5, draw, header=HEADER, footer="{}"))[2] == [HEADER, "3"]


def test_fully_rotated_page_is_classified_upright():
    def draw(builder, number):
        builder.canvas.translate(WIDTH, 0)
        builder.canvas.rotate(90)
        builder.height = WIDTH

    assert [sorted(page) for page in get_removed_texts(build_pdf(3, draw, header=HEADER, footer="{}"))] == [
        [n, HEADER] for n in "123"
    ]


def test_stamp_and_watermark_are_removed_and_chart_labels_are_kept():
    def draw(builder, number):
        draw_rotated_text(builder, 20, 600, 90, "Downloaded from the harbour library")
        draw_rotated_text(builder, 150, 600, 45, "DRAFT", size=80)
        draw_rotated_text(builder, 200, 500, 45, "January")
        draw_rotated_text(builder, 60, 500, 90, "Tonnes landed")

    (page,) = parse(build_pdf(1, draw)).pages
    kinds = {item.text: item.kind for item in page.furniture}
    assert kinds == {"Downloaded from the harbour library": "margin", "DRAFT": "watermark"}


def test_pale_horizontal_watermark_and_thumb_tab_are_removed():
    def draw(builder, number):
        builder.draw_text(575, 300, "Tides", size=8).canvas.setFillGray(0.85)
        builder.draw_text(150, 400, "SPECIMEN", size=60).canvas.setFillGray(0)

    assert get_removed_texts(build_pdf(3, draw)) == [["Tides", "SPECIMEN"]] * 3


@pytest.mark.parametrize("drawn_first", [True, False])
def test_margin_line_numbers_are_removed(drawn_first):
    lines = textwrap.wrap(generate_text(0, 60), 85)[:26]
    numbers = [(45, 80 + 24 * n, str(n + 1)) for n in range(26)]
    texts = [(MARGIN + 10, 80 + 24 * n, line) for n, line in enumerate(lines)]
    builder = PdfBuilder()
    for position in numbers + texts if drawn_first else sorted(numbers + texts, key=lambda position: position[1]):
        builder.draw_text(*position)
    (page,) = parse(builder.to_bytes()).pages
    assert [(item.text, item.reason) for item in page.furniture] == [(n, "line number") for _, _, n in numbers]
    assert page.text.split() == " ".join(lines).split()


def test_table_row_numbers_are_kept():
    builder = PdfBuilder()
    for row in range(26):
        builder.draw_text(45, 80 + 24 * row, str(row + 1)).draw_text(100, 80 + 24 * row, "Berth").draw_text(
            300, 80 + 24 * row, "vacant"
        )
    assert get_removed_texts(builder.to_bytes()) == [[]]


def test_repeated_table_header_row_is_kept():
    def draw(builder, number):
        rng = random.Random(number)
        rows = [("Vessel", "Berth", "Tonnes"), *(generate_text(rng.random()).split()[:3] for _ in range(20))]
        for index, row in enumerate(rows):
            for column, cell in enumerate(row):
                builder.draw_text(MARGIN + 150 * column, 50 + 22 * index, cell)
        return False

    assert get_removed_texts(build_pdf(6, draw, footer="{}")) == [[str(n)] for n in range(1, 7)]


@pytest.mark.parametrize("titles", [["Results"] * 6, ["Aims", "Results", "Results", "Results", "Results", "Costs"]])
def test_repeated_slide_title_is_kept(titles):
    pdf = build_pdf(6, lambda s, n: s.draw_text(MARGIN, 44, titles[n - 1], BOLD, 24), size=(720, 540), footer=HEADER)
    assert get_removed_texts(pdf) == [[HEADER]] * 6


@pytest.mark.parametrize("heading", ["Article {}", "Experiment {}"])
@pytest.mark.parametrize("size", [10, 16])
def test_numbered_heading_on_each_page_is_kept(heading, size):
    pdf = build_pdf(6, lambda s, n: s.line(heading.format(n), BOLD, size).line(" "))
    assert get_removed_texts(pdf) == [[]] * 6


def test_recurring_heading_below_header_is_kept():
    headings = ["Usage", "Usage", "Value", "Examples", "Usage", "Value", "Examples", "Details"]
    pdf = build_pdf(8, lambda s, n: s.line(headings[n - 1], BOLD).line(" "), header=HEADER)
    assert get_removed_texts(pdf) == [[HEADER]] * 8


def test_repeated_table_note_is_kept():
    pdf = build_pdf(4, lambda s, n: s.draw_text(MARGIN, 700, "* Not seasonally adjusted", size=8), footer="{}")
    assert get_removed_texts(pdf) == [["1"], ["2"], ["3"], ["4"]]


def test_identical_forms_are_kept():
    def draw(builder, number):
        builder.draw_text(MARGIN, 50, "Westquay Chandlers payslip").draw_text(
            MARGIN, FOOTER_Y, "Keep this slip for your records"
        )
        for field in ("Basic pay", "Overtime", "Holiday pay", "Pension", "Income tax", "Insurance", "Net pay"):
            builder.line(f"{field} {number * 317 + len(field)}.50", above=8)
        return False

    assert get_removed_texts(build_pdf(6, draw)) == [[]] * 6


@pytest.mark.parametrize(
    ("y", "text", "font", "size", "is_removed"),
    [
        (FOOTER_Y, "17", "Helvetica", 10, True),
        (FOOTER_Y, "© 2024 Westquay Press", "Helvetica", 10, True),
        (40, "Bell et al., Journal of Tides 12 (2024)", "Helvetica", 8, True),
        (40, "A Short History of Tides", "Helvetica", 8, True),
        (50, "A Short History of Tides", BOLD, 18, False),
        (50, "Methods", BOLD, 10, False),
        (50, "Table 2 Landings in 2024", "Helvetica", 10, False),
        (FOOTER_Y, "3 See https://example.org/tides for the tables.", "Helvetica", 8, False),
        (FOOTER_Y, "and so the boats stayed in the harbour.", "Helvetica", 8, False),
    ],
)
def test_single_page_furniture_requires_gap_and_further_evidence(y, text, font, size, is_removed):
    assert get_removed_texts(build_pdf(1, lambda s, n: s.draw_text(MARGIN, y, text, font, size))) == [
        [text] * is_removed
    ]


def test_first_page_imprint_is_removed():
    imprint = "doi:10.1000/tides.12"
    pdf = build_pdf(4, lambda s, n: s.draw_text(MARGIN, FOOTER_Y, imprint, size=7) if n == 1 else None, paragraphs=9)
    assert get_removed_texts(pdf) == [[imprint], [], [], []]


def test_page_number_beside_body_text_is_removed_alone():
    def draw(builder, number):
        builder.draw_text(520, FOOTER_Y, str(number)).paragraph(generate_text(number))
        if number == 3:
            builder.draw_text(MARGIN, FOOTER_Y, "The last point ran down to the edge", size=14)
        return False

    assert get_removed_texts(build_pdf(5, draw))[2] == ["3"]


def test_blank_form_row_numbers_are_kept():
    builder = PdfBuilder().line("Sign here on arrival")
    for row in range(10):
        builder.draw_text(MARGIN, 120 + 20 * row, str(row + 1))
    assert get_removed_texts(builder.to_bytes()) == [[]]


@pytest.mark.parametrize("count", [4, 7])
def test_odd_and_even_headers_in_different_styles_are_removed(count):
    headers = [(HEADER, "Helvetica", 10), ("Ann Bell", BOLD, 7)]
    pdf = build_pdf(count, lambda s, n: s.draw_text(MARGIN, 40, *headers[n % 2]))
    assert get_removed_texts(pdf) == [[headers[n % 2][0]] for n in range(1, count + 1)]


def test_heading_is_kept_and_continued_headers_are_removed():
    title = "Notes to the consolidated statements"
    pdf = build_pdf(8, lambda s, n: s.draw_text(MARGIN, 50, title if n == 1 else f"{title} (continued)", BOLD))
    assert get_removed_texts(pdf) == [[]] + [[f"{title} (continued)"]] * 7


def test_division_word_above_its_number_is_kept():
    def draw_opening(builder, number):
        builder.line("CHAPTER", BOLD).heading(["ONE", "TWO", "THREE", "FOUR"][number - 1])

    assert get_removed_texts(build_pdf(4, draw_opening)) == [[]] * 4


def test_only_line_of_each_page_is_kept():
    assert (
        get_removed_texts(build_pdf(3, lambda builder, number: builder.line(f"Door{number}"), paragraphs=0)) == [[]] * 3
    )


def test_line_numbers_with_uneven_spacing_and_on_short_page_are_removed():
    def draw(builder, number):
        heights = [80 + 14 * n + 9 * (n // 2) for n in range(3 if number == 2 else 12)]
        for n, y in enumerate(heights):
            builder.draw_text(MARGIN, y, generate_text(20 * number + n, 1))
        for n, y in enumerate(heights):
            builder.draw_text(30, y, str(12 * number + n))
        return False

    assert get_removed_texts(build_pdf(2, draw)) == [[str(n) for n in range(12, 24)], ["24", "25", "26"]]


@pytest.mark.parametrize("font", [BOLD, "Helvetica"])
@pytest.mark.parametrize("title", ["Landings by species", "Table 4. Landings by species"])
@pytest.mark.parametrize(("y", "last"), [(55, 8), (80, 8), (80, 16)])
def test_multipage_table_title_is_kept(font, title, y, last):
    def draw(builder, number):
        if 5 <= number <= last:
            builder.draw_text(MARGIN, y, title, font)
        for row in range(2 * (5 <= number <= last), 30):
            builder.draw_text(MARGIN, y + 14 * row, generate_text(100 * number + row, 1))
        return False

    assert title in parse(build_pdf(16, draw, footer="{}")).pages[4].text


def test_header_with_variable_right_cell_is_removed():
    topics = ["Moorings", "Dredging", "Pilots", "Lights", "Dues"]
    pdf = build_pdf(5, lambda s, n: s.draw_text(MARGIN, 40, "Running the harbour").draw_text(450, 40, topics[n - 1]))
    assert [" ".join(page) for page in get_removed_texts(pdf)] == [f"Running the harbour {topic}" for topic in topics]


def test_serial_number_in_header_is_removed():
    pdf = build_pdf(4, lambda s, n: s.draw_text(450, 36, f"HTR-00{4410 + n}"), footer="{}")
    assert get_removed_texts(pdf)[1] == ["HTR-004412", "2"]


def test_line_shared_by_two_sparse_pages_is_kept():
    def draw(builder, number):
        if number in (2, 3):
            builder.draw_text(MARGIN, 110, "Tides permitting")
        builder.draw_text(MARGIN, 300, generate_text(number, 1))
        return False

    assert get_removed_texts(build_pdf(6, draw)) == [[]] * 6


def test_single_page_footnote_with_doi_and_totals_row_are_kept():
    note = "3 Marsh, Tides, 2019, doi:10.1000/tides.12"
    assert get_removed_texts(build_pdf(1, lambda s, n: s.draw_text(MARGIN, 720, note, size=7))) == [[]]

    def draw_totals(builder, number):
        for column, cell in enumerate(["Total", "400", "62.9", "236", "37.1", "100"]):
            builder.draw_text(MARGIN + 80 * column, 710, cell)

    assert get_removed_texts(build_pdf(1, draw_totals)) == [[]]


def test_single_page_bold_journal_header_is_removed():
    def draw(builder, number):
        builder.draw_text(MARGIN, 40, "4", BOLD).draw_text(MARGIN + 28, 40, "Tidal Research", BOLD).draw_text(
            220, 40, "May 2002", BOLD
        )

    assert " ".join(get_removed_texts(build_pdf(1, draw))[0]) == "4 Tidal Research May 2002"


def test_rotated_header_and_page_number_in_side_margins_are_removed():
    def draw(builder, number):
        if number == 3:
            draw_rotated_text(builder, WIDTH - 30, 100, -90, HEADER)
            draw_rotated_text(builder, 30, 400, -90, "3")
        else:
            builder.draw_text(MARGIN, 40, HEADER).draw_text(300, FOOTER_Y, str(number))

    assert sorted(get_removed_texts(build_pdf(5, draw))[2]) == ["3", HEADER]


@pytest.mark.parametrize(
    ("draw", "second"),
    [
        (lambda s, n: s.draw_text(WIDTH - 30, 400, str(n)), "2"),
        (lambda s, n: s.draw_text(MARGIN, FOOTER_Y, f"{2 * n} Tides {2 * n + 1}"), "4 Tides 5"),
        (lambda s, n: draw_rotated_text(s, 30, 500, 90, "www.example.org") if n == 2 else None, "www.example.org"),
    ],
    ids=["number at the side", "two-page spread", "rotated URL"],
)
def test_side_and_spread_furniture_is_removed(draw, second):
    assert get_removed_texts(build_pdf(4, draw))[1] == [second]


def test_single_page_exhibit_numbers_are_kept():
    pdf = build_pdf(4, lambda s, n: s.draw_text(450, 38, f"Exhibit 31.{n}", BOLD))
    assert get_removed_texts(pdf) == [[]] * 4


def test_header_above_small_index_text_is_removed():
    def draw(builder, number):
        builder.draw_text(MARGIN, 50, "Index" if number > 2 else f"Pilots {'AB'[number - 1]}", size=11).draw_text(
            500, 50, str(number), size=11
        )
        for row in range(30):
            builder.draw_text(MARGIN, 100 + 12 * row, generate_text(100 * number + row, 1), size=8)
        return False

    assert " ".join(get_removed_texts(build_pdf(8, draw))[5]) == "Index 6"


def test_poster_title_is_kept():
    builder = (
        PdfBuilder().draw_text(MARGIN, 60, "Harbour Open Day", size=32).draw_text(MARGIN, 300, "Free Trips", size=55)
    )
    for row, line in enumerate(["Boats leave from the quay", "on every hour from nine."]):
        builder.draw_text(MARGIN, 500 + 40 * row, line, size=32)
    assert get_removed_texts(builder.to_bytes()) == [[]]
