"""Regions, induced numbering and the title, on generated pages."""

import pytest
from pdfs import MARGIN, PdfBuilder, generate_text

from refinedoc_loaders import parse

BOLD = "Helvetica-Bold"
CLAUSES = ["1. Membership", "2. Moorings", "3. Accounts", "4. Winding up"]


def get_outline(pdf):
    return [(section.level, section.title) for section in parse(pdf).walk() if section.title]


def write_sections(builder, titles, size=10):
    for title in titles:
        builder.heading(title, size).paragraph(generate_text(title))
    return builder


def get_cues(pdf, title):
    cues = {}
    parse(pdf, judge_heading=lambda candidate: cues.update({candidate.title: candidate.evidence}))
    return cues[title]


def test_a_letterhead_and_a_signature_block_are_not_headings():
    builder = PdfBuilder().heading("WESTQUAY HARBOUR TRUST", 12).line("4 Quay Street, 10234 Westquay")
    write_sections(builder.heading("Rules of the Berth Holders", 18).paragraph(generate_text(0)), CLAUSES)
    pdf = builder.line("THE HARBOUR MASTER", BOLD, above=30).line("For the trustees").to_bytes()
    assert get_outline(pdf) == [(1, title) for title in CLAUSES]
    assert parse(pdf).title == "Rules of the Berth Holders"
    assert "in the title block" in get_cues(pdf, "WESTQUAY HARBOUR TRUST")
    assert "in a signature block" in get_cues(pdf, "THE HARBOUR MASTER")


def test_cover_lines_are_not_headings():
    builder = PdfBuilder().draw_text(MARGIN, 250, "Dredging the Inner Basin", BOLD, 28)
    builder.draw_text(MARGIN, 300, "Final Report", BOLD, 14).draw_text(MARGIN, 600, "Harbour Works Office", BOLD, 14)
    pdf = write_sections(builder.new_page(), ["Scope", "Method", "Costs"], 14).to_bytes()
    assert get_outline(pdf) == [(1, "Scope"), (1, "Method"), (1, "Costs")]
    assert "on the cover" in get_cues(pdf, "Harbour Works Office")


def test_contents_with_leading_page_numbers_and_no_title_yield_no_headings():
    titles = ["Arrival and departure", "Mooring lines", "Waste disposal", "Winter storage", "Emergency numbers"]
    builder = PdfBuilder().heading("Visitors Guide to the Marina", 26).new_page()
    for page, title in enumerate(titles, 3):
        builder.line(f"{page} {title}", BOLD, 12, above=10)
    for title in titles:
        write_sections(builder.new_page(), [title], 16)
    pdf = builder.to_bytes()
    assert get_outline(pdf) == [(1, title) for title in titles]
    assert "on a contents page" in get_cues(pdf, "4 Mooring lines")


def test_an_annex_restarts_its_numbering_at_the_top_level():
    builder = write_sections(PdfBuilder().heading("Berth Agreement", 20).paragraph(generate_text(0)), CLAUSES)
    write_sections(
        builder.new_page().heading("ANNEX A Fees", 10).paragraph(generate_text(1)), ["1. Summer", "2. Winter"]
    )
    assert get_outline(builder.to_bytes())[-3:] == [(1, "ANNEX A Fees"), (2, "1. Summer"), (2, "2. Winter")]


@pytest.mark.parametrize(
    "titles",
    [
        ["Eixo Geral 1 Portos", "Linha Tema 1 Cais", "Linha Tema 2 Boias", "Eixo Geral 2 Rios", "Linha Tema 1 Margens"],
        ["Principle A1 Governance", "A1.a Direction", "A1.b Roles", "Principle A2 Assets", "A2.a Inventory"],
        ["T Í T U L O I", "Artículo 1 Objeto", "Artículo 2 Fines", "T Í T U L O I I", "Artículo 3 Tasas"],
    ],
    ids=["unknown labels", "letters and digits", "letter spacing"],
)
def test_induced_numbering_nests_headings_of_one_style(titles):
    builder = PdfBuilder().heading("Harbour Programme", 22).paragraph(generate_text(0))
    assert [level for level, _ in get_outline(write_sections(builder, titles).to_bytes())] == [1, 2, 2, 1, 2]


def test_a_footnote_mark_is_not_part_of_a_title():
    builder = PdfBuilder().heading("Harbour Act", 22).paragraph(generate_text(0))
    pdf = write_sections(builder, ["Art. 34 Creditors¹²", "Art. 35³ Deposits", "Art. 36 Dues per m²"]).to_bytes()
    assert [title for _, title in get_outline(pdf)] == ["Art. 34 Creditors", "Art. 35 Deposits", "Art. 36 Dues per m²"]
    assert "# Art. 34 Creditors¹²" in parse(pdf).text


@pytest.mark.parametrize(
    ("metadata_title", "expected"),
    [("Berth Rules 2020", "Berth Rules 2020"), ("Microsoft Word - rules.docx", "rules"), ("untitled", "rules")],
)
def test_without_a_printed_title_the_metadata_or_the_file_name_is_used(metadata_title, expected):
    builder = write_sections(PdfBuilder(), CLAUSES)
    builder.canvas.setTitle(metadata_title)
    assert parse(builder.to_bytes(), name="rules.pdf").title == expected


def test_bylines_that_the_contents_list_are_not_headings():
    chapters = [("1 Tides", "Harbour History Group"), ("2 Quays", "County Records"), ("3 Ferries", "Transport Circle")]
    builder = PdfBuilder().heading("Essays on the Port", 26).new_page().heading("Contents", 17)
    for page, (title, byline) in enumerate(chapters, 3):
        builder.line(f"{title} {'.' * 70} {page}", BOLD, above=8).line(byline, "Helvetica-Oblique")
    for title, byline in chapters:
        builder.new_page().heading(title, 17).line(byline, "Helvetica-Oblique", above=8).paragraph(
            generate_text(title, 9)
        )
    assert get_outline(builder.to_bytes()) == [(1, "Contents"), *((1, title) for title, _ in chapters)]
