"""Convert superscript and subscript digits to their Unicode forms, so that 10² does not become 102."""

import re
from itertools import compress, groupby
from operator import ne

from refinedoc_loaders.extraction.lines.segmentation import MIN_BASELINE_SHIFT_EM, LineSegmentation
from refinedoc_loaders.extraction.lines.word_table import WordTable

_LAST_DIGIT = re.compile(r"[0-9](?![0-9]|,[0-9]{3})")
_DIGIT = re.compile("[0-9]")
_DIGIT_TRANSLATIONS = {
    1: str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹"),
    -1: str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"),
    0: {},
}
_SIGN_TRANSLATIONS = {1: str.maketrans("+-−–=()", "⁺⁻⁻⁻⁼⁽⁾"), -1: str.maketrans("+-−–=()", "₊₋₋₋₌₍₎"), 0: {}}
# The font size and rise of a superscript or subscript, relative to the font size of its base text.
_MAX_SCRIPT_SIZE_RATIO = 0.9
_RISE_RANGE_EM = (0.15, 0.75)
# A superscript directly follows its base text. A footnote marker may precede its text by a tab's width.
_MAX_GAP_BEFORE_EM, _MAX_GAP_AFTER_EM = 0.5, 2.0
# A citation list has a few words; anything longer is small text.
_MAX_SCRIPT_WORD_COUNT = 6
_PLAIN_WORD = re.compile(r"\S{1,200}")


def convert_superscripts(words: WordTable, segmentation: LineSegmentation) -> None:
    """Convert words that are next to a baseline change, or that have a digit off their baseline."""
    digit_indexes = list(map(re.Match.start, _LAST_DIGIT.finditer(words.text)))
    digit_words = words.find_words(digit_indexes)
    baselines = words.get_baselines(words.text_page.get_origins(digit_indexes), words.rotation)
    candidates = set(compress(digit_words, map(ne, baselines, map(words.baselines.__getitem__, digit_words))))
    if segmentation.shifted_words:
        candidates.update(
            {word + step for word in segmentation.shifted_words for step in range(-2, 3)}.intersection(digit_words)
        )
    changes = []
    for word in candidates:
        line = segmentation.find_line(word)
        text_state = segmentation.text_states[line]
        if (
            text_state.angle == words.rotation
            and not text_state.style.recognised
            and _PLAIN_WORD.fullmatch(words.texts[word])
        ):
            changes.append((word, *_convert_word(words, word, *segmentation.ranges[line])))
    for word, text, style_char_index, baseline in changes:
        words.texts[word], words.style_char_indexes[word], words.baselines[word] = text, style_char_index, baseline
    for line in {segmentation.find_line(word) for word, *_ in changes}:
        (segmentation.text_states[line],) = words.text_page.get_text_states(
            [words.style_char_indexes[segmentation.starts[line]]]
        )


def _convert_word(words: WordTable, word: int, start: int, end: int) -> tuple[str, int, float]:
    """Return the converted text of `word`, and the style character index and baseline of its base text."""
    text, text_page = words.texts[word], words.text_page
    indexes = range(words.first_char_indexes[word], words.first_char_indexes[word] + len(text))
    sizes = [text_state.style.size for text_state in text_page.get_text_states(indexes)]
    baselines = words.get_baselines(text_page.get_origins(indexes), words.rotation)
    em = max(sizes)
    style_char_index, baseline = indexes[sizes.index(em)], baselines[sizes.index(em)]
    if max(baselines) - min(baselines) < MIN_BASELINE_SHIFT_EM * em and (
        base_text := _find_base_text(words, word, start, end, em)
    ):
        style_char_index, baseline, em = base_text
    directions = [
        _classify_rise(char_baseline - baseline, size, em) for char_baseline, size in zip(baselines, sizes, strict=True)
    ]
    if not any(directions):
        return text, words.style_char_indexes[word], words.baselines[word]
    parts, offset = [], 0
    for direction, group in groupby(directions):
        part = text[offset : (offset := offset + len(list(group)))]
        if _DIGIT.search(part) and not any(map(str.isalpha, part)):
            part = part.translate(_SIGN_TRANSLATIONS[direction])
        parts.append(part.translate(_DIGIT_TRANSLATIONS[direction]))
    return "".join(parts), style_char_index, baseline


def _find_base_text(words: WordTable, word: int, start: int, end: int, size: float) -> tuple[int, float, float] | None:
    """Return the style character index, baseline and font size of larger text next to `word`, if any."""
    preceding_words = range(word - 1, max(start, word - _MAX_SCRIPT_WORD_COUNT) - 1, -1)
    for neighbors, side, max_gap in (
        (preceding_words, 1, _MAX_GAP_BEFORE_EM),
        (range(word + 1, min(end, word + 2)), 0, _MAX_GAP_AFTER_EM),
    ):
        for neighbor in neighbors:
            em = words.text_page.get_text_states([words.style_char_indexes[neighbor]])[0].style.size
            if words.gaps[neighbor + side] > max_gap * em:
                break
            if size < _MAX_SCRIPT_SIZE_RATIO * em:
                return words.style_char_indexes[neighbor], words.baselines[neighbor], em
    return None


def _classify_rise(rise: float, size: float, em: float) -> int:
    if _RISE_RANGE_EM[0] * em < rise < _RISE_RANGE_EM[1] * em and (
        size < _MAX_SCRIPT_SIZE_RATIO * em or rise > 2 * _RISE_RANGE_EM[0] * em
    ):
        return 1
    return -1 if MIN_BASELINE_SHIFT_EM * em < -rise < em / 2 and size < _MAX_SCRIPT_SIZE_RATIO * em else 0
