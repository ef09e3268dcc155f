"""Detect tables whose cells are delimited by rulings or shading."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, pairwise
from typing import NamedTuple

from refinedoc_loaders.layout.items import DetectedTable, LayoutItem
from refinedoc_loaders.layout.tables.cells import (
    NUMERIC_CELL,
    TableLine,
    append_cell_text,
    attach_number_affixes,
    build_row_lines,
    has_table_shape,
)
from refinedoc_loaders.layout.tables.rows import group_table_rows
from refinedoc_loaders.layout.tables.rulings import SNAP_TOLERANCE, Grid, Ruling, add_box_edges, find_connected_grids
from refinedoc_loaders.model.geometry import Box
from refinedoc_loaders.model.lines import TOP, X0, Cell, Line, get_cells, get_font_size, group_rows, select_cells
from refinedoc_loaders.model.page import ExtractedPage

# A grid with text in a smaller ratio of its cells is a chart or a drawing.
_MIN_FILLED_CELL_RATIO = 0.25
# A grid with few rows, one of which has more lines than this, is a page frame.
_MAX_ROW_LINE_COUNT, _MAX_FRAME_ROW_COUNT = 30, 3
# Shading alone defines a grid only if text wraps, with this many lines per row.
_MIN_LINES_PER_SHADED_ROW = 1.5
# Text may cross a column separator by this distance and still be on one side of it.
_MAX_OVERHANG_EM = 0.5
# A single row with fewer cells is a boxed title or caption.
_MIN_SINGLE_ROW_CELL_COUNT = 3
# A header row is within this distance of the column separators below it.
_MAX_HEADER_GAP_EM = 1.5
# Bounds the work on a page of drawings.
_MAX_GRID_COUNT = 30


class _GridCandidate(NamedTuple):
    grid: Grid
    box: Box
    column_separators: list[Ruling]
    is_shaded: bool  # whether `grid` includes the edges of filled boxes


class _GridContent(NamedTuple):
    title_lines: list[Line]  # full-width lines at the top of the grid
    rows: list[Line]
    note_lines: list[Line]  # full-width lines at its bottom


def detect_lattice_tables(page: ExtractedPage, rulings: Grid) -> Sequence[LayoutItem]:
    """Return the lines of `page`, with those of each ruled table replaced by a `DetectedTable`."""
    items: Sequence[LayoutItem] = page.lines
    tables: list[DetectedTable] = []
    for grid, box, separators, is_shaded in _find_candidates(page, rulings):
        if any(t.x0 < box.x1 and box.x0 < t.x1 and t.top < box.bottom and box.top < t.bottom for t in tables):
            continue
        is_open_at_top = not is_shaded and grid.horizontal_rulings[0].position > box.top + SNAP_TOLERANCE
        if is_open_at_top and (header_items := _find_header_above(items, box, separators)):
            grid = Grid([Ruling(box.top, box.x0, box.x1), *grid.horizontal_rulings], grid.vertical_rulings)
            box = box._replace(top=min(map(TOP, header_items)))
        inner_lines, outer_items, index = _partition_by_box(items, box)
        if len(inner_lines) > 1 and (content := _extract_content(grid, box, separators, inner_lines, is_shaded)):
            table = replace(DetectedTable.from_rows(content.rows), x0=box.x0, x1=box.x1)
            tables.append(table)
            items = [*outer_items[:index], *content.title_lines, table, *content.note_lines, *outer_items[index:]]
    return items


def _find_candidates(page: ExtractedPage, rulings: Grid) -> list[_GridCandidate]:
    """Return the grids that have several columns, finest first: shading may separate columns that rulings do not."""
    grids = [(grid, False) for grid in find_connected_grids(rulings)]
    grids += [(grid, True) for grid in find_connected_grids(add_box_edges(page.rulings, rulings))]
    candidates = []
    for grid, is_shaded in [entry for entry in grids if sum(map(len, entry[0])) > 4][:_MAX_GRID_COUNT]:
        box = _compute_grid_bbox(grid)
        if separators := _find_column_separators(grid, box, is_shaded):
            candidates.append(_GridCandidate(grid, box, separators, is_shaded))
    return sorted(candidates, key=lambda candidate: -len({ruling.position for ruling in candidate.column_separators}))


def _compute_grid_bbox(grid: Grid) -> Box:
    return Box(
        min(ruling.start for ruling in grid.horizontal_rulings),
        min(ruling.start for ruling in grid.vertical_rulings),
        max(ruling.end for ruling in grid.horizontal_rulings),
        max(ruling.end for ruling in grid.vertical_rulings),
    )


def _find_column_separators(grid: Grid, box: Box, is_shaded: bool) -> list[Ruling]:
    """Return the inner vertical rulings, or [] if most shaded boxes are decoration: stacks under half the height."""
    separators = [r for r in grid.vertical_rulings if box.x0 + SNAP_TOLERANCE < r.position < box.x1 - SNAP_TOLERANCE]
    length_by_x: defaultdict[float, float] = defaultdict(float)
    for x, start, end in separators:
        length_by_x[x] += end - start
    tall_separators = [r for r in separators if not is_shaded or 2 * length_by_x[r.position] > box.bottom - box.top]
    return tall_separators if 2 * len(tall_separators) > len(separators) else []


def _find_header_above(items: Sequence[LayoutItem], box: Box, separators: list[Ruling]) -> list[LayoutItem]:
    """Return the items directly above `box` if they label its columns. The first column may have no label."""
    xs = sorted({separator.position for separator in separators})
    adjacent_items = [
        item
        for item in items
        if 0 <= box.top - item.bottom < _MAX_HEADER_GAP_EM * get_font_size(item)
        and box.x0 <= item.x0
        and item.x1 <= box.x1
    ]
    cells = [cell for item in adjacent_items for cell in item.cells or (item,)]
    column_ranges = {(bisect_left(xs, cell.x0), bisect_left(xs, cell.x1)) for cell in cells}
    is_header = len(column_ranges) >= max(len(xs), 2) and all(first == last for first, last in column_ranges)
    return adjacent_items if is_header else []


def _partition_by_box(items: Sequence[LayoutItem], box: Box) -> tuple[list[Line], list[LayoutItem], int]:
    """Return the lines inside `box`, the other items, and how many of those precede the first line inside."""
    inner_lines: list[Line] = []
    outer_items: list[LayoutItem] = []
    preceding_count = 0
    x0, top, x1, bottom = box
    for item in items:
        if not top < (item.top + item.bottom) / 2 < bottom or isinstance(item, DetectedTable):
            outer_items.append(item)
            continue
        mask = [x0 < (cell.x0 + cell.x1) / 2 < x1 for cell in item.cells or (item,)]
        if any(mask):
            preceding_count = preceding_count if inner_lines else len(outer_items)
            inner_lines.append(item if all(mask) else select_cells(item, mask))
        if not all(mask):
            outer_items.append(select_cells(item, [not is_inside for is_inside in mask]) if any(mask) else item)
    return inner_lines, outer_items, preceding_count


def _extract_content(
    grid: Grid, box: Box, separators: list[Ruling], lines: list[Line], is_shaded: bool
) -> _GridContent | None:
    """Assign `lines` to the cells of `grid`. Return None if they do not form a table."""
    ruling_ys = [ruling.position for ruling in grid.horizontal_rulings]
    text_rows = group_rows(lines)
    if is_shaded and not _has_wrapped_text(text_rows, ruling_ys):
        return None
    column_xs = [box.x0, *sorted({separator.position for separator in separators})]
    row_edges = [_find_row_edges(row, separators, column_xs, is_header=row[0].top < ruling_ys[1]) for row in text_rows]
    if 3 * sum(map(_has_unruled_columns, text_rows, row_edges)) > len(text_rows):
        return None
    multicolumn_indexes = [index for index, edges in enumerate(row_edges) if len(edges) > 1]
    if not multicolumn_indexes:
        return None
    start, end = multicolumn_indexes[0], multicolumn_indexes[-1] + 1
    bands_by_y: dict[float, list[TableLine]] = {}
    for row, edges in zip(text_rows[start:end], row_edges[start:end], strict=True):
        rulings_above = grid.horizontal_rulings[: bisect_left(ruling_ys, (row[0].top + row[0].bottom) / 2)]
        for y, table_line in _build_table_lines(row, edges, column_xs, rulings_above).items():
            bands_by_y.setdefault(y, []).append(table_line)
    bands = [bands_by_y[y] for y in sorted(bands_by_y)]
    rows = build_row_lines(group_table_rows(bands, is_lattice=True), list(pairwise([*column_xs, box.x1])))
    is_frame = len(rows) <= _MAX_FRAME_ROW_COUNT and any(len(band) > _MAX_ROW_LINE_COUNT for band in bands)
    if is_frame or not _is_table(rows, len(set(ruling_ys)) - 1):
        return None
    return _GridContent(list(chain(*text_rows[:start])), rows, list(chain(*text_rows[end:])))


def _has_wrapped_text(rows: list[list[Line]], ruling_ys: list[float]) -> bool:
    """Return False for single-line rows and numeric rows, for which alignment is better evidence than shading."""
    if len(rows) < _MIN_LINES_PER_SHADED_ROW * len({bisect_left(ruling_ys, row[0].top) for row in rows}):
        return False
    return 2 * sum(bool(NUMERIC_CELL.fullmatch(get_cells(row[-1])[-1].text)) for row in rows) < len(rows)


def _has_unruled_columns(row: list[Line], edges: list[float]) -> bool:
    """Return True if `row` has more numbers than `edges` separate, as when only the first column is ruled off."""
    texts = [cell.text for line in row for cell in line.cells or (line,)]
    return len(texts) > len(edges) and sum(bool(NUMERIC_CELL.fullmatch(text)) for text in texts) >= len(edges)


def _find_row_edges(row: list[Line], separators: list[Ruling], column_xs: list[float], is_header: bool) -> list[float]:
    """Return the left column edges, of `column_xs`, that apply to `row`. A header row often has no separators."""
    y = (row[0].top + row[0].bottom) / 2
    edges = [column_xs[0], *[ruling.position for ruling in separators if ruling.start - 1 <= y <= ruling.end + 1]]
    if len(edges) < len(column_xs) and (is_header or len(edges) == 1):
        cells = [cell for line in row for cell in get_cells(line)]
        if len(cells) > 1:
            overhang = _MAX_OVERHANG_EM * get_font_size(row[0])
            return [x for x in column_xs if x in edges or not any(c.x0 + overhang < x < c.x1 - overhang for c in cells)]
    return edges


def _build_table_lines(
    row: list[Line], edges: list[float], column_xs: list[float], rulings_above: list[Ruling]
) -> dict[float, TableLine]:
    """Assign the text of `row` to columns. The result is keyed by the y of the ruling above each cell."""
    table_lines: dict[float, TableLine] = {}
    for line in sorted(row, key=X0):
        font_size = get_font_size(line)
        cells = [part for cell in get_cells(line) for part in _split_cell(cell, edges, font_size)]
        for text, x0, x1 in attach_number_affixes(cells):
            center_x = (x0 + x1) / 2
            column = bisect_left(column_xs, edges[bisect_right(edges, center_x, 1) - 1])
            if (y := _find_top_ruling_y(rulings_above, center_x)) in table_lines:
                append_cell_text(table_lines[y].texts, column, text)
            else:
                table_lines[y] = TableLine(line, {column: text})
    return table_lines


def _find_top_ruling_y(rulings_above: list[Ruling], x: float) -> float:
    """Return the y of the nearest ruling above `x`, so that a cell that spans rows belongs to the first of them."""
    for ruling in reversed(rulings_above):
        if ruling.start <= x <= ruling.end:
            return ruling.position
    return float("-inf")


def _split_cell(cell: Cell, edges: list[float], font_size: float) -> Iterator[Cell]:
    """Split `cell` at the space nearest to each edge that crosses it. Extraction merges closely spaced cells."""
    overhang = _MAX_OVERHANG_EM * font_size
    for edge in edges[bisect_left(edges, cell.x0 + overhang) : bisect_left(edges, cell.x1 - overhang)]:
        text = cell.text
        edge_offset = round(len(text) * (edge - cell.x0) / (cell.x1 - cell.x0))
        if space_offsets := [i for i in (text.rfind(" ", 0, edge_offset), text.find(" ", edge_offset)) if i > 0]:
            split_offset = min(space_offsets, key=lambda offset: abs(offset + 0.5 - edge_offset))
            yield Cell(text[:split_offset], cell.x0, edge)
            cell = Cell(text[split_offset + 1 :], edge, cell.x1)
    yield cell


def _is_table(rows: list[Line], ruled_row_count: int) -> bool:
    filled_counts = [sum(bool(cell.text) for cell in row.cells) for row in rows]
    if len(rows) == 1:  # the last row of a table that began on the previous page
        return filled_counts[0] >= _MIN_SINGLE_ROW_CELL_COUNT
    min_filled_count = _MIN_FILLED_CELL_RATIO * ruled_row_count * len(rows[0].cells)
    return has_table_shape(rows) and max(filled_counts) > 1 and sum(filled_counts) >= min_filled_count
