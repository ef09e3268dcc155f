"""Pack text segments into chunks."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from refinedoc_loaders.model.blocks import Block
from refinedoc_loaders.records.options import RecordOptions
from refinedoc_loaders.records.splitting import (
    SENTENCE_SEPARATOR,
    WORD_SEPARATOR,
    SizePredicate,
    TextSegment,
    split_blocks,
)


class Chunk(NamedTuple):
    text: str
    start: int  # offset in the blocks' joined text, excluding a repeated caption or header row
    end: int


def split_into_chunks(
    blocks: Sequence[Block], text: str, fits: SizePredicate, options: RecordOptions
) -> Iterator[Chunk]:
    """Split `text`, the joined `blocks`, into chunks that each satisfy `fits`."""
    segments = split_blocks(blocks, text, fits)
    first = 0
    start = segments[0].start

    def build_chunk(last: int) -> Chunk:
        end = segments[last].end
        return Chunk(segments[first].prefix + text[start:end] + segments[last].suffix, start, end)

    while first < len(segments):
        last = _find_last_accepted(first, len(segments), lambda index: fits(build_chunk(index).text))
        adjusted_last = _adjust_chunk_end(segments, first, last)
        last = adjusted_last if adjusted_last < last and fits(build_chunk(adjusted_last).text) else last
        yield build_chunk(last)
        if last + 1 < len(segments):
            overlap_start = (
                _find_overlap_start(segments[first : last + 2], text, fits, options) if options.chunk_overlap else None
            )
            start = overlap_start or segments[last + 1].start
        first = last + 1


def _find_last_accepted(first: int, stop: int, is_accepted: Callable[[int], bool]) -> int:
    """Return the last accepted index from `first`. The search is exponential, so no much longer text is measured."""
    step = 1
    while first + step < stop and is_accepted(first + step):
        first += step
        step *= 2
    return first + bisect_left(
        range(first + 1, min(first + step, stop)), True, key=lambda index: not is_accepted(index)
    )


def _adjust_chunk_end(segments: Sequence[TextSegment], first: int, last: int) -> int:
    """Decrease `last` to balance the final two chunks, and to avoid ending a chunk with a heading."""
    start, end = segments[first].start, segments[-1].end
    if last == len(segments) - 1:
        return last
    while last > first and segments[last - 1].end - start >= end - segments[last].start:
        last -= 1
    return next((index for index in range(last, first - 1, -1) if not segments[index].keep_with_next), last)


def _find_overlap_start(
    segments: Sequence[TextSegment], text: str, fits: SizePredicate, options: RecordOptions
) -> int | None:
    """Return the offset of the sentence, or else the word, that starts the overlap before `segments[-1]`."""
    *previous_segments, next_segment = segments
    if next_segment.prefix:
        return None
    prose_start = end = previous_segments[-1].end
    for segment in reversed(previous_segments):
        if not segment.is_prose:
            break
        prose_start = segment.start

    def is_valid_start(start: int) -> bool:
        is_within_overlap = options.length_function(text[start:end]) <= options.chunk_overlap
        return is_within_overlap and fits(text[start : next_segment.end] + next_segment.suffix)

    for separator in (SENTENCE_SEPARATOR, WORD_SEPARATOR):
        starts = [match.end() for match in separator.finditer(text, prose_start, end) if match.end() < end]
        if (index := bisect_left(starts, True, key=is_valid_start)) < len(starts):
            return starts[index]
    return None
