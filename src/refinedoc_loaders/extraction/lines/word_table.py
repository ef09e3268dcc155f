"""A page's words as parallel lists, so that C-level loops can process them."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate, compress, repeat
from operator import gt, neg, sub

from refinedoc_loaders.extraction.backend import TextPage
from refinedoc_loaders.extraction.lines.characters import (
    LINE_END_HYPHEN,
    has_unspaced_script,
    resolve_opaque_characters,
    strip_plain_ascii,
)
from refinedoc_loaders.extraction.lines.encoding_check import CharRange, detect_garbled_text
from refinedoc_loaders.text.patterns import UNSPACED

WordRange = tuple[int, int]  # the start and end word index of one line

# In text without spaces, a run-in heading ends at punctuation. Each clause is one word, so it can have its own style.
_CLAUSE = re.compile("[^ ：。）】]+[：。）】]?|[：。）】]")
_LINE_BREAK = re.compile("\n")
_HYPHEN = re.compile(LINE_END_HYPHEN)


def quantize_rotation(angle: int) -> int:
    return (angle + 45) // 90 % 4 * 90


class WordTable:
    """Coordinates are in points, with the page rotated so that the word's line is upright.

    `starts` and `ends` are measured from the left edge. `baselines` increase upwards from the PDF origin: see
    `get_top_edge`. Repairs modify words in place, or call `append_word` and point a line's range at the new words.
    """

    def __init__(self, text_page: TextPage) -> None:
        self.text_page = text_page
        self.unusual_characters = strip_plain_ascii(text_page.text)
        self.has_unspaced_text = has_unspaced_script(self.unusual_characters)
        text = resolve_opaque_characters(text_page, self.unusual_characters)
        self.garbled = detect_garbled_text(text_page, self.unusual_characters)
        if self.garbled.ranges:
            text = _blank_ranges(text, self.garbled.ranges)
        if text is not text_page.text:
            self.unusual_characters += strip_plain_ascii(text)
        self.text = text.replace("\r", " ").replace("\n", " ").replace(LINE_END_HYPHEN, " ")
        self.texts: list[str]
        self.first_char_indexes: list[int]  # indexes into `text`
        self.last_char_indexes: list[int]
        self.style_char_indexes: list[int]  # the character that determines each word's style
        self.no_space_before: set[int] = set()  # word indexes
        (self._split_clauses if self.has_unspaced_text else self._split_words)()
        self.line_starts = self._find_line_starts(text)  # the first word of each backend line
        self.text_states = text_page.get_text_states([self.style_char_indexes[word] for word in self.line_starts])
        angles = [text_state.angle for text_state in self.text_states]
        self.rotation = quantize_rotation(max(set(angles), key=angles.count, default=0))
        self._is_flipped = False
        self.starts, self.ends, self.baselines = self.measure_ranges(
            self.first_char_indexes, self.last_char_indexes, self.rotation
        )
        self.gaps = [0.0, *map(sub, self.starts[1:], self.ends)]  # before each word
        if angles.count(self.rotation) < len(angles):
            self._measure_rotated_lines()
        elif self.text_states and self.text_states[0].mirrored:
            self._unmirror_page()

    def _split_words(self) -> None:
        tokens = self.text.split(" ")
        steps = [len(token) + 1 for token in tokens]
        self.texts = list(filter(None, tokens))
        self.first_char_indexes = list(compress(accumulate(steps, initial=0), tokens))
        steps[0] -= 2
        self.last_char_indexes = list(compress(accumulate(steps), tokens))
        self.style_char_indexes = self.first_char_indexes.copy()

    def _split_clauses(self) -> None:
        clauses = list(_CLAUSE.finditer(self.text))
        self.texts = [clause[0] for clause in clauses]
        self.first_char_indexes = [clause.start() for clause in clauses]
        self.last_char_indexes = [clause.end() - 1 for clause in clauses]
        # Digits and Latin letters have a font of their own, which is not the style of the text around them.
        search = UNSPACED.search
        self.style_char_indexes = [(search(self.text, *clause.span()) or clause).start() for clause in clauses]
        self.no_space_before = {
            word
            for word, step in enumerate(map(sub, self.first_char_indexes[1:], self.last_char_indexes), 1)
            if step == 1
        }

    def _find_line_starts(self, text: str) -> list[int]:
        line_starts = {
            0,
            *map(bisect_left, repeat(self.first_char_indexes), map(re.Match.start, _LINE_BREAK.finditer(text))),
        }
        if LINE_END_HYPHEN in self.unusual_characters:
            for index in map(re.Match.start, _HYPHEN.finditer(text)):
                word = bisect_left(self.first_char_indexes, index)
                line_starts.add(word)
                if word and self.last_char_indexes[word - 1] < index:
                    self.texts[word - 1] += "-".rjust(index - self.last_char_indexes[word - 1])
                    self.last_char_indexes[word - 1] = index
            self.text = text.replace("\r", " ").replace("\n", " ").replace(LINE_END_HYPHEN, "-")
        return sorted(line_starts - {len(self.texts)})

    def _measure_rotated_lines(self) -> None:
        for start, end, text_state in zip(
            self.line_starts, [*self.line_starts[1:], len(self.texts)], self.text_states, strict=True
        ):
            if text_state.angle != self.rotation:
                self.rotate_words(start, end, text_state.angle)

    def rotate_words(self, start: int, end: int, angle: int) -> None:
        """Measure the words from `start` to `end` again, along the direction `angle`."""
        word_slice = slice(start, end)
        coordinates = self.measure_ranges(
            self.first_char_indexes[word_slice], self.last_char_indexes[word_slice], quantize_rotation(angle)
        )
        self.starts[word_slice], self.ends[word_slice], self.baselines[word_slice] = coordinates
        self.gaps[start + 1 : end] = map(sub, coordinates[0][1:], coordinates[1])
        if start:
            self.gaps[start] = self.starts[start] - self.ends[start - 1]

    def _unmirror_page(self) -> None:
        """Flip a page whose lines ascend. A font that is mirrored twice has descending lines."""
        baselines = [self.baselines[word] for word in self.line_starts]
        if 2 * sum(map(gt, baselines[1:], baselines)) >= len(baselines):
            self._is_flipped = True
            self.baselines = self.get_baselines(self.text_page.get_origins(self.first_char_indexes), self.rotation)

    def get_page_size(self, rotation: int) -> tuple[float, float]:
        """Return the page's width and height when text at `rotation` is upright."""
        left, bottom, right, top = self.text_page.crop
        return (top - bottom, right - left) if rotation % 180 else (right - left, top - bottom)

    def measure_ranges(
        self, first_char_indexes: Sequence[int], last_char_indexes: Sequence[int], rotation: int
    ) -> tuple[list[float], list[float], list[float]]:
        """Return the start, end and baseline of each character range."""
        origins, boxes = self.text_page.get_origins(first_char_indexes), self.text_page.get_boxes(last_char_indexes)
        side = rotation // 90
        origin, is_forward = self.text_page.crop[side], rotation < 180
        starts, ends = origins[side % 2 :: 2], boxes[(2, 1, 0, 3)[side] :: 4]
        return (
            _subtract_origin(origin, starts, is_forward),
            _subtract_origin(origin, ends, is_forward),
            self.get_baselines(origins, rotation),
        )

    def get_baselines(self, origins: Sequence[float], rotation: int) -> list[float]:
        side = self._get_top_side(rotation)
        baselines = origins[side % 2 :: 2]
        return list(map(neg, baselines) if side < 2 else baselines)

    def get_top_edge(self, rotation: int) -> float:
        side = self._get_top_side(rotation)
        return self.text_page.crop[side] * (-1 if side < 2 else 1)

    def _get_top_side(self, rotation: int) -> int:
        return (rotation // 90 + (1 if self._is_flipped else 3)) % 4

    def find_words(self, indexes: Iterable[int]) -> list[int]:
        """Return the index of the word that contains each character index."""
        return [next_word - 1 for next_word in map(bisect_right, repeat(self.first_char_indexes), indexes)]

    def append_word(
        self, text: str, style_char_index: int, start: float, end: float, baseline: float, gap: float
    ) -> None:
        self.gaps.append(gap)
        self.texts.append(text)
        self.style_char_indexes.append(style_char_index)
        self.starts.append(start)
        self.ends.append(end)
        self.baselines.append(baseline)


def _blank_ranges(text: str, ranges: list[CharRange]) -> str:
    """Replace `ranges` of `text` with spaces, so that indexes stay valid."""
    characters = list(text)
    for start, end in ranges:
        characters[start:end] = " " * (end - start)
    return "".join(characters)


def _subtract_origin(origin: float, values: Sequence[float], is_forward: bool) -> list[float]:
    if is_forward:
        return [value - origin for value in values] if origin else list(values)
    return [origin - value for value in values]
