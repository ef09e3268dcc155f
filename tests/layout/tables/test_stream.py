import textwrap

from layout_samples import (
    HEADER_ROW,
    ROWS,
    draw_table,
    format_pipe_table,
    get_table_texts,
    parse_builder,
)
from pdfs import PdfBuilder, generate_text


def test_headings_between_tables_are_not_rows():
    builder = PdfBuilder().paragraph(generate_text(1))
    for title in ("1 Summer", "2 Winter"):
        draw_table(builder.heading(title), [HEADER_ROW, *ROWS])
    assert [(s.title, s.text) for s in parse_builder(builder).walk() if s.title] == [
        (title, format_pipe_table(HEADER_ROW, *ROWS)) for title in ("1 Summer", "2 Winter")
    ]


def test_justified_prose_is_not_a_table():
    builder, words = PdfBuilder(), generate_text(3, 5).lower().split()[:40]
    for row in range(8):
        line = " ".join(words[5 * row : 5 * row + 5])
        builder.canvas.setFont("Helvetica", 10)
        builder.canvas.drawString(72, 700 - 12 * row, line, wordSpace=(200 - builder.canvas.stringWidth(line)) / 4)
    assert parse_builder(builder).text == " ".join(words)


def test_wide_cells_of_equal_width_are_not_text_columns():
    rows = [
        [f"Timber from the valley {n}", f"Carried to North Harbour {n}", "Weighed at the Old Bridge"] for n in range(7)
    ]
    assert get_table_texts(parse_builder(draw_table(PdfBuilder(), [HEADER_ROW, *rows]))) == [
        format_pipe_table(HEADER_ROW, *rows)
    ]


def test_text_beside_a_table_is_a_separate_block():
    builder, text = draw_table(PdfBuilder(), [HEADER_ROW, *ROWS]), generate_text(6, 6)
    builder.y += 40
    top = builder.y
    for index, row in enumerate(ROWS * 2):
        for x, cell in zip((345, 440, 500), row, strict=True):
            builder.draw_text(x, top + 14 * index, cell)
    for index, line in enumerate(textwrap.wrap(text, 50)):
        builder.draw_text(72, top + 12 * index, line)
    assert parse_builder(builder).text == "\n\n".join(
        [format_pipe_table(HEADER_ROW, *ROWS), text, format_pipe_table(*ROWS * 2)]
    )


def test_aligned_tables_around_a_ruled_table_are_separate():
    tables = [[HEADER_ROW, *([f"{name} {side}", *cells] for name, *cells in ROWS)] for side in "ABC"]
    builder = PdfBuilder()
    for rows, is_ruled in zip(tables, (False, True, False), strict=True):
        draw_table(builder, rows, is_ruled)
    assert get_table_texts(parse_builder(builder)) == [format_pipe_table(*rows) for rows in tables]
