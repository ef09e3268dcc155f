"""Split a page recursively at its gutters. Items stay in drawing order, which distinguishes columns from table rows."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, pairwise
from math import inf
from typing import NamedTuple

from refinedoc_loaders.layout.items import LayoutItem
from refinedoc_loaders.layout.reading_order import separate_insets
from refinedoc_loaders.model.lines import (
    BASELINE_TOLERANCE_EM,
    BOTTOM,
    CELL_GAP_EM,
    MIN_COLUMN_WIDTH_EM,
    TOP,
    X0,
    X1,
    Cell,
    Line,
    compute_bbox,
    get_font_size,
    group_rows,
    select_cells,
)

# An overfull line may narrow a gutter to this width.
_MIN_GUTTER_WIDTH_EM = 0.3
# Adjacent columns need not share baselines, so lines that overlap vertically at all are in one row.
_ROW_TOLERANCE_EM = 0.9
# In prose, this ratio of the characters is in lines as wide as a column.
_MIN_WIDE_TEXT_RATIO = 0.7
# In prose, this ratio of the lines starts without a capital or a digit, which few table cells do.
_MIN_LOWERCASE_START_RATIO = 0.15
# A line with this ratio of its column's width is full, and most lines of prose are.
_FULL_LINE_WIDTH_RATIO, _MIN_FULL_LINE_RATIO = 0.8, 0.55
# Fewer lines on each side of a gutter may be the cells of one table row.
_MIN_COLUMN_LINE_COUNT = 5
# Drawing order crosses a gutter at most once in this many lines, but crosses a table's column gap in every row.
_MIN_LINES_PER_CROSSING = 4
# More multi-line bands than this across one gutter are the rows of a table.
_MAX_SPANNING_BAND_COUNT = 3
# A side with this ratio of its lines on the other side's baselines may hold the labels or values of table rows.
_MIN_ALIGNED_LINE_RATIO = 0.8
# The next line of a paragraph starts within this distance.
_MAX_LINE_GAP_EM = 0.6
# These bound the work on a page of scattered fragments.
_MAX_GUTTER_COUNT, _MAX_SPLIT_DEPTH, _MAX_OPEN_STRIP_COUNT = 6, 8, 40


class Column(NamedTuple):
    items: Sequence[LayoutItem]
    left: float
    right: float


class _Gutter(NamedTuple):
    x0: float
    x1: float
    first_row: int
    last_row: int


def detect_columns(items: Sequence[LayoutItem], font_size: float) -> list[Column]:
    """Return the regions of the page in reading order. `font_size` is that of the body text."""
    if not _may_have_columns(items, font_size):
        return [_build_column(items)]
    items, insets = separate_insets(items)
    return [*_split_recursively(_build_column(items), font_size, _MAX_SPLIT_DEPTH), *map(_build_column, insets)]


def _build_column(items: Sequence[LayoutItem]) -> Column:
    return Column(items, min(map(X0, items)), max(map(X1, items)))


def _split_recursively(column: Column, font_size: float, remaining_depth: int) -> Iterator[Column]:
    if remaining_depth and _may_have_columns(column.items, font_size):
        rows = group_rows(column.items, _ROW_TOLERANCE_EM)
        min_width = MIN_COLUMN_WIDTH_EM * font_size
        row_intervals = [[(cell.x0, cell.x1) for item in row for cell in item.cells or (item,)] for row in rows]
        gutters = _find_gutters(row_intervals, font_size)
        if len(gutters) > 1:
            # Try the gutters with the most adjacent text first, so that a table's many gaps do not use up the limit.
            weights = [sum([x1 - x0 > min_width for x0, x1 in row]) ** 2 + 0.1 for row in row_intervals]
            prefix_sums = list(accumulate(weights, initial=0.0))
            gutters.sort(key=lambda gutter: prefix_sums[gutter.first_row] - prefix_sums[gutter.last_row + 1])
        for gutter in gutters[:_MAX_GUTTER_COUNT]:
            if regions := _split_at_gutter(column, rows, gutter, font_size):
                for region in regions:
                    yield from _split_recursively(region, font_size, remaining_depth - 1)
                return
    if column.items:
        yield column


def _may_have_columns(items: Sequence[LayoutItem], font_size: float) -> bool:
    """Return True if drawing order ever moves up the page, or often moves between two wide runs of text."""
    min_width, pair_count = MIN_COLUMN_WIDTH_EM * font_size, 0
    for previous, item in pairwise(items):
        if item.bottom < previous.top:
            return True
        if item.cells:
            pair_count += sum([cell.x1 - cell.x0 > min_width for cell in item.cells]) > 1
        elif item.x0 > previous.x1 or item.x1 < previous.x0:
            pair_count += item.x1 - item.x0 > min_width
    return pair_count >= _MIN_COLUMN_LINE_COUNT - 1


def _find_gutters(rows: list[list[tuple[float, float]]], font_size: float) -> list[_Gutter]:
    """Return the vertical whitespace strips that start between two cells. `rows` has the x interval of each cell."""
    gutters: list[_Gutter] = []
    open_strips: list[tuple[float, float, int]] = []
    min_width = _MIN_GUTTER_WIDTH_EM * font_size
    for index, row in enumerate(rows):
        if len(row) == 1 and not open_strips:
            continue
        gaps, max_x = [], -inf
        for x0, x1 in sorted(row):
            if x0 - max_x > min_width:
                gaps.append((max_x, x0))
            if x1 > max_x:
                max_x = x1
        gaps.append((max_x, inf))
        next_strips: list[tuple[float, float, int]] = []
        used_gaps = set()
        for x0, x1, first_row in open_strips:
            strip_count = len(next_strips)
            for gap in gaps:
                start, end = gap
                if start < x1 - min_width and end > x0 + min_width:
                    next_strips.append((start if start > x0 else x0, end if end < x1 else x1, first_row))
                    used_gaps.add(gap)
            if len(next_strips) == strip_count:
                gutters.append(_Gutter(x0, x1, first_row, index - 1))
        next_strips += [
            (*gap, index) for gap in gaps[1:-1] if gap not in used_gaps and gap[1] - gap[0] > CELL_GAP_EM * font_size
        ]
        open_strips = next_strips[:_MAX_OPEN_STRIP_COUNT]
    gutters += [_Gutter(*strip, len(rows) - 1) for strip in open_strips]
    return [gutter for gutter in gutters if gutter.last_row > gutter.first_row]


def _split_at_gutter(column: Column, rows: list[list[LayoutItem]], gutter: _Gutter, font_size: float) -> list[Column]:
    """Return the regions above, left of, right of and below `gutter`, or [] if it does not separate columns."""
    x, first_row = gutter.x1 - _MIN_GUTTER_WIDTH_EM * font_size / 2, gutter.first_row
    while first_row and not any(c.x0 < x < c.x1 for item in rows[first_row - 1] for c in item.cells or (item,)):
        first_row -= 1
    min_y, max_y = rows[first_row][0].bottom, rows[gutter.last_row][-1].bottom
    bands = _group_bands([item for item in column.items if min_y <= item.bottom <= max_y])
    spanning_indexes = [i for i, band in enumerate(bands) if min(map(X0, band)) < x < max(map(X1, band))]
    if spanning_indexes:
        longest = max(spanning_indexes, key=lambda i: len(bands[i]))
        lengths = [len(bands[i]) for i in spanning_indexes]
        is_dominant = 2 * max(lengths) > sum(lengths) and sum(n > 1 for n in lengths) <= _MAX_SPANNING_BAND_COUNT
        is_drawn_by_column = _is_drawn_by_column(bands[longest], x, font_size, is_dominant)
        start, end = (longest, longest + 1) if is_drawn_by_column else (spanning_indexes[0], spanning_indexes[-1] + 1)
    else:
        is_drawn_by_column, start, end = False, 0, len(bands)
    if not is_drawn_by_column and not _is_prose_on_both_sides(list(chain(*bands[start:end])), x, font_size):
        return []
    if start and _is_heading_row(bands[start - 1][-1], gutter, font_size):
        start -= 1
    # One column may start higher or end lower than the other.
    while start and start - 1 not in spanning_indexes and (bands[start - 1][0].x0 < x or not is_drawn_by_column):
        start -= 1
    may_end_early = is_drawn_by_column or gutter.last_row + 1 < len(rows)
    while end < len(bands) and end not in spanning_indexes:
        if bands[end][0].x0 < x and may_end_early and _has_space_above(bands, end):
            break
        end += 1
    if first_row and not start and 0 not in spanning_indexes and len(bands) > 1 and _has_space_above(bands, 1):
        # The first band may be the last line of a full-width paragraph.
        start = int(bands[0][0].top - rows[first_row - 1][-1].bottom < _MAX_LINE_GAP_EM * font_size)
    inner_items = list(chain(*bands[start:end]))
    left_items, right_items = _split_sides(inner_items, x)
    if not left_items or not right_items:
        return []
    band_item_indexes = [index for index, item in enumerate(column.items) if min_y <= item.bottom <= max_y]
    inner_indexes = set(band_item_indexes[sum(map(len, bands[:start])) :][: len(inner_items)])
    outer_items = [item for index, item in enumerate(column.items) if index not in inner_indexes]
    first_baseline = min(map(BOTTOM, inner_items))
    return [
        column._replace(items=[item for item in outer_items if item.bottom < first_baseline]),
        _build_column(left_items),
        _build_column(right_items),
        column._replace(items=[item for item in outer_items if item.bottom >= first_baseline]),
    ]


def _is_heading_row(item: LayoutItem, gutter: _Gutter, font_size: float) -> bool:
    """Return True if `item` is the headings of both columns, which are often drawn before either column's text."""
    if not isinstance(item, Line) or len(item.cells) != 2 or not (item.style.bold or item.style.size > font_size):
        return False
    left_cell, right_cell = item.cells
    return left_cell.x1 <= gutter.x0 and abs(right_cell.x0 - gutter.x1) < font_size


def _has_space_above(bands: list[list[LayoutItem]], index: int) -> bool:
    item = bands[index][0]
    return item.top - compute_bbox(bands[index - 1]).bottom > _MAX_LINE_GAP_EM * get_font_size(item)


def _group_bands(items: list[LayoutItem]) -> list[list[LayoutItem]]:
    """Partition `items` wherever all earlier items are above all later items."""
    prefix_max_ys = accumulate([(item.top + item.bottom) / 2 for item in items], max)
    suffix_min_ys = list(accumulate(map(TOP, reversed(items)), min))[-2::-1]
    starts = [i for i, (max_y, min_y) in enumerate(zip(prefix_max_ys, suffix_min_ys, strict=False), 1) if max_y < min_y]
    return [items[start:end] for start, end in pairwise([0, *starts, len(items)])]


def _split_sides(items: list[LayoutItem], x: float) -> tuple[list[LayoutItem], list[LayoutItem]]:
    """Return the items that start left of `x`, and the others. A line with cells on both sides is split."""
    left_items: list[LayoutItem] = []
    right_items: list[LayoutItem] = []
    for item in items:
        if item.cells and isinstance(item, Line):
            left_mask = [cell.x0 < x for cell in item.cells]
            if any(left_mask) and not all(left_mask):
                left_items.append(select_cells(item, left_mask))
                right_items.append(select_cells(item, [not is_left for is_left in left_mask]))
            else:
                (left_items if left_mask[0] else right_items).append(item)
        else:
            (left_items if item.x0 < x else right_items).append(item)
    return left_items, right_items


def _is_drawn_by_column(band: list[LayoutItem], x: float, font_size: float, is_dominant: bool) -> bool:
    """Return True if `band` is two columns, drawn in sequence. Unless it `is_dominant`, it may be a table row."""
    crossing_count = sum([(a.x1 > x) != (b.x0 > x) or b.x0 < x < b.x1 for a, b in pairwise(band)])
    if crossing_count * _MIN_LINES_PER_CROSSING > len(band):
        return False
    if _is_prose_on_both_sides(band, x, font_size):
        return True
    left, right = _split_sides(band, x) if is_dominant else ([], [])
    return bool(left and right) and not (
        _is_table_column(left, right, font_size) or _is_table_column(right, left, font_size)
    )


def _is_prose_on_both_sides(items: list[LayoutItem], x: float, font_size: float) -> bool:
    cells = [cell for item in items for cell in item.cells or (item,)]
    is_left_prose = _is_prose([cell for cell in cells if cell.x0 < x], font_size)
    return is_left_prose and _is_prose([cell for cell in cells if cell.x0 >= x], font_size)


def _is_prose(cells: list[Cell | LayoutItem], font_size: float) -> bool:
    wide_cells = [cell for cell in cells if cell.x1 - cell.x0 > MIN_COLUMN_WIDTH_EM * font_size]
    if len(cells) < _MIN_COLUMN_LINE_COUNT or _count_chars(wide_cells) <= _MIN_WIDE_TEXT_RATIO * _count_chars(cells):
        return False
    initials = [cell.text[:1] for cell in wide_cells]
    if sum([char.isalpha() and not char.isupper() for char in initials]) < _MIN_LOWERCASE_START_RATIO * len(wide_cells):
        return False
    widths = sorted([cell.x1 - cell.x0 for cell in wide_cells])
    full_line_count = len(widths) - bisect_left(widths, _FULL_LINE_WIDTH_RATIO * widths[len(widths) * 3 // 4])
    # Wide word spaces split justified lines into short cells, so those count half.
    return full_line_count >= _MIN_FULL_LINE_RATIO * (len(wide_cells) + len(cells)) / 2


def _count_chars(cells: list[Cell | LayoutItem]) -> int:
    return sum([len(cell.text) for cell in cells])


def _contains_close_value(sorted_values: list[float], value: float, tolerance: float) -> bool:
    return bisect_left(sorted_values, value - tolerance) < bisect_left(sorted_values, value + tolerance)


def _is_table_column(side: list[LayoutItem], other_side: list[LayoutItem], font_size: float) -> bool:
    """Return True if `side` holds short labels or values, each on a baseline of `other_side`."""
    if any(cell.x1 - cell.x0 > MIN_COLUMN_WIDTH_EM * font_size for item in side for cell in item.cells or (item,)):
        return False
    if 2 * sum(item.text[:1].islower() and " " in item.text for item in side) > len(side) > 2 * _MIN_COLUMN_LINE_COUNT:
        return False  # a narrow column of prose
    baselines, tolerance = sorted(map(BOTTOM, other_side)), BASELINE_TOLERANCE_EM * font_size
    aligned_count = sum(_contains_close_value(baselines, item.bottom, tolerance) for item in side)
    return aligned_count >= _MIN_ALIGNED_LINE_RATIO * len(side)
