"""Blocks of output text, with the source position of each line."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from refinedoc_loaders.model.layout import BlockKind
from refinedoc_loaders.model.tables import TableContent
from refinedoc_loaders.text.markdown import find_block_escapes, format_table_rows, insert_backslashes


class SourceSpan(NamedTuple):
    """A printed line or table row, from offset `start` in its block's text to the next span. The box is in points."""

    start: int
    page: int
    x0: int
    top: int
    x1: int
    bottom: int


class Block(NamedTuple):
    """A heading, paragraph, list item, table or other block, as Markdown. It may span several pages."""

    kind: BlockKind
    text: str
    spans: tuple[SourceSpan, ...]  # at least one, and the first starts at 0
    table: TableContent | None = None  # for kind "table": the cells that `text` renders


def get_block_separator(previous_block: Block, next_block: Block) -> str:
    """Return the whitespace between two blocks. List items have no blank line between them."""
    return "\n" if previous_block.kind == next_block.kind == "list_item" else "\n\n"


def join_blocks(blocks: Sequence[Block]) -> str:
    parts: list[str] = []
    for index, block in enumerate(blocks):
        if index:
            parts.append(get_block_separator(blocks[index - 1], block))
        parts.append(block.text)
    return "".join(parts)


def split_by_page(block: Block) -> list[Block]:
    """Split `block` into one self-contained fragment per page: a table repeats its first row, and code its fence."""
    spans = block.spans
    if spans[0].page == spans[-1].page:
        return [block]
    prefix, suffix = get_fragment_affixes(block)
    rows = block.table.rows if block.table else []  # one per span
    page_starts = [index for index, span in enumerate(spans) if not index or span.page != spans[index - 1].page]
    fragments = []
    for first, stop in pairwise([*page_starts, len(spans)]):
        start = spans[first].start
        body = block.text[start : spans[stop].start].rstrip() + suffix if stop < len(spans) else block.text[start:]
        text = body if not first else prefix + body if prefix else insert_backslashes(body, find_block_escapes(body))
        shift = len(text) - len(body) - start
        shifted_spans = [span._replace(start=span.start + shift) for span in spans[first + 1 : stop]]
        table = TableContent.from_rows([rows[0], *rows[max(first, 1) : stop]]) if rows else None
        fragments.append(Block(block.kind, text, (spans[first]._replace(start=0), *shifted_spans), table))
    return fragments


def group_by_page(blocks: Iterable[Block]) -> defaultdict[int, list[Block]]:
    """Return the page fragments of `blocks`, keyed by page number."""
    fragments_by_page: defaultdict[int, list[Block]] = defaultdict(list)
    for block in blocks:
        for fragment in split_by_page(block):
            fragments_by_page[fragment.spans[0].page].append(fragment)
    return fragments_by_page


def get_fragment_affixes(block: Block) -> tuple[str, str]:
    """Return the prefix and the suffix that make a fragment of `block` valid Markdown by itself."""
    if block.table:
        return format_table_rows(block.table.rows[:1])[0] + "\n", ""
    if block.kind == "code":
        fence = block.text.partition("\n")[0]
        return fence + "\n", "\n" + fence
    return "", ""
