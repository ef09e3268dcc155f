"""Detect tables whose columns are delimited only by whitespace."""

import re
from bisect import bisect_left, bisect_right, insort
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import cast

from refinedoc_loaders.layout.items import DetectedTable, LayoutItem
from refinedoc_loaders.layout.paragraphs import PageTextMetrics, is_code
from refinedoc_loaders.layout.tables.cells import (
    NUMERIC_CELL,
    TableLine,
    append_cell_text,
    attach_number_affixes,
    build_row_lines,
    has_table_shape,
)
from refinedoc_loaders.layout.tables.rows import MAX_CELL_LINE_GAP_EM, group_table_rows
from refinedoc_loaders.layout.tables.rulings import Ruling
from refinedoc_loaders.model.lines import (
    X0,
    Cell,
    Line,
    get_font_size,
    group_row_indexes,
    group_rows,
    merge_cells,
    merge_lines,
)
from refinedoc_loaders.model.style import Style, is_larger
from refinedoc_loaders.text.numbering import parse_section_number, parse_tentative_number
from refinedoc_loaders.text.patterns import (
    BULLET,
    CAPTION,
    PAGE_NUMBER,
    ends_sentence,
    has_dot_leader,
    is_list_marker,
    is_sentence_continuation,
)

# A greater vertical gap ends a table.
_MAX_ROW_GAP_EM = 3.0
# The maximum gap between a bullet and its item's text.
_MAX_BULLET_GAP_EM = 3.0
# If a greater ratio of the cells span columns, the gaps are the wide word spaces of justified text.
_MAX_SPANNING_CELL_RATIO = 0.2
# A grid with text in a smaller ratio of its cells is a figure's labels or a formula.
_MIN_FILLED_CELL_RATIO = 0.45
# A grid with mathematical symbols in a greater ratio of its cells is a formula.
_MAX_FORMULA_CELL_RATIO = 0.25
_MATH_SYMBOL = re.compile("[=∑∫∂√≤≥∈→⇒\U0001d400-\U0001d7ff]")
_MAX_COLUMN_COUNT = 60
# In prose, this ratio of the lines exceed this length and start in the middle of a sentence.
_MIN_PROSE_LINE_RATIO, _MIN_PROSE_LINE_LENGTH = 0.6, 25
# A table of contents has only a number, a title and a page number in this ratio of its rows, and is this wide.
_MIN_TOC_ENTRY_RATIO, _MIN_TOC_WIDTH_EM = 0.75, 18
# Two lines can align by chance, so they need a ruling to be a table.
_MIN_ROW_COUNT = 3
_new_tuple = tuple.__new__

ColumnIntervals = list[tuple[float, float]]


def detect_stream_tables(
    items: Sequence[LayoutItem], horizontal_rulings: list[Ruling], metrics: PageTextMetrics
) -> Sequence[LayoutItem]:
    """Return `items` without the lines of each whitespace-aligned table, followed by those tables."""
    row_items = list(map(_merge_row, group_rows(items)))
    tables: list[DetectedTable] = []
    table_row_indexes: list[int] = []
    ruled_table_indexes = [index for index, item in enumerate(row_items) if isinstance(item, DetectedTable)]
    for before_start, stop in pairwise([-1, *ruled_table_indexes, len(row_items)]):  # no table spans a ruled one
        offset = before_start + 1
        for start, end, rows in _find_tables(cast("list[Line]", row_items[offset:stop]), horizontal_rulings, metrics):
            tables.append(DetectedTable.from_rows(rows))
            table_row_indexes += range(offset + start, offset + end)
    if not tables:
        return items
    item_indexes_by_row = group_row_indexes(items)
    assigned_indexes = {index for row_index in table_row_indexes for index in item_indexes_by_row[row_index]}
    return [*[item for index, item in enumerate(items) if index not in assigned_indexes], *tables]


def _merge_row(row: list[LayoutItem]) -> LayoutItem:
    """Return the lines of `row` as one line, or its table if it has one."""
    if len(row) == 1:
        return row[0]
    return next((item for item in row if isinstance(item, DetectedTable)), None) or merge_lines(cast("list[Line]", row))


def _find_tables(
    lines: list[Line], horizontal_rulings: list[Ruling], metrics: PageTextMetrics
) -> Iterator[tuple[int, int, list[Line]]]:
    """Yield the start index, end index and rows of each table in `lines`, which has one line per baseline."""
    if len([line for line in lines if line.cells and not is_code(line, metrics)]) < 2:
        return
    cells = [_get_table_cells(line, metrics) for line in lines]
    previous_end = 0
    for start, end in _find_candidate_ranges(lines, cells, metrics.body_style):
        start = max(start, previous_end)
        columns, spanning_count = _infer_columns(cells[start:end])
        if not _is_table(lines[start:end], cells[start:end], columns, spanning_count):
            continue
        while start > previous_end and _is_header_line(lines[start - 1], lines[start], columns):
            start -= 1
        while end < len(lines) and _is_cell_continuation(lines[end], lines[end - 1], cells[end], columns):
            end += 1
        table_lines = [_build_table_line(lines[index], cells[index], columns) for index in range(start, end)]
        bands = _group_bands(table_lines, horizontal_rulings, columns)
        rows = build_row_lines(group_table_rows(bands, is_lattice=False), columns)
        has_enough_rows = sum(len(row) > 1 for row in cells[start:end]) + (len(bands) > 1) >= _MIN_ROW_COUNT
        if has_enough_rows and has_table_shape(rows) and not _has_side_headings(table_lines, len(rows), metrics):
            previous_end = end
            yield start, end, rows


def _get_table_cells(line: Line, metrics: PageTextMetrics) -> list[Cell]:
    """Return the cells of `line`. A list marker is merged with its item's text."""
    if not line.cells or is_code(line, metrics):
        return [_new_tuple(Cell, (line.text, line.x0, line.x1))]
    cells: list[Cell] = []
    for cell in attach_number_affixes(sorted(line.cells, key=X0)):
        is_item = cells and cell.text[0].isalpha() and BULLET.fullmatch(cells[-1].text)
        is_close = is_item and cell.x0 - cells[-1].x1 < _MAX_BULLET_GAP_EM * get_font_size(line)
        cells.append(merge_cells((cells.pop(), cell)) if is_close else cell)
    if len(cells) == 2 and is_list_marker(cells[0].text) and not NUMERIC_CELL.fullmatch(cells[1].text):
        return [merge_cells(cells)]
    return cells


def _find_candidate_ranges(lines: list[Line], cells: list[list[Cell]], body_style: Style) -> Iterator[tuple[int, int]]:
    """Yield the ranges between multi-cell lines that no prose, heading or large gap interrupts."""
    start, last_index = -1, -1
    for index, line in enumerate(lines):
        if start >= 0 and _is_table_end(
            line, lines[index - 1], cells[index], lines[last_index], cells[last_index], body_style
        ):
            if last_index > start:
                yield start, last_index + 1
            start = -1
        if len(cells[index]) > 1 and not CAPTION.match(line.text):
            start, last_index = index if start < 0 else start, index
    if last_index > start >= 0:
        yield start, last_index + 1


def _is_table_end(
    line: Line, previous_line: Line, cells: list[Cell], row: Line, row_cells: list[Cell], body_style: Style
) -> bool:
    """Return True if `line` ends the table whose last multi-cell line is `row`."""
    gap = (line.top - previous_line.bottom) / get_font_size(row)
    if gap > _MAX_ROW_GAP_EM:
        return True
    # Among numeric rows, a bold title no larger than the body text labels a row group.
    is_after_numeric_row = gap > MAX_CELL_LINE_GAP_EM and NUMERIC_CELL.fullmatch(row_cells[-1].text)
    if (
        gap > MAX_CELL_LINE_GAP_EM
        and is_larger(line.style, row.style)
        and (is_larger(line.style, body_style) or not is_after_numeric_row)
    ):
        return True
    if len(cells) > 1:  # the header of another table
        return (
            gap > 2 * MAX_CELL_LINE_GAP_EM
            and line.style.bold > row.style.bold
            and not NUMERIC_CELL.fullmatch(cells[-1].text)
        )
    if line.x0 < row_cells[0].x1 and line.x1 > row_cells[1].x0 + get_font_size(row):  # prose
        return line.x1 > row_cells[-1].x0 or gap > MAX_CELL_LINE_GAP_EM
    is_heading = gap > 2 * MAX_CELL_LINE_GAP_EM and line.style != row.style and not is_after_numeric_row
    return is_heading or bool(CAPTION.match(line.text))


def _infer_columns(rows: list[list[Cell]]) -> tuple[ColumnIntervals, int]:
    """Return the columns, which the rows with most cells define and the others widen, and the spanning cell count."""
    columns: ColumnIntervals = []
    spanning_count = 0
    for cells in sorted(rows, key=len, reverse=True):
        if not 1 < len(cells) <= _MAX_COLUMN_COUNT or len(columns) > _MAX_COLUMN_COUNT:
            break
        for _, x0, x1 in cells:
            overlapping_indexes = [index for index, (start, end) in enumerate(columns) if start < x1 and x0 < end]
            if not overlapping_indexes:
                insort(columns, (x0, x1))
            elif len(overlapping_indexes) == 1:
                start, end = columns[overlapping_indexes[0]]
                columns[overlapping_indexes[0]] = (min(start, x0), max(end, x1))
            else:
                spanning_count += 1
    return columns, spanning_count


def _is_table(lines: list[Line], cells: list[list[Cell]], columns: ColumnIntervals, spanning_count: int) -> bool:
    rows = [row for row in cells if len(row) > 1]
    cell_count = sum(map(len, rows))
    if (
        len(rows) < 2
        or not 1 < len(columns) <= _MAX_COLUMN_COUNT
        or spanning_count > _MAX_SPANNING_CELL_RATIO * cell_count
    ):
        return False
    if cell_count < _MIN_FILLED_CELL_RATIO * len(rows) * len(columns) or _is_toc(lines, rows):
        return False
    formula_count = sum(map(bool, map(_MATH_SYMBOL.search, [cell.text for row in rows for cell in row])))
    if formula_count > _MAX_FORMULA_CELL_RATIO * cell_count:
        return False
    if all(_is_prose([row[side].text for row in rows]) for side in (0, -1)):
        return False
    # Word spaces in justified text align by chance, but only for a few lines, and they leave no wide gap.
    max_gap_em = max(b[0] - a[1] for a, b in pairwise(columns)) / get_font_size(lines[0])
    return max_gap_em > 1 or (len(rows) > 3 and not spanning_count)


def _is_prose(texts: list[str]) -> bool:
    """Return True if most `texts` are long and continue a sentence."""
    continuation_count = sum(len(text) > _MIN_PROSE_LINE_LENGTH and text[0].islower() for text in texts)
    return continuation_count > _MIN_PROSE_LINE_RATIO * len(texts)


def _is_toc(lines: list[Line], rows: list[list[Cell]]) -> bool:
    """Return True if `rows` are titles with ascending page numbers far to their right."""
    entries = [
        row
        for row in rows
        if (len(row) == 2 or (len(row) == 3 and _is_section_number(row[0].text)))
        and not NUMERIC_CELL.fullmatch(row[-2].text)
    ]
    page_labels = [
        row[-1].text
        for row in entries
        if has_dot_leader(row[-1].text)
        or (
            PAGE_NUMBER.fullmatch(row[-1].text) and row[-1].x1 - row[0].x0 > _MIN_TOC_WIDTH_EM * get_font_size(lines[0])
        )
    ]
    page_numbers = [int(text) for text in page_labels if text.isdecimal()]
    decrease_count = sum(a > b for a, b in pairwise(page_numbers))
    max_decrease_count = (1 - _MIN_TOC_ENTRY_RATIO) / 2 * len(page_numbers)
    return len(page_labels) >= _MIN_TOC_ENTRY_RATIO * len(rows) and decrease_count <= max_decrease_count


def _is_section_number(text: str) -> bool:
    """Return True if `text` is only a section number. In a cell of its own, it needs no punctuation."""
    numbers = (
        parse_number(f"{text.rstrip('.:)')}.") for parse_number in (parse_section_number, parse_tentative_number)
    )
    return any(number and number.length >= len(text) for number in numbers)


def _is_header_line(line: Line, next_line: Line, columns: ColumnIntervals) -> bool:
    """Return True if `line`, directly above the table, labels columns after the first or begins the first cell."""
    if next_line.top - line.bottom > get_font_size(line) or is_larger(line.style, next_line.style):
        return False
    if line.x0 > columns[0][1]:
        return line.style.bold <= next_line.style.bold and not CAPTION.match(line.text) and not ends_sentence(line.text)
    return (
        line.x1 < columns[1][0]
        and line.style == next_line.style
        and is_sentence_continuation(line.text, next_line.text)
    )


def _is_cell_continuation(line: Line, previous_line: Line, cells: list[Cell], columns: ColumnIntervals) -> bool:
    """Return True if `line`, directly below the table, continues a cell."""
    if (
        len(cells) > 1
        or line.top - previous_line.bottom > MAX_CELL_LINE_GAP_EM * get_font_size(line)
        or is_larger(line.style, previous_line.style)
    ):
        return False
    return line.x0 > columns[0][1] or (line.x1 < columns[1][0] and line.text[0].islower())


def _build_table_line(line: Line, cells: list[Cell], columns: ColumnIntervals) -> TableLine:
    """Assign `cells` to `columns`. Spanning text goes to its first column, and a number to the one at its center."""
    column_ends = [end for _, end in columns[:-1]]
    texts: dict[int, str] = {}
    spans_columns = False
    for text, x0, x1 in cells:
        column = bisect_right(column_ends, x0)
        if column < len(column_ends) and x1 > columns[column + 1][0]:
            if NUMERIC_CELL.fullmatch(text):
                column = bisect_right(column_ends, (x0 + x1) / 2)
            spans_columns = spans_columns or (0 < column < len(column_ends) and x1 > columns[column + 1][0])
        append_cell_text(texts, column, text)
    return TableLine(line, texts, spans_columns)


def _group_bands(
    table_lines: list[TableLine], horizontal_rulings: list[Ruling], columns: ColumnIntervals
) -> list[list[TableLine]]:
    """Group `table_lines` between consecutive rulings. A ruling narrower than a column is an underline."""
    ruling_ys = [
        y for y, start, end in horizontal_rulings if any(start < x0 + 1 and x1 - 1 < end for x0, x1 in columns)
    ]
    bands: dict[int, list[TableLine]] = {}
    for table_line in table_lines:
        center_y = (table_line.line.top + table_line.line.bottom) / 2
        bands.setdefault(bisect_left(ruling_ys, center_y), []).append(table_line)
    return list(bands.values())


def _has_side_headings(table_lines: list[TableLine], row_count: int, metrics: PageTextMetrics) -> bool:
    """Return True if the first column holds headings in the margin of body text."""
    first_column_styles = [
        table_line.line.runs[0].style if table_line.line.runs else table_line.line.style
        for table_line in table_lines
        if 0 in table_line.texts
    ]
    has_two_columns = all(column < 2 for table_line in table_lines for column in table_line.texts)
    return (
        has_two_columns
        and len(table_lines) > 2 * row_count
        and all(is_larger(style, metrics.body_style) for style in first_column_styles)
    )
