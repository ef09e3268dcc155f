import pytest
from layout_samples import (
    HEADER_ROW,
    ROWS,
    draw_table,
    format_pipe_table,
    get_table_texts,
    parse_builder,
)
from pdfs import PdfBuilder, generate_text


@pytest.mark.parametrize("is_ruled", [False, True])
def test_table_between_paragraphs_is_one_block(is_ruled):
    builder = draw_table(PdfBuilder().paragraph(generate_text(1)), [HEADER_ROW, *ROWS], is_ruled).paragraph(
        generate_text(2)
    )
    assert parse_builder(builder).text == "\n\n".join(
        [generate_text(1), format_pipe_table(HEADER_ROW, *ROWS), generate_text(2)]
    )


@pytest.mark.parametrize("is_ruled", [False, True])
def test_wrapped_empty_and_markup_cells_are_preserved(is_ruled):
    rows = [
        HEADER_ROW,
        ["North quay and\nthe long pier", "Sawn tim-\nber", "12"],
        ["Old basin", "", "7"],
        ["A | B", "<i>Timber", "3"],
    ]
    expected = [["North quay and the long pier", "Sawn timber", "12"], rows[2], [r"A \| B", r"\<i>Timber", "3"]]
    assert get_table_texts(parse_builder(draw_table(PdfBuilder(), rows, is_ruled))) == [
        format_pipe_table(HEADER_ROW, *expected)
    ]


def test_currency_symbols_are_merged_into_numeric_cells():
    builder = (
        PdfBuilder()
        .draw_text(360, 100, "Year ended December 31")
        .draw_text(345, 114, "2022")
        .draw_text(445, 114, "2021")
    )
    rows = [("Revenue", "1,200", "950"), ("Costs:", "", ""), ("Wages", "(300)", "—"), ("Profit", "900", "950")]
    for index, (label, *values) in enumerate(rows):
        y = 130 + 14 * index
        builder.draw_text(72, y, label)
        for x, value in zip((400, 500), values, strict=True):
            if index in (0, 3):
                builder.draw_text(x - 70, y, "$")
            builder.canvas.drawRightString(x, builder.height - y, value)
    expected = [["", "2022", "2021"], ["Revenue", "$ 1,200", "$ 950"], *rows[1:3], ["Profit", "$ 900", "$ 950"]]
    assert get_table_texts(parse_builder(builder)) == [format_pipe_table(["", "Year ended December 31", ""], *expected)]
