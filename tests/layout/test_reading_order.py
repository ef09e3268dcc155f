from layout_samples import (
    parse_builder,
)
from pdfs import PdfBuilder, generate_text

from refinedoc_loaders.layout import analyze_layout
from refinedoc_loaders.model.lines import Cell, Line
from refinedoc_loaders.model.page import ExtractedPage
from refinedoc_loaders.model.style import Style


def test_separately_drawn_number_is_merged_with_its_title():
    builder = PdfBuilder().draw_text(110, 90, "Scope", "Helvetica-Bold", 14)
    builder.y = 100
    builder.paragraph(generate_text(1)).draw_text(72, 90, "2.1", "Helvetica-Bold", 14)
    assert parse_builder(builder).pages[0].blocks[0].text.endswith("2.1 Scope")


def test_line_object_that_occurs_twice_is_ordered_like_a_copy():
    style = Style("Helvetica", 10)
    upper, lower = Line("Upper text", 72, 100, 130, 110, style), Line("Lower text", 72, 300, 130, 310, style)
    blocks = analyze_layout(ExtractedPage(1, 612, 792, [lower, upper, lower]))
    assert [line.text for block in blocks for line in block.lines] == ["Upper text", "Lower text", "Lower text"]


def test_headings_drawn_as_one_row_stay_with_their_columns():
    body, bold = Style("Helvetica", 10), Style("Helvetica-Bold", 12, bold=True)
    cells = (Cell("Ratings", 72, 120), Cell("Thermal data", 320, 400))
    lines = [Line("Ratings Thermal data", 72, 80, 400, 92, bold, cells)]
    for x, side in ((72, "left"), (320, "right")):
        lines += [
            Line(f"{side} {row} " + "text " * 8, x, 100 + 12 * row, x + 220, 110 + 12 * row, body) for row in range(8)
        ]
    blocks = analyze_layout(ExtractedPage(1, 612, 792, lines))
    assert [block.lines[0].text[:7] for block in blocks] == ["Ratings", "left 0 ", "Thermal", "right 0"]
