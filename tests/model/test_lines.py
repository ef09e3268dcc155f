from refinedoc_loaders.model.lines import Line, group_row_indexes, merge_lines, select_cells
from refinedoc_loaders.model.style import Style


def test_row_indexes_are_ordered_by_baseline_and_distinguish_equal_lines():
    lines = [Line("text", 72, bottom - 10, 100, bottom) for bottom in (200, 101, 200, 100)]
    assert group_row_indexes(lines) == [[3, 1], [0, 2]]


def test_selecting_cells_of_a_merged_line_restores_each_part():
    number = Line("12", 40, 90, 50, 100, Style(size=7))
    title = Line("Cargo", 72, 90, 100, 100, Style(size=10, bold=True))
    merged_line = merge_lines([title, number])
    assert (merged_line.text, merged_line.style) == ("12 Cargo", title.style)
    assert [select_cells(merged_line, mask) for mask in ([True, False], [False, True])] == [number, title]
