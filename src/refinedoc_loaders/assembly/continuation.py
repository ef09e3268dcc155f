"""Group the layout blocks that a column break or a page break has split."""

from collections.abc import Sequence
from itertools import islice

from refinedoc_loaders.model.layout import LayoutBlock
from refinedoc_loaders.model.lines import MIN_INDENT_EM, get_font_size, is_short_line, mirror_line
from refinedoc_loaders.model.style import is_larger, is_same_size
from refinedoc_loaders.text.patterns import (
    FOOTNOTE_MARK,
    SECTION_LABEL,
    UNSPACED,
    ends_sentence,
    has_dot_leader,
)
from refinedoc_loaders.text.scripts import is_right_to_left

# A sentence resumes after at most this many footnotes, captions, tables and labels.
_MAX_INTERRUPTING_BLOCK_COUNT = 60
# A shorter line did not wrap, however narrow its column.
_MIN_WRAPPED_LINE_LENGTH = 15
# Full-page figures and blank pages may interrupt a sentence. A greater distance means that pages were not selected.
_MAX_PAGE_DISTANCE = 3
_TEXT_KINDS = ("paragraph", "list_item")


def group_continued_blocks(blocks: Sequence[LayoutBlock]) -> list[list[LayoutBlock]]:
    """Return the `blocks` that form each output block. An interrupting block follows the group that it interrupts."""
    groups: list[list[LayoutBlock]] = []
    for block in blocks:
        group = _find_continued_group(groups, block)
        if group:
            group.append(block)
        else:
            groups.append([block])
    return groups


def _find_continued_group(groups: list[list[LayoutBlock]], block: LayoutBlock) -> list[LayoutBlock] | None:
    """Return the group that `block` continues, if any."""
    kind, first_line = block.kind, block.lines[0]
    if kind in ("list_item", "caption") or (kind == "footnote" and FOOTNOTE_MARK.match(first_line.text)):
        return None
    if kind == "paragraph" and groups and groups[-1][0].kind in _TEXT_KINDS:
        previous_block = groups[-1][-1]
        if (
            previous_block.angle == block.angle
            and previous_block.lines[-1].style == first_line.style
            and _is_below_in_same_column(previous_block, block)
        ):
            return None  # fast path for the common case
    for skipped_count, group in enumerate(islice(reversed(groups), _MAX_INTERRUPTING_BLOCK_COUNT)):
        previous_block, group_kind = group[-1], group[0].kind
        if kind == "footnote":
            if group_kind == kind:
                return (
                    group
                    if previous_block.page + 1 == block.page and not ends_sentence(previous_block.lines[-1].text)
                    else None
                )
        elif group_kind == "footnote" or previous_block.angle != block.angle:
            continue
        elif kind == "table":
            return group if group_kind == kind and _is_table_continuation(group[0], previous_block, block) else None
        elif kind == "code":
            return group if group_kind == kind and previous_block.page + 1 == block.page else None
        elif group_kind in _TEXT_KINDS and _has_similar_style(previous_block, block):
            skipped_kinds = {other[0].kind for other in groups[len(groups) - skipped_count :]}
            # Layout has already separated adjacent blocks of one column. Only a float can interrupt a sentence there.
            is_separated = _is_below_in_same_column(previous_block, block) and skipped_kinds.isdisjoint(
                ("table", "caption")
            )
            introduces_table = (
                "table" in skipped_kinds
                and previous_block.lines[-1].text.endswith(",")
                and not first_line.text[0].islower()
            )
            return (
                group
                if not (is_separated or introduces_table) and _is_text_continuation(previous_block, block)
                else None
            )
        elif group_kind == "code" or (
            group_kind in _TEXT_KINDS and is_larger(previous_block.lines[-1].style, first_line.style)
        ):
            return None  # only smaller text can interrupt a sentence
    return None


def _is_below_in_same_column(previous_block: LayoutBlock, block: LayoutBlock) -> bool:
    is_same_column = (
        previous_block.page == block.page and previous_block.left == block.left and previous_block.right == block.right
    )
    return is_same_column and block.lines[0].top >= previous_block.lines[-1].top


def _has_similar_style(previous_block: LayoutBlock, block: LayoutBlock) -> bool:
    previous_style, current_style = previous_block.lines[-1].style, block.lines[0].style
    return previous_style == current_style or (
        is_same_size(previous_style, current_style) and previous_style.bold == current_style.bold
    )


def _is_text_continuation(previous_block: LayoutBlock, block: LayoutBlock) -> bool:
    previous_line, line = previous_block.lines[-1], block.lines[0]
    if (
        not 0 <= block.page - previous_block.page <= _MAX_PAGE_DISTANCE
        or ends_sentence(previous_line.text)
        or has_dot_leader(previous_line.text)
    ):
        return False
    if (
        len(previous_line.text) < _MIN_WRAPPED_LINE_LENGTH
        and previous_line.text[-1] != "-"
        and not UNSPACED.match(previous_line.text[-1])
    ):
        return False
    is_multiline, column_width = len(previous_block.lines) > 1, previous_block.right - previous_block.left
    if line.text[0].islower():
        return is_multiline or previous_line.x1 - previous_block.left >= column_width / 2
    if (
        _is_below_in_same_column(previous_block, block)
        or not column_width
        or previous_line.cells
        or not (is_multiline or len(block.lines) > 1)
    ):
        return False
    if is_right_to_left(previous_line.text):
        return not is_short_line(mirror_line(previous_line), line, -previous_block.left)
    is_indented = len(block.lines) > 1 and line.x0 - block.lines[1].x0 > MIN_INDENT_EM * get_font_size(line)
    return not (
        is_indented or SECTION_LABEL.match(line.text) or is_short_line(previous_line, line, previous_block.right)
    )


def _is_table_continuation(first_block: LayoutBlock, previous_block: LayoutBlock, block: LayoutBlock) -> bool:
    """Return True if `block` continues a table from the previous page or column, with the same header or columns."""
    header_row, row = first_block.lines[0], block.lines[0]
    is_after_break = previous_block.page + 1 == block.page or (
        previous_block.page == block.page and previous_block.right < block.left
    )
    if not is_after_break or len(header_row.cells) != len(row.cells):
        return False
    if header_row.text == row.text:
        return True
    is_new_header = row.style != previous_block.lines[-1].style and row.style == header_row.style
    cell_pairs = zip(previous_block.lines[-1].cells, row.cells, strict=True)
    shift = block.left - previous_block.left if previous_block.page == block.page else 0
    return not is_new_header and all(
        above.x0 + shift <= below.x1 and below.x0 <= above.x1 + shift for above, below in cell_pairs
    )
