"""Split blocks into the largest segments that each fit in a chunk: blocks, then sentences or rows, then words."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from refinedoc_loaders.model.blocks import Block, get_block_separator, get_fragment_affixes
from refinedoc_loaders.text.markdown import format_table_row, format_table_rows
from refinedoc_loaders.text.patterns import (
    CLOSING_PUNCTUATION,
    FIGURE_LABEL,
    FULL_STOPS,
    SPACED_TERMINATORS,
    UNSPACED_TERMINATORS,
)

SizePredicate = Callable[[str], bool]  # returns True if a text fits in one chunk
# At the start of a chunk, these would turn prose into a Markdown heading, list, block quote, table or fence.
_NOT_BEFORE_MARKUP = r"(?![#>|]|[-+*]\s|```|~~~|\d{1,9}[.)]\s)"
_CLOSING = re.escape(CLOSING_PUNCTUATION)
SENTENCE_SEPARATOR = re.compile(
    rf"(?:(?<=[{SPACED_TERMINATORS}])(?<!\b[A-Z]\.)|(?<=[{SPACED_TERMINATORS}][{_CLOSING}]))"
    rf"\s++(?![a-z]){_NOT_BEFORE_MARKUP}"
    rf"|(?<=[{UNSPACED_TERMINATORS}])(?![{_CLOSING}{UNSPACED_TERMINATORS}])\s*+|\n++"
)
WORD_SEPARATOR = re.compile(rf"(?<!\s)\s++{_NOT_BEFORE_MARKUP}")
_PROSE_SEPARATORS = (SENTENCE_SEPARATOR, WORD_SEPARATOR)
_LINE_SEPARATORS = (re.compile(r"\n+"), WORD_SEPARATOR)
# In a table that a code block draws with pipes: a first cell and the empty cells after it.
_ASCII_ART_LABEL = re.compile(r"^\|[^|\n]+\|(?: +\|)+", re.MULTILINE)
# A table's title and unit ("in millions") are often a few short paragraphs above it.
_MAX_TITLE_BLOCK_COUNT = 3
_MAX_TITLE_LENGTH = 200


class TextSegment(NamedTuple):
    """A range of the blocks' joined text."""

    start: int
    end: int
    is_prose: bool
    prefix: str = ""  # added to a chunk that starts here: a table's caption and header rows, or a code fence
    suffix: str = ""  # added to a chunk that ends here
    keep_with_next: bool = False  # a heading, title or row label, which should not end a chunk


def compute_block_offsets(blocks: Sequence[Block]) -> list[int]:
    """Return the offset of each block in the joined text."""
    starts = [0]
    for block, next_block in pairwise(blocks):
        starts.append(starts[-1] + len(block.text) + len(get_block_separator(block, next_block)))
    return starts


def split_blocks(blocks: Sequence[Block], text: str, fits: SizePredicate) -> list[TextSegment]:
    """Split `text`, the joined `blocks`, into segments that each satisfy `fits`."""
    starts = compute_block_offsets(blocks)
    segments: list[TextSegment] = []
    for index, (block, start) in enumerate(zip(blocks, starts, strict=True)):
        segment = TextSegment(start, start + len(block.text), block.kind not in ("table", "code"))
        introduction_index = _find_introduction_start(blocks, index)
        # An introduction longer than half a chunk is treated as ordinary text.
        while introduction_index < index and not fits(2 * text[starts[introduction_index] : start]):
            introduction_index += 1
        introduction = text[starts[introduction_index] : start]
        for negative_index in range(introduction_index - index, 0):
            segments[negative_index] = segments[negative_index]._replace(keep_with_next=True)
        if fits(introduction + block.text):
            segments.append(segment)
        elif segment.is_prose:
            segments += _split_segment(segment, text, fits, _PROSE_SEPARATORS)
        else:
            caption = introduction or _get_caption_below(blocks, index)
            segments += _split_table_or_code(segment, block, caption, text, fits)
    return segments


def _find_introduction_start(blocks: Sequence[Block], index: int) -> int:
    """Return the index of the first heading, caption or title directly above `blocks[index]`, or else `index`."""
    is_table = blocks[index].kind == "table"
    start = index
    while start and index - start < _MAX_TITLE_BLOCK_COUNT:
        block = blocks[start - 1]
        if not (block.kind == "heading" or (is_table and (_is_table_title(block) or _is_table_caption(block)))):
            break
        start -= 1
    return start


def _is_table_title(block: Block) -> bool:
    return block.kind == "paragraph" and len(block.text) <= _MAX_TITLE_LENGTH and not block.text.endswith(FULL_STOPS)


def _is_table_caption(block: Block) -> bool:
    return block.kind == "caption" and not FIGURE_LABEL.match(block.text)


def _get_caption_below(blocks: Sequence[Block], index: int) -> str:
    """Return the caption that follows `blocks[index]`, unless it introduces another table."""
    next_blocks = blocks[index + 1 : index + 3]
    has_caption = next_blocks and _is_table_caption(next_blocks[0]) and next_blocks[-1].kind != "table"
    return f"{next_blocks[0].text}\n\n" if has_caption else ""


def _split_table_or_code(
    segment: TextSegment, block: Block, caption: str, text: str, fits: SizePredicate
) -> list[TextSegment]:
    """Split `block` into segments that repeat its header rows or fence, unless those leave no space for content."""
    if block.table:
        rows = block.table.rows
        row_texts = format_table_rows(rows)
        header, suffix = "\n".join(row_texts[: block.table.header_row_count]) + "\n", ""
        label_ranges = set(_find_label_ranges(rows, row_texts, segment.start))
    else:
        header, suffix = get_fragment_affixes(block)
        label_ranges = {match.span() for match in _ASCII_ART_LABEL.finditer(text, segment.start, segment.end)}
    start, end = segment.start + len(header), segment.end - len(suffix)
    first_line = text[start:end].partition("\n")[0]
    for prefix in (caption + header, header) if block.kind == "table" else (header,):
        if start < end and (fits(2 * (prefix + suffix)) or fits(prefix + first_line + suffix)):
            parts = [
                part._replace(keep_with_next=True) if (part.start, part.end) in label_ranges else part
                for part in _split_segment(TextSegment(start, end, False, prefix, suffix), text, fits, _LINE_SEPARATORS)
            ]
            parts[0] = parts[0]._replace(start=segment.start, prefix=prefix.removesuffix(header))
            parts[-1] = parts[-1]._replace(end=segment.end, suffix="")
            return parts
    return list(_split_segment(segment, text, fits, _LINE_SEPARATORS))


def _find_label_ranges(rows: list[list[str]], row_texts: list[str], start: int) -> Iterator[tuple[int, int]]:
    """Yield the text range of each first cell with the empty cells after it, for a table at offset `start`.

    A segment with exactly that range has a label but no values, such as the row "Current assets:".
    """
    for row, row_text in zip(rows, row_texts, strict=True):
        cell_count = 1
        while cell_count < len(row) and not row[cell_count].strip(" "):
            cell_count += 1
        if cell_count > 1 and "|" not in row[0]:  # a pipe separates values within the cell
            yield start, start + len(format_table_row(row[:cell_count]))
        start += len(row_text) + 1


def _split_segment(
    segment: TextSegment, text: str, fits: SizePredicate, separators: Sequence[re.Pattern[str]]
) -> Iterator[TextSegment]:
    """Split at `separators[0]`, then split each oversized part at the remaining separators, and finally in half."""
    ranges = (
        _split_range(separators[0], text, segment.start, segment.end)
        if separators
        else _halve_range(text, segment.start, segment.end)
    )
    for start, end in ranges:
        part = TextSegment(start, end, *segment[2:])
        if fits(part.prefix + text[start:end] + part.suffix):
            yield part
        elif end - start > 1:
            yield from _split_segment(part, text, fits, separators[1:])
        elif fits(text[start]):
            yield TextSegment(start, end, segment.is_prose)
        else:
            raise ValueError(f"chunk_size is too small to hold the single character {text[start]!r}")


def _split_range(separator: re.Pattern[str], text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    for match in separator.finditer(text, start, end):
        if match.start() > start:
            yield start, match.start()
        start = match.end()
    if start < end:
        yield start, end


def _halve_range(text: str, start: int, end: int) -> list[tuple[int, int]]:
    middle = (start + end) // 2
    if middle - 1 > start and unicodedata.category(text[middle]).startswith("M"):
        middle -= 1  # a combining mark stays with its base character
    return [(start, middle), (middle, end)]
