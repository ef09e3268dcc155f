"""Detect the page numbers of an earlier pagination, which a printed web page has at any height of its body."""

from itertools import compress

from refinedoc_loaders.model.lines import TEXT, Line
from refinedoc_loaders.separation import patterns
from refinedoc_loaders.separation.margin_rows import PageMargins

# The length of "- 100 -".
_MAX_LENGTH = 7
# The distance of the number's center from the page's, as a ratio of the page width.
_CENTER_TOLERANCE_RATIO = 0.02
# In ems. The page break follows the number, whereas a centered section number is closer to the text after it.
_MIN_GAP_BEFORE_EM, _MIN_GAP_AFTER_EM = 0.5, 2.0
# The original pages had about the same length, so a number is within this many pages of its predicted page.
_MAX_DRIFT = 2
_MIN_SUPPORTING_NUMBER_COUNT = 3


def find_embedded_page_numbers(all_margins: list[PageMargins]) -> dict[int, list[int]]:
    """Return the line indexes of such numbers, by page number."""
    candidates = {margins.number: _find_candidates(margins) for margins in all_margins}
    return {
        margins.number: [
            index for index, value in candidates[margins.number] if _is_in_sequence(value, margins, candidates)
        ]
        for margins in all_margins
        if candidates[margins.number]
    }


def _find_candidates(margins: PageMargins) -> list[tuple[int, int]]:
    """Return the line index and value of each centered number in plain text that is followed by a wide gap."""
    width, lines = margins.page.width, margins.lines
    is_short = map(_MAX_LENGTH.__ge__, map(len, map(TEXT, lines)))
    return [
        (margins.line_indexes[position], value)
        for position, line in compress(enumerate(lines), is_short)
        if abs(line.x0 + line.x1 - width) < 2 * _CENTER_TOLERANCE_RATIO * width
        and not line.style.bold
        and line.style.size <= margins.size
        and _precedes_page_break(lines, position, margins.size)
        and (value := patterns.parse_page_number_value(line.text))
    ]


def _precedes_page_break(lines: list[Line], position: int, size: float) -> bool:
    line = lines[position]
    gap_before = line.top - lines[position - 1].bottom if position else _MIN_GAP_BEFORE_EM * size
    if position + 1 == len(lines):
        return gap_before >= _MIN_GAP_BEFORE_EM * size
    gap_after = lines[position + 1].top - line.bottom
    return gap_before >= _MIN_GAP_BEFORE_EM * size and gap_after > max(gap_before, _MIN_GAP_AFTER_EM * size)


def _is_in_sequence(value: int, margins: PageMargins, candidates: dict[int, list[tuple[int, int]]]) -> bool:
    supporting_values = {
        other_value
        for neighbor in margins.neighbors
        for _, other_value in candidates[neighbor.number]
        if (other_value - value) * (page_distance := neighbor.number - margins.number) > 0
        and abs(other_value - value - page_distance) <= _MAX_DRIFT
    }
    return len(supporting_values) >= _MIN_SUPPORTING_NUMBER_COUNT and not supporting_values.isdisjoint(
        (value - 1, value + 1)
    )
