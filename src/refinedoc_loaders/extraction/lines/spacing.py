"""Remove the spurious spaces that a backend reports within words, and insert those that it misses."""

import re
from collections.abc import Iterable
from itertools import groupby, pairwise

from refinedoc_loaders.extraction.lines.segmentation import LineSegmentation
from refinedoc_loaders.extraction.lines.word_table import WordTable
from refinedoc_loaders.model.lines import CELL_GAP_EM
from refinedoc_loaders.model.style import Style
from refinedoc_loaders.text.scripts import UNSPACED_CHARACTERS

# A space that an author typed between Chinese or Japanese phrases is at least this wide.
_MIN_CJK_SPACE_EM = 0.2
# In letter-spaced text a word space is this much wider than the space between letters.
_MIN_WORD_SPACE_EXCESS_EM = 0.12
# Fewer consecutive single letters are initials, variables or one-letter words.
_MIN_SPACED_LETTER_COUNT = 4
# Kerning and tracking stay under this.
_MIN_HIDDEN_SPACE_EM = 0.18
# Words with a missing space are among a page's longest, so a sample of this size detects them.
_SAMPLE_WORD_COUNT = 10
_SINGLE_LETTERS = re.compile(" [A-Za-z\xc0-\u052f] [A-Za-z\xc0-\u052f] ")


def remove_cjk_spaces(words: WordTable, segmentation: LineSegmentation) -> None:
    texts, gaps = words.texts, words.gaps
    is_unspaced = re.compile(f"[{UNSPACED_CHARACTERS}…“”]").match
    for (start, end), text_state in zip(segmentation.ranges, segmentation.text_states, strict=True):
        for word in range(start + 1, end):
            are_single_glyphs = len(texts[word]) == len(texts[word - 1]) == 1
            is_narrow = gaps[word] < (CELL_GAP_EM if are_single_glyphs else _MIN_CJK_SPACE_EM) * text_state.style.size
            if is_narrow and is_unspaced(texts[word]) and is_unspaced(texts[word - 1][-1]):
                words.no_space_before.add(word)


def remove_letter_spacing(words: WordTable, segmentation: LineSegmentation) -> None:
    """Convert "C H A P T E R  O N E" to "CHAPTER ONE"."""
    for line in set(
        map(
            segmentation.find_line,
            words.find_words(match.start() + 1 for match in _SINGLE_LETTERS.finditer(words.text)),
        )
    ):
        for is_spaced, group in groupby(
            range(*segmentation.ranges[line]), lambda word: _is_letter_or_pair(words.texts[word])
        ):
            if is_spaced and len(run := list(group)) >= _MIN_SPACED_LETTER_COUNT:
                _merge_spaced_letters(words, run, segmentation.text_states[line].style)


def _is_letter_or_pair(text: str) -> bool:
    return len(text) == 1 or (len(text) <= 3 and text.upper() == text)  # kerning closes some gaps


def _merge_spaced_letters(words: WordTable, run: list[int], style: Style) -> None:
    texts, gaps = words.texts, words.gaps
    letters = [texts[word] for word in run if len(texts[word]) == 1 and texts[word].isalpha()]
    tracking = sorted(gaps[word] for word in run[1:])[(len(run) - 2) // 2]
    if len(letters) < max(_MIN_SPACED_LETTER_COUNT, len(run) / 2) or tracking > CELL_GAP_EM * style.size:
        return
    if letters == sorted(letters) or len(set(letters)) < 3:  # an alphabet, or a row of answers
        return
    joined_words = {
        word
        for word in run[1:]
        if gaps[word] < tracking + _MIN_WORD_SPACE_EXCESS_EM * style.size
        and texts[word][0].isdigit() == texts[word - 1][-1].isdigit()
    }
    joined_text = "".join(texts[word] if word in joined_words else f" {texts[word]}" for word in run)
    is_formula = any(operator in joined_text for operator in "=+−<>(|") or (joined_text.islower() and style.italic)
    if not is_formula and all(
        word[1:].islower() or word.upper() == word or len(word) == 1 for word in joined_text.split()
    ):
        words.no_space_before |= joined_words
        for word in run[1:]:
            gaps[word] -= tracking


def insert_hidden_spaces(words: WordTable, segmentation: LineSegmentation) -> None:
    """Convert "Formany" to "For many" if the glyphs have a gap there."""
    style, texts = segmentation.body_state.style, words.texts
    if style.monospaced or style.recognised:
        return
    longest_words = sorted(range(len(texts)), key=list(map(len, texts)).__getitem__)[-_SAMPLE_WORD_COUNT:]
    if _find_hidden_spaces(words, segmentation, longest_words):
        for word, offsets in _find_hidden_spaces(words, segmentation, range(len(texts))).items():
            texts[word] = " ".join(texts[word][start:end] for start, end in pairwise([0, *offsets, None]))


def _find_hidden_spaces(
    words: WordTable, segmentation: LineSegmentation, word_indexes: Iterable[int]
) -> dict[int, list[int]]:
    """Return the offsets of gaps as wide as a space, for each of `word_indexes` that has any."""
    texts, first_char_indexes = words.texts, words.first_char_indexes
    char_indexes = [
        index for word in word_indexes for index in range(first_char_indexes[word], words.last_char_indexes[word])
    ]
    starts, ends, _ = words.measure_ranges([index + 1 for index in char_indexes], char_indexes, words.rotation)
    min_gap = _MIN_HIDDEN_SPACE_EM * segmentation.body_state.style.size
    wide_gap_indexes = [
        index for index, start, end in zip(char_indexes, starts, ends, strict=True) if start - end > min_gap
    ]
    offsets_by_word: dict[int, list[int]] = {}
    for word, index in zip(words.find_words(wide_gap_indexes), wide_gap_indexes, strict=True):
        if texts[word].isascii() and segmentation.text_states[segmentation.find_line(word)].angle == words.rotation:
            offsets_by_word.setdefault(word, []).append(index + 1 - first_char_indexes[word])
    return {
        word: offsets for word, offsets in offsets_by_word.items() if 2 * len(offsets) <= len(texts[word])
    }  # more gaps are letter spacing
