"""Decide whether to read a page's rulings, and split cells at vertical rulings."""

from bisect import bisect_left
from collections.abc import Collection
from itertools import pairwise

from refinedoc_loaders.extraction.lines.segmentation import LineSegmentation
from refinedoc_loaders.extraction.lines.word_table import WordTable
from refinedoc_loaders.model.geometry import Box
from refinedoc_loaders.model.lines import CELL_GAP_EM, Line

# The minimum number of lines with cells in a table.
_MIN_ROW_COUNT = 2
# After a wrapped cell, drawing order jumps up to the next cell. Text columns cause only one or two such jumps.
_MIN_UPWARD_JUMP_COUNT = 3
# In characters: a short label before a long text is a list item or a numbered paragraph, not a row.
_MAX_LABEL_LENGTH, _MIN_ITEM_LENGTH = 6, 25
# Cell padding is wider than a word space.
_MIN_CELL_PADDING_EM = 0.35
# The width is in points. The count bounds the work for each gap.
_MAX_SEPARATOR_WIDTH, _MAX_SEPARATORS_PER_GAP = 2.5, 200


def may_have_table(lines: Collection[Line]) -> bool:
    row_flags = [
        len(cells) > 2 or len(cells[0].text) > _MAX_LABEL_LENGTH or len(cells[1].text) < _MIN_ITEM_LENGTH
        for line in lines
        if (cells := line.cells)
    ]
    if sum(row_flags) >= _MIN_ROW_COUNT:
        return True
    upward_jumps = [
        line
        for previous, line in pairwise(lines)
        if line.bottom < previous.top and (line.x0 > previous.x1 or line.x1 < previous.x0)
    ]
    return sum(row_flags) + len(upward_jumps) >= _MIN_UPWARD_JUMP_COUNT


def widen_ruled_gaps(words: WordTable, segmentation: LineSegmentation, rulings: list[Box]) -> bool:
    """Widen each narrow gap that a vertical ruling crosses into a cell gap. `rulings` are in PDF space."""
    em, left = segmentation.body_state.style.size, words.text_page.crop[0]
    separators = sorted(
        [(x0 - left, bottom, top) for x0, bottom, x1, top in rulings if x1 - x0 < _MAX_SEPARATOR_WIDTH < top - bottom]
    )
    if not separators or words.rotation:
        return False
    min_gap, max_gap = _MIN_CELL_PADDING_EM * em, CELL_GAP_EM * em
    is_widened = False
    for word in [word for word, gap in enumerate(words.gaps) if min_gap < gap <= max_gap]:
        gap_end, baseline = words.starts[word], words.baselines[word]
        first = bisect_left(separators, (gap_end - words.gaps[word],))
        gap_separators = separators[first : min(bisect_left(separators, (gap_end,)), first + _MAX_SEPARATORS_PER_GAP)]
        if any(bottom < baseline and baseline + em / 2 < top for _, bottom, top in gap_separators):
            words.gaps[word], is_widened = 2 * em, True
    return is_widened
