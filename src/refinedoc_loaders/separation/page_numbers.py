"""Confirm page numbers by arithmetic: on neighbor pages they have a constant offset from the physical page number."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from operator import attrgetter
from typing import NamedTuple

from refinedoc_loaders.model.lines import Line
from refinedoc_loaders.separation import patterns
from refinedoc_loaders.separation.margin_rows import SEARCH_ZONE_RATIO, MarginRow, PageMargins

# A row of more numbers is a table row or a citation.
_MAX_NUMBER_COUNT = 8
# The increment per page. A two-page spread has two printed pages.
_STEPS = (1, 2)
# One other page may agree by chance.
MIN_SUPPORTING_PAGE_COUNT = 2
_PAGE_NUMBER = attrgetter("number")


class PageNumberSupport(NamedTuple):
    """The number of a row that most neighbor pages agree with, and the counts of those pages."""

    aligned_count: int = 0  # in a row at the same position, with the same size or letters
    total_count: int = 0  # in any candidate row
    value: int = 0
    bare_count: int = 0  # of the aligned rows, those without letters


class PageNumberIndex:
    """The candidate rows that contain numbers, by step and offset."""

    def __init__(self, all_margins: list[PageMargins], window_size: int) -> None:
        self._window_size = window_size
        self._rows: defaultdict[tuple[int, int], list[MarginRow]] = defaultdict(list)
        for margins in all_margins:
            for row in margins.rows:
                for step, value in _list_hypotheses(row):
                    self._rows[step, value - step * row.number].append(row)

    def find_support(self, row: MarginRow) -> PageNumberSupport:
        best = PageNumberSupport()
        for step, value in _list_hypotheses(row):
            if others := self._find_rows(row.number, step, value):
                aligned_pages = {
                    other.number
                    for other in others
                    if row.is_aligned_with(other) and (row.letters == other.letters or row.size == other.size)
                }
                bare_count = sum([not other.letters and row.is_aligned_with(other) for other in others])
                best = max(
                    best, PageNumberSupport(len(aligned_pages), len({*map(_PAGE_NUMBER, others)}), value, bare_count)
                )
        return best

    def is_in_sequence(self, page_number: int, value: int) -> bool:
        """Return True if the rows of neighbor pages imply the printed number `value` for the page `page_number`."""
        return len({row.number for row in self._find_rows(page_number, 1, value)}) >= MIN_SUPPORTING_PAGE_COUNT

    def is_page_number_beside_body(self, line: Line, row: MarginRow, page_height: float) -> bool:
        """Return True if `line` is a page number at the height of body text, as on a full slide."""
        if row.distance > SEARCH_ZONE_RATIO * page_height or not (value := patterns.parse_page_number_value(line.text)):
            return False
        aligned_pages = {
            other.number
            for other in self._find_rows(row.number, 1, value)
            if abs(other.distance - row.distance) <= 2 * row.size
            and any(abs(cell.x0 - line.x0) <= row.size for cell in other.cells)
        }
        return len(aligned_pages) >= MIN_SUPPORTING_PAGE_COUNT

    def _find_rows(self, page_number: int, step: int, value: int) -> list[MarginRow]:
        rows = self._rows.get((step, value - step * page_number))
        if not rows or rows[0].number == rows[-1].number == page_number:
            return []
        start = bisect_left(rows, page_number - self._window_size, key=_PAGE_NUMBER)
        end = bisect_right(rows, page_number + self._window_size, key=_PAGE_NUMBER)
        return [row for row in rows[start:end] if row.number != page_number]


def _list_hypotheses(row: MarginRow) -> list[tuple[int, int]]:
    """Return each step and value that may be the page number of `row`. A spread has two consecutive numbers."""
    numbers = row.numbers
    if len(numbers) > _MAX_NUMBER_COUNT:
        return []
    return [(step, value) for value in numbers for step in _STEPS if step == 1 or value + 1 in numbers]
