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


def test_lines_of_quantities_in_one_ruled_cell_are_separate_rows():
    rows = [[name, cargo, f"{boats} boats"] for name, cargo, boats in ROWS]
    builder = draw_table(
        PdfBuilder(), [HEADER_ROW, ["\n".join(column) for column in zip(*rows, strict=True)]], is_ruled=True
    )
    assert get_table_texts(parse_builder(builder)) == [format_pipe_table(HEADER_ROW, *rows)]


def test_unit_note_is_a_separate_row():
    rows = [[name, "40", boats] for name, _, boats in ROWS]
    builder = draw_table(PdfBuilder(), [["Harbour", "Tons", "Boats"], ["", "(In thousands)", ""], *rows])
    for step in (0, 17, 34, 68):
        builder.canvas.line(
            COLUMN_XS[0], builder.height - builder.y + 8 + step, COLUMN_XS[-1], builder.height - builder.y + 8 + step
        )
    assert get_table_texts(parse_builder(builder)) == [
        format_pipe_table(["Harbour", "Tons", "Boats"], ["", "(In thousands)", ""], *rows)
    ]
