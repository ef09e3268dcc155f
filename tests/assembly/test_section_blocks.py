import pytest
from layout_samples import (
    FULL_LINE,
    HEADER_ROW,
    ROWS,
    draw_table,
    format_pipe_table,
    get_table_texts,
    parse_builder,
)
from pdfs import PdfBuilder, generate_text


def test_without_headings_a_sentence_stays_in_its_first_section():
    builder = (
        PdfBuilder()
        .line(FULL_LINE)
        .line(FULL_LINE.lower())
        .new_page()
        .line("reaches the sea.")
        .paragraph(generate_text(2))
    )
    document = parse_builder(builder)
    assert [(s.text, s.page_start, s.page_end) for s in document.sections] == [
        (f"{FULL_LINE} {FULL_LINE.lower()} reaches the sea.", 1, 2),
        (generate_text(2), 2, 2),
    ]
    assert document.pages[1].text == f"reaches the sea.\n\n{generate_text(2)}"


@pytest.mark.parametrize("repeats_header", [False, True])
def test_without_headings_each_table_fragment_has_the_header(repeats_header):
    continued_rows = [[f"{name} west", cargo, "4"] for name, cargo, _ in ROWS]
    builder = draw_table(PdfBuilder().paragraph(generate_text(1)), [HEADER_ROW, *ROWS]).new_page()
    document = parse_builder(
        draw_table(builder, [HEADER_ROW] * repeats_header + continued_rows, has_bold_header=repeats_header)
    )
    assert get_table_texts(document) == [
        format_pipe_table(HEADER_ROW, *ROWS),
        format_pipe_table(HEADER_ROW, *continued_rows),
    ]
    assert document.sections[1].text == document.pages[1].text == format_pipe_table(HEADER_ROW, *continued_rows)
