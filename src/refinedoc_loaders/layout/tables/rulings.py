"""Snap and join a page's drawn lines and box edges into rulings, and find the grids that they form."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from refinedoc_loaders.model.geometry import Box

# In points. A box no thicker than this is a line, and lines this close are merged.
SNAP_TOLERANCE = 3.0
# More rulings or boxes than this are a chart or a map.
_MAX_RULING_COUNT, _MAX_BOX_COUNT = 600, 400
_new_tuple = tuple.__new__


class Ruling(NamedTuple):
    """A horizontal line at y = `position`, or a vertical line at x = `position`, from `start` to `end`."""

    position: float
    start: float
    end: float


class Grid(NamedTuple):
    horizontal_rulings: list[Ruling]
    vertical_rulings: list[Ruling]


def extract_rulings(drawn_boxes: Sequence[Box]) -> Grid:
    horizontal_rulings = [
        ((top + bottom) / 2, x0, x1) for x0, top, x1, bottom in drawn_boxes if bottom - top <= SNAP_TOLERANCE < x1 - x0
    ]
    vertical_rulings = [
        ((x0 + x1) / 2, top, bottom) for x0, top, x1, bottom in drawn_boxes if x1 - x0 <= SNAP_TOLERANCE < bottom - top
    ]
    return Grid(_join_segments(horizontal_rulings), _join_segments(vertical_rulings))


def add_box_edges(drawn_boxes: Sequence[Box], rulings: Grid) -> Grid:
    """Return `rulings` plus the edges of the filled boxes, except boxes that shade a text line within a cell.

    The result is empty if there are no filled boxes, or more than `_MAX_BOX_COUNT`.
    """
    filled_boxes = [box for box in drawn_boxes if box.x1 - box.x0 > SNAP_TOLERANCE < box.bottom - box.top]
    if not 0 < len(filled_boxes) <= _MAX_BOX_COUNT:
        return Grid([], [])
    outer_boxes: list[Box] = []
    for box in filled_boxes:
        if not (outer_boxes and _is_text_shading(box, outer_boxes[-1])):
            outer_boxes.append(box)
    horizontal_rulings = [(y, x0, x1) for x0, top, x1, bottom in outer_boxes for y in (top, bottom)]
    vertical_rulings = [(x, top, bottom) for x0, top, x1, bottom in outer_boxes for x in (x0, x1)]
    return Grid(
        _join_segments([*rulings.horizontal_rulings, *horizontal_rulings]),
        _join_segments([*rulings.vertical_rulings, *vertical_rulings]),
    )


def _is_text_shading(box: Box, cell: Box) -> bool:
    is_inside = cell.x0 <= box.x0 and box.x1 <= cell.x1 and cell.top - 1 <= box.top and box.bottom <= cell.bottom + 1
    return is_inside and 2 * (box.x1 - box.x0) > cell.x1 - cell.x0


def _join_segments(segments: list[tuple[float, float, float]]) -> list[Ruling]:
    if not segments:
        return []
    snapped_positions, current_position = {}, float("-inf")
    for position in sorted({segment[0] for segment in segments}):
        if position - current_position > SNAP_TOLERANCE:
            current_position = position
        snapped_positions[position] = current_position
    sorted_segments = sorted([(snapped_positions[position], start, end) for position, start, end in segments])
    rulings = []
    current_position, current_start, current_end = sorted_segments[0]
    for position, start, end in sorted_segments:
        if position != current_position or start > current_end + SNAP_TOLERANCE:
            rulings.append(_new_tuple(Ruling, (current_position, current_start, current_end)))
            current_position, current_start, current_end = position, start, end
        elif end > current_end:
            current_end = end
    return [*rulings, Ruling(current_position, current_start, current_end)] if len(rulings) < _MAX_RULING_COUNT else []


def find_connected_grids(rulings: Grid) -> Iterator[Grid]:
    """Return the connected components of `rulings`: the sets that intersect or touch."""
    ys = [ruling.position for ruling in rulings.horizontal_rulings]
    components: list[tuple[set[Ruling], list[Ruling]]] = []
    for vertical_ruling in rulings.vertical_rulings:
        x, top, bottom = vertical_ruling
        candidates = rulings.horizontal_rulings[
            bisect_left(ys, top - SNAP_TOLERANCE) : bisect_right(ys, bottom + SNAP_TOLERANCE)
        ]
        if horizontal_rulings := {
            ruling for ruling in candidates if ruling.start - SNAP_TOLERANCE <= x <= ruling.end + SNAP_TOLERANCE
        }:
            vertical_rulings = [vertical_ruling]
            for component in [component for component in components if not horizontal_rulings.isdisjoint(component[0])]:
                components.remove(component)
                horizontal_rulings |= component[0]
                vertical_rulings += component[1]
            components.append((horizontal_rulings, vertical_rulings))
    return (
        Grid(sorted(horizontal_rulings), sorted(vertical_rulings))
        for horizontal_rulings, vertical_rulings in components
        if len(horizontal_rulings) > 1
    )
