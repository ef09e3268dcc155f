from layout_samples import (
    COLUMN_XS,
    HEADER_ROW,
    ROWS,
    draw_table,
    format_pipe_table,
    get_table_texts,
    parse_builder,
)
from pdfs import PdfBuilder


def test_ruled_table_with_only_wrapped_cells_is_detected():
    rows = [
        [f"{text}\nthat lies just off the {side} pier\nuntil it is fit to sail in the fall" for text in HEADER_ROW]
        for side in ("north", "south", "east")
    ]
    expected = [[cell.replace("\n", " ") for cell in row] for row in rows]
    assert get_table_texts(parse_builder(draw_table(PdfBuilder(), rows, is_ruled=True, has_bold_header=False))) == [
        format_pipe_table(*expected)
    ]


def test_header_row_above_an_open_grid_is_included():
    builder = PdfBuilder()
    top = builder.height - builder.y - 27
    draw_table(
        builder,
        [
            HEADER_ROW,
            *(
                [f"{cell}\nthat lies just off the little pier\nuntil it is fit to sail in the fall" for cell in row]
                for row in ROWS
            ),
        ],
    )
    for x in COLUMN_XS[:3]:
        builder.canvas.line(x, top, x, top - 117)
    for y in (top - 39, top - 78):
        builder.canvas.line(COLUMN_XS[0], y, COLUMN_XS[-1], y)
    assert get_table_texts(parse_builder(builder)) == [
        format_pipe_table(
            HEADER_ROW,
            *(
                [f"{cell} that lies just off the little pier until it is fit to sail in the fall" for cell in row]
                for row in ROWS
            ),
        )
    ]


def test_single_vertical_ruling_does_not_merge_other_columns():
    rows = [["Harbour", "Summer", "Winter"], *([name, count, "5"] for name, _, count in ROWS)]
    builder = draw_table(PdfBuilder(), rows)
    builder.canvas.lines([(COLUMN_XS[1], 710, COLUMN_XS[1], 642), *((72, y, 500, y) for y in (710, 693, 642))])
    assert get_table_texts(parse_builder(builder)) == [format_pipe_table(*rows)]


def test_grid_without_a_multicolumn_row_is_not_a_table():
    builder = draw_table(PdfBuilder(), [HEADER_ROW, *ROWS])  # rulings are read only on a page with aligned cells
    builder.draw_text(80, 320, "Notes on the harbour").draw_text(80, 332, "and on its boats")
    builder.canvas.grid((72, 500), (500, 440, 400))
    builder.canvas.line(300, 440, 300, 400)  # divides only the empty row
    document = parse_builder(builder)
    assert get_table_texts(document) == [format_pipe_table(HEADER_ROW, *ROWS)]
    assert "Notes on the harbour" in document.text
