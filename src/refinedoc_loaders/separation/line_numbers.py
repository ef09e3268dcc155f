"""Remove the margin line numbers of pleadings, bills and manuscripts."""

from bisect import bisect_right
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from refinedoc_loaders.model.geometry import Box
from refinedoc_loaders.model.lines import BOTTOM, Cell, Line, get_cells, is_short_line, select_cells
from refinedoc_loaders.model.page import ExtractedPage, Furniture
from refinedoc_loaders.separation.labels import Evidence
from refinedoc_loaders.text.patterns import ends_sentence

# Fewer numbers may be a list.
_MIN_NUMBER_COUNT = 8
# Pleading paper has at least this many lines. Without geometry, a shorter sequence may be a table column.
_MIN_PLEADING_LINE_COUNT = 20
# The ratio of the page width, on each side, that is searched.
_SIDE_MARGIN_RATIO = 0.2
_MAX_DIGIT_COUNT = 4
# Every line is numbered, or every fifth.
_STEPS = (1, 5)
# The ratio of the numbers that must be in sequence, and of the other lines that must not overlap their column.
_MIN_AGREEMENT_RATIO = 0.85
# Lines are evenly spaced to within this factor; table rows and list items wrap.
_MAX_SPACING_RATIO = 1.25
# A line of prose has at least this many spaces within its cells.
_MIN_PROSE_SPACE_COUNT = 5
# In running text at least this ratio of the lines start in mid-sentence or are empty; in a list or table, few do.
_MIN_CONTINUATION_RATIO = 0.3
# A table cell with a name or a value has at most this many spaces; a line of a text column has more.
_MAX_VALUE_SPACE_COUNT = 2
# The ratio of the page height that a full body takes.
_FULL_PAGE_RATIO = 0.75
# In points: the horizontal deviation of line numbers between pages.
_ALIGNMENT_TOLERANCE = 1.0


class _Number(NamedTuple):
    line_index: int
    line: Line
    cell: Cell | Line


class LineNumberColumn(NamedTuple):
    side: int  # the index of the number among the cells of a line: 0 or -1
    x0: float
    x1: float


def remove_line_numbers(page: ExtractedPage) -> tuple[ExtractedPage, list[LineNumberColumn]]:
    """Return `page` without the line numbers that need no evidence from other pages, and their columns."""
    columns = []
    line_indexes = _find_candidate_lines(page)
    for side in (0, -1) if len(line_indexes) >= _MIN_NUMBER_COUNT else ():
        numbers = _find_margin_numbers(page, line_indexes, side)
        if _are_line_numbers(page, numbers, side):
            columns.append(LineNumberColumn(side, numbers[-1].cell.x0, numbers[-1].cell.x1))
            page = _remove_numbers(page, numbers, side)
            line_indexes = _find_candidate_lines(page)
    return page, columns


def remove_aligned_line_numbers(page: ExtractedPage, columns: list[LineNumberColumn]) -> ExtractedPage:
    """Return `page` without a sequence of numbers, however short, in one of the `columns` of neighbor pages."""
    for side in sorted({column.side for column in columns}):
        numbers = _find_margin_numbers(page, _find_candidate_lines(page), side)
        aligned = [number for number in numbers if _is_aligned(number.cell, columns)]
        if len(aligned) >= _MIN_AGREEMENT_RATIO * len(numbers) and _find_step(aligned):
            page = _remove_numbers(page, aligned, side)
    return page


def count_leading_line_numbers(pages: list[list[str]]) -> list[int]:
    """Return how many strings at the start of each page are line numbers. Pleading paper has 1 to n on every page."""
    counts = [next((n for n, text in enumerate(texts) if text.strip() != str(n + 1)), 0) for texts in pages]
    line_count = min((count for count in counts if count >= _MIN_PLEADING_LINE_COUNT), default=0)
    # The page number may extend the sequence by one.
    is_numbered = [line_count <= count <= line_count + 1 for count in counts]
    return [line_count * flag for flag in is_numbered] if sum(is_numbered) > 1 else [0] * len(pages)


def _find_candidate_lines(page: ExtractedPage) -> list[int]:
    return [index for index, line in enumerate(page.lines) if line.cells or len(line.text) <= _MAX_DIGIT_COUNT]


def _find_margin_numbers(page: ExtractedPage, line_indexes: list[int], side: int) -> list[_Number]:
    numbers = [
        _Number(index, line, cell)
        for index, line in zip(line_indexes, map(page.lines.__getitem__, line_indexes), strict=True)
        if (cell := line.cells[side] if line.cells else line).text.isdecimal()
        and len(cell.text) <= _MAX_DIGIT_COUNT
        and (page.width - cell.x0 if side else cell.x1) < _SIDE_MARGIN_RATIO * page.width
        and not line.angle
    ]
    return sorted(numbers, key=lambda number: number.line.top)


def _is_aligned(cell: Cell | Line, columns: list[LineNumberColumn]) -> bool:
    return any(min(abs(cell.x0 - other.x0), abs(cell.x1 - other.x1)) < _ALIGNMENT_TOLERANCE for other in columns)


def _find_step(numbers: list[_Number]) -> int:
    """Return the increment of `numbers`, or 0 if it is not in `_STEPS`."""
    steps = Counter(int(b.cell.text) - int(a.cell.text) for a, b in pairwise(numbers))
    return next((step for step in _STEPS if steps[step] >= max(_MIN_AGREEMENT_RATIO * steps.total(), 1)), 0)


def _remove_numbers(page: ExtractedPage, numbers: list[_Number], side: int) -> ExtractedPage:
    remainders = {number.line_index: _remove_cell(number.line, side) for number in numbers}
    body = [remainder for index, line in enumerate(page.lines) if (remainder := remainders.get(index, line))]
    furniture = [
        Furniture("margin", cell.text, Box(cell.x0, line.top, cell.x1, line.bottom), Evidence.LINE_NUMBER.value)
        for _, line, cell in numbers
    ]
    return page._replace(lines=body, furniture=(*page.furniture, *furniture))


def _are_line_numbers(page: ExtractedPage, numbers: list[_Number], side: int) -> bool:
    """Return True if `numbers` are outside the text and count its lines, not the rows of a list or table."""
    if len(numbers) < _MIN_NUMBER_COUNT or not (step := _find_step(numbers)):
        return False
    body = _remove_numbers(page, numbers, side).lines
    top, bottom = numbers[0].line.top, numbers[-1].line.bottom
    beside = [line for line in body if line.bottom > top and line.top < bottom]
    inner_x = sorted(cell.x0 if side else cell.x1 for _, _, cell in numbers)[len(numbers) // 2]
    clear_count = sum(line.x1 <= inner_x if side else line.x0 >= inner_x for line in beside)
    # Numbers beside at most half of the page belong to a code listing.
    if clear_count < _MIN_AGREEMENT_RATIO * len(beside) or 2 * len(beside) < len(body):
        return False
    if step == 1 and (_has_row_rulings(page, numbers) or _has_table_rows(page, numbers, beside, side)):
        return False
    spacings = sorted(b.line.top - a.line.top for a, b in pairwise(numbers))
    is_even = spacings[len(spacings) * 2 // 3] <= _MAX_SPACING_RATIO * spacings[len(spacings) // 6]
    # A word processor numbers each line, however its paragraphs are spaced.
    is_one_per_line = step * len(numbers) >= _MIN_AGREEMENT_RATIO * len(beside)
    if step == 1 and not (is_even or is_one_per_line):
        return False
    # The numbers of a list or table are drawn with their rows. Line numbers may be drawn consecutively.
    is_full_page = bottom - top > _FULL_PAGE_RATIO * page.height
    is_consecutive = not any(number.line.cells for number in numbers) and all(
        b.line_index == a.line_index + 1 for a, b in pairwise(numbers)
    )
    if is_consecutive and (is_full_page or (is_one_per_line and not is_even)):
        return True
    empty_count = max(0, len(numbers) - len(beside)) if is_full_page else 0  # otherwise the blank rows of a form
    continuation_count = (
        sum(map(_starts_in_mid_sentence, beside)) if step > 1 else _count_continuations(numbers, beside)
    )
    return empty_count + continuation_count >= _MIN_CONTINUATION_RATIO * len(numbers) * step


def _has_row_rulings(page: ExtractedPage, numbers: list[_Number]) -> bool:
    """Return True if horizontal rulings separate most of `numbers`. Rulings in the text never reach line numbers."""
    cell = numbers[0].cell
    centers = [(number.line.top + number.line.bottom) / 2 for number in numbers]
    crossing = [ruling for ruling in page.rulings if ruling.x0 <= cell.x0 and ruling.x1 >= cell.x1]
    gap_indexes = {bisect_right(centers, y) for ruling in crossing for y in (ruling.top, ruling.bottom)}
    return 2 * len(gap_indexes) > len(numbers)


def _has_table_rows(page: ExtractedPage, numbers: list[_Number], beside: list[Line], side: int) -> bool:
    """Return True if nearly every numbered row has several cells, one of them a name or a value."""
    opposite = _find_margin_numbers(page, _find_candidate_lines(page), -1 - side)
    opposite_texts = {number.cell.text for number in opposite} if _find_step(opposite) else set()
    centers = [(number.line.top + number.line.bottom) / 2 for number in numbers]
    rows: dict[int, list[str]] = {}
    for line in beside:
        if (index := bisect_right(centers, line.top)) < len(centers) and centers[index] < line.bottom:
            rows.setdefault(index, []).extend(cell.text for cell in get_cells(line) if cell.text not in opposite_texts)
    table_row_count = sum(
        len(texts) > 1 and min(text.count(" ") for text in texts) <= _MAX_VALUE_SPACE_COUNT for texts in rows.values()
    )
    return table_row_count >= max(_MIN_AGREEMENT_RATIO * len(rows), _MIN_NUMBER_COUNT // 2)


def _count_continuations(numbers: list[_Number], beside: list[Line]) -> int:
    """Return how many numbered lines continue the previous line. In a list or table, only unnumbered lines do."""
    lines = sorted(beside, key=BOTTOM)
    right = sorted(line.x1 for line in lines)[len(lines) * 9 // 10] if lines else 0.0
    indexes = {bisect_right(lines, (number.line.top + number.line.bottom) / 2, key=BOTTOM) for number in numbers}
    return sum(
        _starts_in_mid_sentence(lines[index])
        and not (ends_sentence(lines[index - 1].text) or lines[index - 1].text.endswith((";", "；")))
        and not is_short_line(lines[index - 1], lines[index], right)
        for index in indexes
        if 0 < index < len(lines)
    )


def _starts_in_mid_sentence(line: Line) -> bool:
    return line.text[:1].islower() and line.text.count(" ") >= _MIN_PROSE_SPACE_COUNT + len(line.cells)


def _remove_cell(line: Line, side: int) -> Line | None:
    if not line.cells:
        return None
    mask = [False, *[True] * (len(line.cells) - 1)]
    return select_cells(line, mask[::-1] if side else mask)
