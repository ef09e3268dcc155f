"""Detect the footnotes at the bottom of a column."""

from collections.abc import Sequence

from refinedoc_loaders.layout.items import LayoutItem
from refinedoc_loaders.model.layout import LayoutBlock
from refinedoc_loaders.model.style import Style, is_larger
from refinedoc_loaders.text.patterns import FOOTNOTE_MARK, SUPERSCRIPTS

# Footnotes end below this ratio of the page height.
_MIN_BOTTOM_RATIO = 0.7
# This many lines, each longer than this, are body text and not a heading or a label.
_MIN_BODY_LINE_COUNT, _MIN_BODY_LINE_LENGTH = 3, 35


def mark_footnotes(
    column_blocks: list[LayoutBlock], page_items: Sequence[LayoutItem], body_style: Style, page_height: float
) -> list[LayoutBlock]:
    """Return `column_blocks`, with its trailing small-font blocks as footnotes from the first that has a mark."""
    if not column_blocks or column_blocks[-1].lines[-1].bottom < _MIN_BOTTOM_RATIO * page_height:
        return column_blocks
    footnote_style = column_blocks[-1].lines[0].style
    start = len(column_blocks)
    while start and _may_be_footnote(column_blocks[start - 1], footnote_style):
        start -= 1
    first_footnote = next((i for i in range(start, len(column_blocks)) if _has_footnote_mark(column_blocks[i])), None)
    if first_footnote is None:
        return column_blocks
    if is_larger(body_style, footnote_style) or _has_larger_text(page_items, footnote_style):
        if (
            0 < start < first_footnote
            and _get_gap_above(column_blocks, start)
            > _get_gap_above(column_blocks, first_footnote) + footnote_style.size / 2
        ):
            first_footnote = start  # the continuation of a footnote from the previous page
    elif column_blocks[first_footnote].lines[0].text[0] not in SUPERSCRIPTS:
        return column_blocks
    return column_blocks[:first_footnote] + [
        block._replace(kind="footnote") for block in column_blocks[first_footnote:]
    ]


def _has_larger_text(page_items: Sequence[LayoutItem], footnote_style: Style) -> bool:
    """Return True if the page has larger body text. Footnotes that fill most of a page are its dominant style."""
    larger_items = [
        item for item in page_items if item.style.size > footnote_style.size and len(item.text) > _MIN_BODY_LINE_LENGTH
    ]
    return (
        sum(is_larger(item.style, footnote_style) and not item.style.bold for item in larger_items)
        >= _MIN_BODY_LINE_COUNT
    )


def _get_gap_above(column_blocks: list[LayoutBlock], index: int) -> float:
    return column_blocks[index].lines[0].top - column_blocks[index - 1].lines[-1].bottom


def _may_be_footnote(block: LayoutBlock, footnote_style: Style) -> bool:
    style = block.lines[0].style
    return block.kind in ("paragraph", "list_item") and not style.bold and not is_larger(style, footnote_style)


def _has_footnote_mark(block: LayoutBlock) -> bool:
    text = block.lines[0].text
    return bool(FOOTNOTE_MARK.match(text)) and any(map(str.isalpha, text))
