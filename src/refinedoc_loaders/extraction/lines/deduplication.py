"""Repair text that is drawn out of order or overprinted."""

from itertools import pairwise

from refinedoc_loaders.extraction.lines.segmentation import MAX_BACKTRACK_EM, LineSegmentation
from refinedoc_loaders.extraction.lines.word_table import WordRange, WordTable
from refinedoc_loaders.model.lines import Line

# The maximum offset of an overprint that simulates bold or a shadow.
_MAX_OVERPRINT_OFFSET_EM = 0.2


def sort_backtracking_words(words: WordTable, segmentation: LineSegmentation) -> None:
    """Sort the words of each line whose drawing position moves backwards."""
    gaps = words.gaps
    if min(gaps) < -MAX_BACKTRACK_EM * segmentation.min_font_size:
        for line, ((start, end), text_state) in enumerate(
            zip(segmentation.ranges, segmentation.text_states, strict=True)
        ):
            if min(gaps[start:end]) < -MAX_BACKTRACK_EM * text_state.style.size:
                segmentation.ranges[line] = _sort_words(
                    words, range(start, end), _MAX_OVERPRINT_OFFSET_EM * text_state.style.size
                )


def _sort_words(words: WordTable, word_indexes: range, tolerance: float) -> WordRange:
    texts, starts, ends = words.texts, words.starts, words.ends
    order = sorted(word_indexes, key=starts.__getitem__)
    order[1:] = [
        word
        for previous, word in pairwise(order)
        if texts[previous] != texts[word] or starts[word] - starts[previous] > tolerance
    ]
    if any(starts[word] < ends[previous] - tolerance for previous, word in pairwise(order)):
        order.sort()  # different texts overlap, and sorting would interleave their words
    for previous, word in zip([-1, *order], order, strict=False):
        if word in words.no_space_before and previous == word - 1:
            words.no_space_before.add(len(texts))
        gap = starts[word] - ends[previous] if previous >= 0 else 0.0
        words.append_word(
            texts[word], words.style_char_indexes[word], starts[word], ends[word], words.baselines[word], gap
        )
    return len(texts) - len(order), len(texts)


def deduplicate_lines(lines: list[Line]) -> list[Line]:
    """Keep one copy of each overprinted line. A small nonzero offset marks it as bold."""
    if len({line.text for line in lines}) == len(lines):
        return lines
    unique_lines: list[Line] = []
    last_index_by_text: dict[str, int] = {}
    for line in lines:
        if line.text in last_index_by_text:
            duplicate = unique_lines[last_index_by_text[line.text]]
            offset = max(abs(duplicate.x0 - line.x0), abs(duplicate.top - line.top))
            if offset < _MAX_OVERPRINT_OFFSET_EM * line.style.size:
                bold = line.style.bold or (offset > 0 and duplicate.style == line.style)
                unique_lines[last_index_by_text[line.text]] = line._replace(style=line.style._replace(bold=bold))
                continue
        last_index_by_text[line.text] = len(unique_lines)
        unique_lines.append(line)
    return unique_lines
