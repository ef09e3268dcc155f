"""Text lines, and functions that measure, group, split and merge upright lines."""

from collections.abc import Iterable, Sequence
from itertools import compress, islice
from operator import attrgetter, sub
from typing import NamedTuple, Protocol, TypeVar

from refinedoc_loaders.model.geometry import Box
from refinedoc_loaders.model.style import Style, find_dominant_style
from refinedoc_loaders.text.patterns import UNSPACED

# Baselines further apart than this have a blank line between them.
BLANK_LINE_SPACING_EM = 1.75
# A smaller horizontal offset is not an indent.
MIN_INDENT_EM = 0.6
# Ragged-right text may leave this much unused width, although the next word would have fitted.
RAGGED_MARGIN_EM = 1.5
# Lines whose bottom edges are this close share a baseline.
BASELINE_TOLERANCE_EM = 0.4
# A narrower gap is a word space. Extraction splits lines into cells at the same threshold.
CELL_GAP_EM = 0.7
# Columns of body text are at least this wide.
MIN_COLUMN_WIDTH_EM = 8
TOP, BOTTOM, X0, X1 = map(attrgetter, ("top", "bottom", "x0", "x1"))
TEXT, STYLE, CELLS, ANGLE = map(attrgetter, ("text", "style", "cells", "angle"))
_get_edges = attrgetter(*Box._fields)
_new_tuple = tuple.__new__


class StyleRun(NamedTuple):
    """A range of one style, from offset `start` in its line's text to the next run."""

    start: int
    style: Style


class Cell(NamedTuple):
    """A part of a line between wide gaps. `x0` and `x1` are measured with the line rotated upright."""

    text: str
    x0: float
    x1: float


class Line(NamedTuple):
    """Text drawn along one baseline. `Line("text")` is a line without geometry or style."""

    text: str
    x0: float = 0.0
    top: float = 0.0
    x1: float = 0.0
    bottom: float = 0.0
    style: Style = Style()  # of most of its characters
    cells: tuple[Cell, ...] = ()  # none, or two or more that give `text` when joined by spaces
    runs: tuple[StyleRun, ...] = ()  # none, or two or more if a style change was detected
    angle: int = 0  # reading direction, in degrees counterclockwise; vertical writing is 270
    tag: str = ""  # in a tagged PDF: "Artifact", "Title" or "H1" to "H6"

    @property
    def box(self) -> Box:
        return Box(self.x0, self.top, self.x1, self.bottom)


class StyledBox(Protocol):
    """A bounding box with a text style: a line, or a table during layout."""

    @property
    def x0(self) -> float: ...
    @property
    def top(self) -> float: ...
    @property
    def x1(self) -> float: ...
    @property
    def bottom(self) -> float: ...
    @property
    def style(self) -> Style: ...


_StyledBoxT = TypeVar("_StyledBoxT", bound=StyledBox)


def get_font_size(line: StyledBox) -> float:
    return line.style.size or line.bottom - line.top or 1.0


def get_cells(line: Line) -> tuple[Cell, ...]:
    """Return the cells of `line`, or one cell for the entire line if it has none."""
    return line.cells or (_new_tuple(Cell, (line.text, line.x0, line.x1)),)


def compute_bbox(lines: Sequence[StyledBox]) -> Box:
    if len(lines) == 1:
        return _new_tuple(Box, _get_edges(lines[0]))
    return Box(min(map(X0, lines)), min(map(TOP, lines)), max(map(X1, lines)), max(map(BOTTOM, lines)))


def group_rows(lines: Iterable[_StyledBoxT], tolerance: float = BASELINE_TOLERANCE_EM) -> list[list[_StyledBoxT]]:
    """Sort `lines` from top to bottom, and group those whose baselines are within `tolerance` ems."""
    rows: list[list[_StyledBoxT]] = []
    max_bottom = float("-inf")
    for line in sorted(lines, key=BOTTOM):
        if line.bottom < max_bottom:
            rows[-1].append(line)
        else:
            rows.append([line])
            max_bottom = line.bottom + tolerance * get_font_size(line)
    return rows


def group_row_indexes(lines: Sequence[StyledBox]) -> list[list[int]]:
    """Return `group_rows(lines)` with each line replaced by its index in `lines`."""
    sorted_indexes = iter(sorted(range(len(lines)), key=list(map(BOTTOM, lines)).__getitem__))
    return [list(islice(sorted_indexes, len(row))) for row in group_rows(lines)]


def select_cells(line: Line, mask: Sequence[bool]) -> Line:
    """Return `line` with only the cells for which `mask` is True."""
    first_index = mask.index(True)
    cells = tuple(compress(line.cells, mask))
    start = sum(len(cell.text) + 1 for cell in line.cells[:first_index])
    end = start + sum([len(cell.text) + 1 for cell in cells]) - 1
    runs = [StyleRun(max(run.start - start, 0), run.style) for run in line.runs if run.start < end]
    return replace_cells(line, cells, runs)


def merge_lines(lines: Sequence[Line]) -> Line:
    """Merge horizontally adjacent `lines` into one."""
    if len(lines) == 1:
        return lines[0]
    cell_groups: list[list[Cell]] = []
    runs: list[StyleRun] = []
    start = 0
    for line in sorted(lines, key=X0):
        runs += [StyleRun(start + run.start, run.style) for run in line.runs or (StyleRun(0, line.style),)]
        start += len(line.text) + 1
        for cell in get_cells(line):
            if cell_groups and cell.x0 - cell_groups[-1][-1].x1 < CELL_GAP_EM * get_font_size(line):
                cell_groups[-1].append(cell)
            else:
                cell_groups.append([cell])
    cells = tuple(map(merge_cells, cell_groups))
    longest_line = max(lines, key=lambda line: len(line.text))
    return replace_cells(longest_line, cells, runs)


def merge_cells(cells: Sequence[Cell]) -> Cell:
    if len(cells) == 1:
        return cells[0]
    return Cell(" ".join([cell.text for cell in cells]), min(map(X0, cells)), max(map(X1, cells)))


def replace_cells(line: Line, cells: Sequence[Cell], runs: Sequence[StyleRun] = ()) -> Line:
    """Return `line` with the text and horizontal extent of `cells`, and with the dominant style of `runs`, if any."""
    text = " ".join([cell.text for cell in cells])
    runs = runs or [StyleRun(0, line.style)]
    starts = [run.start for run in runs]
    run_lengths = list(map(sub, [*starts[1:], len(text)], starts))
    merged_runs: list[StyleRun] = []
    for run, length in zip(runs, run_lengths, strict=True):
        if length > 0 and (not merged_runs or merged_runs[-1].style != run.style):
            merged_runs.append(run)
    return line._replace(
        text=text,
        x0=min(map(X0, cells)),
        x1=max(map(X1, cells)),
        style=find_dominant_style(map(STYLE, runs), run_lengths),
        cells=tuple(cells) if len(cells) > 1 else (),
        runs=tuple(merged_runs) if len(merged_runs) > 1 else (),
    )


def mirror_line(line: Line) -> Line:
    """Negate the x coordinates of `line`, so that left-to-right rules apply to right-to-left text."""
    cells = tuple([Cell(cell.text, -cell.x1, -cell.x0) for cell in line.cells])
    return line._replace(x0=-line.x1, x1=-line.x0, cells=cells)


def compute_dominant_style(lines: Sequence[Line]) -> Style:
    """Return the style of the most characters in `lines`."""
    return find_dominant_style([line.style for line in lines], map(len, map(TEXT, lines)))


def is_short_line(line: Line, next_line: Line, right: float) -> bool:
    """Return True if the first word of `next_line` would have fitted between `line` and the margin at `right`."""
    free_width = right - line.x1 - RAGGED_MARGIN_EM * get_font_size(line)
    if free_width <= 0:
        return False
    word_length = 1 if UNSPACED.match(next_line.text) else next_line.text.find(" ") + 1 or len(next_line.text)
    return free_width > (next_line.x1 - next_line.x0) * word_length / len(next_line.text)
