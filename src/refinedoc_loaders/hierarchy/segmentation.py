"""Split the document's blocks at its headings."""

from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from refinedoc_loaders.hierarchy.candidates import Candidate
from refinedoc_loaders.hierarchy.line_index import LineIndex
from refinedoc_loaders.model.layout import Heading, LayoutBlock, SectionContent


class AcceptedHeading(NamedTuple):
    candidate: Candidate
    level: int
    evidence: tuple[str, ...]


def split_at_headings(index: LineIndex, headings: Sequence[AcceptedHeading]) -> list[SectionContent]:
    """Return one section for each heading, or for each page if there are no `headings`."""
    if not headings:
        return [SectionContent(None, list(blocks)) for _, blocks in groupby(index.blocks, attrgetter("page"))]
    preamble = _slice_blocks(index, 0, headings[0].candidate.start)
    sections = [SectionContent(None, preamble)] if preamble else []
    ends = [*(heading.candidate.start for heading in headings[1:]), len(index.lines)]
    for (candidate, level, evidence), end in zip(headings, ends, strict=True):
        lines, offset = index.lines[candidate.start : candidate.end], candidate.title_end_offset
        blocks = _slice_blocks(index, candidate.end - bool(offset), end)
        if offset:
            line = lines[-1]._replace(cells=(), runs=())
            x = line.x0 + (line.x1 - line.x0) * offset / len(line.text)
            lines[-1] = line._replace(text=line.text[:offset].strip(), x1=x)
            remainder = line._replace(text=line.text[offset:].strip(), x0=x)
            blocks[0] = blocks[0]._replace(kind="paragraph", lines=[remainder, *blocks[0].lines[1:]])
        block = index.get_block(candidate.start)._replace(kind="heading", lines=lines)
        heading = Heading(candidate.title, level, candidate.page, candidate.style, evidence, block)
        sections.append(SectionContent(heading, blocks))
    return sections


def _slice_blocks(index: LineIndex, start: int, end: int) -> list[LayoutBlock]:
    """Return the blocks that hold the lines from `start` to `end`, trimmed to those lines."""
    if start >= end:
        return []
    first, last = index.block_index_by_line[start], index.block_index_by_line[end - 1]
    blocks = list(index.blocks[first : last + 1])
    if end < index.block_starts[last + 1]:
        blocks[-1] = blocks[-1]._replace(lines=blocks[-1].lines[: end - index.block_starts[last]])
    if start > index.block_starts[first]:
        kind = "paragraph" if blocks[0].kind == "list_item" else blocks[0].kind
        blocks[0] = blocks[0]._replace(kind=kind, lines=blocks[0].lines[start - index.block_starts[first] :])
    return blocks
