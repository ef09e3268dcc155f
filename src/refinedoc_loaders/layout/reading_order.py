"""Order the items of one column."""

from collections.abc import Sequence
from itertools import chain, compress, pairwise
from typing import cast

from refinedoc_loaders.layout.items import DetectedTable, LayoutItem
from refinedoc_loaders.model.lines import (
    CELL_GAP_EM,
    MIN_COLUMN_WIDTH_EM,
    X0,
    X1,
    Line,
    get_font_size,
    group_row_indexes,
    merge_lines,
)
from refinedoc_loaders.text.patterns import PAGE_NUMBER, is_list_marker

# Fragments of one line are at most this far apart, unless one of them is a list marker or a page number.
_MAX_FRAGMENT_GAP_EM = 1.5
# The next line of a text block starts within this distance below.
_MAX_LINE_GAP_EM = 1.8
# Text needs this many lines to pass above, beside and below an inset.
_MIN_WRAPPING_LINE_COUNT = 6
# An inset has more characters than a fragment of a formula.
_MIN_INSET_LENGTH = 30
# Bounds the quadratic search for insets.
_MAX_STACK_COUNT = 60


def is_top_to_bottom(items: Sequence[LayoutItem]) -> bool:
    return all(2 * item.top > previous.top + previous.bottom for previous, item in pairwise(items))


def sort_in_reading_order(items: Sequence[LayoutItem]) -> Sequence[LayoutItem]:
    """Sort `items` from top to bottom, but keep together those drawn consecutively one below another."""
    if is_top_to_bottom(items):
        return items
    stacks = _group_stacks(_merge_line_fragments(items))
    first_items = [stack[0] for stack in stacks]
    get_x0 = list(map(X0, first_items)).__getitem__
    return [item for row in group_row_indexes(first_items) for i in sorted(row, key=get_x0) for item in stacks[i]]


def separate_insets(items: Sequence[LayoutItem]) -> tuple[Sequence[LayoutItem], list[Sequence[LayoutItem]]]:
    """Return the main items, and the insets: pull quotes and captions that body text wraps around."""
    stacks = _group_stacks(items)
    multiline_stacks = [stack for stack in stacks if len(stack) > 1]
    if len(multiline_stacks) > _MAX_STACK_COUNT:
        return items, []
    body_stacks = [stack for stack in multiline_stacks if len(stack) >= _MIN_WRAPPING_LINE_COUNT]
    is_inset = [len(stack) > 1 and any(_is_wrapped_around(body, stack) for body in body_stacks) for stack in stacks]
    if not any(is_inset):
        return items, []
    main_stacks = compress(stacks, [not flag for flag in is_inset])
    return list(chain.from_iterable(main_stacks)), list(compress(stacks, is_inset))


def _is_wrapped_around(body: Sequence[LayoutItem], inset: Sequence[LayoutItem]) -> bool:
    top, bottom = inset[0].top, inset[-1].bottom
    if body[0].bottom > top or body[-1].top < bottom or sum(len(item.text) for item in inset) < _MIN_INSET_LENGTH:
        return False
    x0, x1 = min(map(X0, inset)), max(map(X1, inset))
    overlapping_tops = [item.top for item in body if item.x0 < x1 and x0 < item.x1]
    return (
        bool(overlapping_tops)
        and overlapping_tops[0] < top
        and overlapping_tops[-1] > bottom
        and not any(top < y < bottom for y in overlapping_tops)
    )


def _group_stacks(items: Sequence[LayoutItem]) -> list[Sequence[LayoutItem]]:
    """Partition `items` into stacks: runs in which each item is directly below the previous one."""
    starts = [index for index, is_below in enumerate(map(_is_directly_below, items, items[1:]), 1) if not is_below]
    return [items[start:end] for start, end in pairwise([0, *starts, len(items)])]


def _is_directly_below(previous: LayoutItem, item: LayoutItem) -> bool:
    overlaps = type(item) is not DetectedTable and item.x0 < previous.x1 and previous.x0 < item.x1
    return overlaps and previous.top < item.top < previous.bottom + _MAX_LINE_GAP_EM * get_font_size(item)


def _merge_line_fragments(items: Sequence[LayoutItem]) -> list[LayoutItem]:
    """Merge the separately drawn fragments of each line. The merged line replaces its longest fragment."""
    merged_items: list[LayoutItem | None] = list(items)
    for row in group_row_indexes(items):
        if len(row) == 1:
            continue
        row.sort(key=lambda index: items[index].x0)
        starts = [i for i, (left, right) in enumerate(pairwise(row), 1) if not _is_same_line(items[left], items[right])]
        for start, end in pairwise([0, *starts, len(row)]):
            if len(indexes := row[start:end]) > 1:
                for index in indexes:
                    merged_items[index] = None
                fragments = cast("list[Line]", [items[index] for index in indexes])
                merged_items[max(indexes, key=lambda index: len(items[index].text))] = merge_lines(fragments)
    return list(filter(None, merged_items))


def _is_same_line(left: LayoutItem, right: LayoutItem) -> bool:
    gap_em = (right.x0 - left.x1) / get_font_size(left)
    if isinstance(left, DetectedTable) or isinstance(right, DetectedTable) or gap_em < -_MAX_FRAGMENT_GAP_EM:
        return False
    if min(left.x1 - left.x0, right.x1 - right.x0) > MIN_COLUMN_WIDTH_EM * get_font_size(left):
        return gap_em < CELL_GAP_EM
    return gap_em < _MAX_FRAGMENT_GAP_EM or is_list_marker(left.text) or bool(PAGE_NUMBER.fullmatch(right.text))
