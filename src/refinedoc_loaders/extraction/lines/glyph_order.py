"""Rebuild a line from its glyph positions. This is slow, so it runs only on lines that need it."""

import re
import unicodedata
from bisect import bisect_right
from dataclasses import dataclass
from itertools import compress, count, pairwise
from operator import attrgetter

from refinedoc_loaders.extraction.lines.bidi import compute_logical_order, orient_brackets
from refinedoc_loaders.extraction.lines.segmentation import LineSegmentation
from refinedoc_loaders.extraction.lines.word_table import WordRange, WordTable
from refinedoc_loaders.text.scripts import RIGHT_TO_LEFT_RUN, count_right_to_left

# TeX draws an accent as a character of its own, over its letter.
_ACCENTS = dict(
    zip("`´ˆ˜¯˘˙¨˚˝ˇ¸˛", "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328", strict=True)
)
_DOTLESS_TO_DOTTED = {"ı": "i", "ȷ": "j"}
_ACCENT = re.compile(f"[{''.join(_ACCENTS)}]")
_PLAIN_WORD = re.compile("[\u05d0-\u05ea\u0621-\u064a]+")
_LEFT_TO_RIGHT = re.compile("[A-Za-z]+")
# The minimum gap of a word space, and the minimum gap that confirms a space reported by the backend.
_MIN_SPACE_EM, _MIN_REPORTED_SPACE_EM = 0.17, 0.03


@dataclass(slots=True)
class _Glyph:
    text: str
    index: int
    start: float
    end: float


def reorder_glyphs(words: WordTable, segmentation: LineSegmentation) -> None:
    """Put right-to-left lines in logical order, and attach separately drawn accents to their letters."""
    lines: set[int] = set()
    for pattern in (_ACCENT, RIGHT_TO_LEFT_RUN):
        if pattern.search(words.unusual_characters):
            found = list(map(re.Match.start, pattern.finditer(words.text)))
            if pattern is _ACCENT:  # in code, "`" is a quote
                found = [
                    index
                    for index, text_state in zip(found, words.text_page.get_text_states(found), strict=True)
                    if not text_state.style.monospaced
                ]
            lines.update(map(segmentation.find_line, words.find_words(found)))
    is_right_to_left_page = (
        bool(lines)
        and RIGHT_TO_LEFT_RUN.search(words.unusual_characters) is not None
        and _count_right_to_left_excess(words.text) > 0
    )
    for line in sorted(lines):
        style, angle, _ = segmentation.text_states[line]
        if angle % 90:
            continue
        glyphs = _read_glyphs(words, segmentation.ranges[line], angle)
        text = "".join([glyph.text for glyph in glyphs])
        composed = _attach_accents(glyphs) if _ACCENT.search(text) else glyphs
        right_to_left = RIGHT_TO_LEFT_RUN.search(text) is not None
        if right_to_left or len(composed) < len(glyphs):
            spaced = _insert_spaces(composed, words.text, style.size)
            if right_to_left:
                order = compute_logical_order(
                    [glyph.text for glyph in spaced], is_right_to_left_page or _count_right_to_left_excess(text) > 0
                )
                spaced = [spaced[position] for position in order]
            segmentation.ranges[line] = _add_words(
                words, spaced, words.baselines[segmentation.starts[line]], right_to_left
            )


def _count_right_to_left_excess(text: str) -> int:
    """Return the number of right-to-left letters minus the number of Latin letters."""
    return count_right_to_left(text) - sum(map(len, _LEFT_TO_RIGHT.findall(text)))


def _read_glyphs(words: WordTable, word_range: WordRange, angle: int) -> list[_Glyph]:
    """Return the glyphs from left to right. A ligature, or a letter with its combining marks, is one glyph."""
    glyph_ranges = []  # (leftmost character index, rightmost character index, text)
    for word in range(*word_range):
        text, first = words.texts[word], words.first_char_indexes[word]
        if words.ends[word] < words.starts[word] and _PLAIN_WORD.fullmatch(text):
            glyph_ranges.append((first + len(text) - 1, first, text))  # already in logical order, so not split
        else:
            glyph_ranges += [(index, index, glyph) for index, glyph in enumerate(text, first) if glyph != " "]
    starts, ends, _ = words.measure_ranges(
        [left for left, _, _ in glyph_ranges], [right for _, right, _ in glyph_ranges], angle
    )
    glyphs: list[_Glyph] = []
    marks = []
    for (index, _, text), start, end in zip(glyph_ranges, starts, ends, strict=True):
        if unicodedata.combining(text[0]):
            marks.append(_Glyph(text, index, start, end))
        elif glyphs and glyphs[-1].start == start and glyphs[-1].end == end and text not in _ACCENTS:
            glyphs[-1].text += text
        else:
            glyphs.append(_Glyph(text, index, start, end))
    glyphs.sort(key=attrgetter("start"))
    starts = [glyph.start for glyph in glyphs]
    for mark in marks if glyphs else ():
        glyphs[max(bisect_right(starts, (mark.start + mark.end) / 2) - 1, 0)].text += mark.text
    return glyphs or marks


def _attach_accents(glyphs: list[_Glyph]) -> list[_Glyph]:
    composed = []
    for position, glyph in enumerate(glyphs):
        if glyph.text in _ACCENTS:
            center = (glyph.start + glyph.end) / 2
            neighbors = glyphs[max(position - 1, 0) : position + 3]
            bases = [
                neighbor
                for neighbor in neighbors
                if neighbor.start < center < neighbor.end
                and neighbor.text[0].isalpha()
                and neighbor.text not in _ACCENTS
            ]
            if bases:
                base = min(bases, key=lambda neighbor: abs(neighbor.start + neighbor.end - 2 * center))
                base.text = _DOTLESS_TO_DOTTED.get(base.text, base.text) + _ACCENTS[glyph.text]
                continue
        composed.append(glyph)
    return composed


def _insert_spaces(glyphs: list[_Glyph], text: str, em: float) -> list[_Glyph]:
    spaced: list[_Glyph] = []
    right_edge = glyphs[0].start
    for glyph in glyphs:
        if (gap := glyph.start - right_edge) > _MIN_REPORTED_SPACE_EM * em:
            low, high = sorted([glyph.index, spaced[-1].index])
            max_index_distance = len(glyph.text) + len(spaced[-1].text) + 2
            if gap > _MIN_SPACE_EM * em or (high - low <= max_index_distance and " " in text[low:high]):
                spaced.append(_Glyph(" ", glyph.index, right_edge, glyph.start))
        spaced.append(glyph)
        if glyph.end > right_edge:
            right_edge = glyph.end
    return spaced


def _add_words(words: WordTable, glyphs: list[_Glyph], baseline: float, right_to_left: bool) -> WordRange:
    first = len(words.texts)
    texts = [glyph.text for glyph in glyphs]
    starts, ends = [glyph.start for glyph in glyphs], [glyph.end for glyph in glyphs]
    for previous_space, next_space in pairwise([-1, *compress(count(), map(" ".__eq__, texts)), len(texts)]):
        word_slice = slice(previous_space + 1, next_space)
        if text := "".join(texts[word_slice]):
            text = orient_brackets(text) if right_to_left else text
            gap = ends[previous_space] - starts[previous_space] if len(words.texts) > first else 0.0
            words.append_word(
                text, glyphs[previous_space + 1].index, min(starts[word_slice]), max(ends[word_slice]), baseline, gap
            )
    return first, len(words.texts)
