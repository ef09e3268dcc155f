import pytest
from layout_samples import (
    FULL_LINE,
    HEADER_ROW,
    ROWS,
    draw_table,
    format_pipe_table,
    get_table_texts,
    parse_builder,
    start_section,
)
from pdfs import generate_text


def test_sentence_continues_across_footnote_page_break_and_caption():
    builder = start_section().line(FULL_LINE + "¹", above=7).line(FULL_LINE.lower())
    builder.draw_text(72, 720, "1 A note about the river.", size=8).new_page()
    builder.line("Figure 1: The bridge at dawn.", size=9).line("reaches the sea.", above=12).paragraph(generate_text(2))
    document = parse_builder(builder)
    assert f"{FULL_LINE.lower()} reaches the sea.\n\n1 A note about the river.\n\nFigure 1:" in document.text
    assert document.pages[1].text.startswith("reaches the sea.")


def test_sentence_does_not_continue_across_text_in_its_column():
    builder = start_section().line(FULL_LINE, above=7).line(FULL_LINE.lower())
    builder.line("Small print comes between the two.", size=8, above=12).line("moor(boat) ties up a boat.", above=12)
    text = parse_builder(builder.paragraph(generate_text(3))).text
    assert text.index("Small print") < text.index("moor(boat)")


def test_table_introduction_is_not_joined_to_the_text_after_the_table():
    builder = start_section().line(FULL_LINE, above=7).line(f"{FULL_LINE.lower()},")
    for row in (("Gate", "Width", "Depth"), ("North", "12", "4"), ("South", "14", "5"), ("East", "9", "3")):
        builder.line(row[0], above=6).draw_text(220, builder.y, row[1]).draw_text(360, builder.y, row[2])
    blocks = parse_builder(builder.new_page().paragraph(generate_text(3))).sections[-1].blocks
    assert [block.kind for block in blocks[-3:]] == ["paragraph", "table", "paragraph"]


@pytest.mark.parametrize("is_ruled", [False, True])
@pytest.mark.parametrize("repeats_header", [False, True])
def test_continued_table_has_one_header_and_each_page_fragment_repeats_it(is_ruled, repeats_header):
    continued_rows = [[f"{name} west", cargo, "4"] for name, cargo, _ in ROWS]
    builder = draw_table(start_section(), [HEADER_ROW, *ROWS], is_ruled).new_page()
    document = parse_builder(
        draw_table(builder, [HEADER_ROW] * repeats_header + continued_rows, is_ruled, has_bold_header=repeats_header)
    )
    assert get_table_texts(document) == [format_pipe_table(HEADER_ROW, *ROWS, *continued_rows)]
    assert document.pages[1].text == format_pipe_table(HEADER_ROW, *continued_rows)


def test_table_with_a_new_header_on_the_next_page_is_separate():
    other_header = ["Orchard", "Fruit", "Trees"]
    builder = draw_table(draw_table(start_section(), [HEADER_ROW, *ROWS]).new_page(), [other_header, *ROWS])
    assert get_table_texts(parse_builder(builder)) == [
        format_pipe_table(HEADER_ROW, *ROWS),
        format_pipe_table(other_header, *ROWS),
    ]
