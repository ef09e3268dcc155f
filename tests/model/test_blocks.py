from layout_samples import (
    FULL_LINE,
    HEADER_ROW,
    ROWS,
    draw_table,
    parse_builder,
    start_section,
)


def test_page_fragment_does_not_start_a_markdown_heading():
    document = parse_builder(
        start_section().line(FULL_LINE, above=7).line(FULL_LINE.lower()).new_page().line("# of boats is small.")
    )
    assert document.text.endswith("and # of boats is small.")
    assert document.pages[1].text == r"\# of boats is small."


def test_table_fragment_has_the_first_row_and_the_rows_of_its_page():
    continued_rows = [[f"{name} west", cargo, "4"] for name, cargo, _ in ROWS]
    builder = draw_table(start_section(), [HEADER_ROW, *ROWS]).new_page()
    document = parse_builder(draw_table(builder, [HEADER_ROW, *continued_rows]))
    assert document.sections[-1].blocks[-1].table.rows == [HEADER_ROW, *ROWS, *continued_rows]
    fragment_rows = [page.blocks[-1].table.rows for page in document.pages]
    assert fragment_rows == [[HEADER_ROW, *ROWS], [HEADER_ROW, *continued_rows]]
