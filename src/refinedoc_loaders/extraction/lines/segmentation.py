"""Group words into lines: the backend's lines, split and joined where the geometry disagrees."""

from bisect import bisect_right
from collections import Counter
from itertools import compress, count, pairwise
from operator import ne

from refinedoc_loaders.extraction.backend import TextState
from refinedoc_loaders.extraction.lines.word_table import WordRange, WordTable

# The fraction of the font size above the baseline. Font metrics vary too much to compare gaps.
ASCENT = 0.8
# Superscripts and subscripts stay this close to the baseline; the next line does not.
_BASELINE_TOLERANCE_EM = 0.6
# Accents and kerning move backwards by less than this.
MAX_BACKTRACK_EM = 1.0
# No word space is narrower.
_MIN_SPACE_EM = 0.12
# Smaller baseline differences are rounding errors.
MIN_BASELINE_SHIFT_EM = 0.08
# In degrees: text on a curve rotates less between words. A watermark that crosses a line rotates more.
_MAX_CURVE_ANGLE = 20
# The number of characters after a drop cap that are searched for its word.
_DROP_CAP_CONTEXT_LENGTH = 3000
# The minimum ratio of a drop cap's font size to that of its text.
_MIN_DROP_CAP_RATIO = 1.8


class LineSegmentation:
    """Each line's word range and first text state. `shifted_words` have a different baseline from their predecessor."""

    def __init__(self, words: WordTable) -> None:
        self._words = words
        self._text_states = dict(zip(words.line_starts, words.text_states, strict=True))
        self.shifted_words: list[int] = []
        sizes = [text_state.style.size for text_state in words.text_states]
        self._join_drop_caps(sizes)
        self._join_lines(-MAX_BACKTRACK_EM * max(sizes))
        self._split_lines()
        self.starts = sorted(self._text_states)
        self.text_states = [self._text_states[start] for start in self.starts]
        self.state_counts = Counter(self.text_states)
        # By lines, unlike `find_dominant_style`: each state is known only at the start of its line.
        self.body_state = max(self.state_counts, key=self.state_counts.__getitem__)
        self.min_font_size = min([text_state.style.size for text_state in self.state_counts])
        for start in self.starts:
            words.gaps[start] = 0.0
        self.ranges: list[WordRange] = list(pairwise([*self.starts, len(words.texts)]))

    def find_line(self, word: int) -> int:
        return bisect_right(self.starts, word) - 1

    def _join_drop_caps(self, sizes: list[float]) -> None:
        """Give a drop cap the style and baseline of the line that it starts."""
        words = self._words
        min_drop_cap_size = _MIN_DROP_CAP_RATIO * sorted(sizes)[(len(sizes) - 1) // 2]
        for word in compress(words.line_starts, map(min_drop_cap_size.__le__, sizes)):
            text, text_state = words.texts[word], self._text_states.get(word)
            is_separate_word = len(text.lstrip("“‘\"'«")) == 1
            if not text_state or text_state.angle % 90 or text_state.style.recognised:
                continue
            if not text.lstrip("“‘\"'«")[:1].isupper() or word + is_separate_word == len(words.texts):
                continue
            index = words.first_char_indexes[word + 1] if is_separate_word else words.first_char_indexes[word] + 1
            (body_state,) = words.text_page.get_text_states([index])
            (start,), _, (baseline,) = words.measure_ranges([index], [index], text_state.angle)
            size, em = text_state.style.size, body_state.style.size
            is_dropped = _BASELINE_TOLERANCE_EM * em < baseline - words.baselines[word] < size
            if is_dropped and size >= _MIN_DROP_CAP_RATIO * em and 0 < start - words.starts[word] < size + em:
                words.style_char_indexes[word], words.baselines[word], self._text_states[word] = (
                    index,
                    baseline,
                    body_state,
                )
                if is_separate_word:
                    self._text_states.pop(word + 1, None)
                    words.gaps[word + 1] = 0.0
                    if not _is_one_letter_word(
                        text, words.texts[word + 1], words.text[index : index + _DROP_CAP_CONTEXT_LENGTH]
                    ):
                        words.no_space_before.add(word + 1)

    def _join_lines(self, min_gap: float) -> None:
        gaps, baselines = self._words.gaps, self._words.baselines
        text_states = self._text_states
        last_joined, first, em = -1, 0, 0.0
        for previous_start, word in [pair for pair in pairwise(text_states) if gaps[pair[1]] > min_gap]:
            if previous_start != last_joined:
                first, em = previous_start, text_states[previous_start].style.size
            text_state = text_states[word]
            size = max(em, text_state.style.size)
            is_same_baseline = abs(baselines[word] - baselines[first]) < _BASELINE_TOLERANCE_EM * size
            if (
                is_same_baseline
                and gaps[word] > -MAX_BACKTRACK_EM * size
                and text_state.angle == text_states[first].angle
            ):
                del text_states[word]
                last_joined, em = word, size

    def _split_lines(self) -> None:
        words, baselines = self._words, self._words.baselines
        starts = list(self._text_states)
        baseline_changes = compress(count(1), map(ne, baselines[1:], baselines))
        mid_line_changes = [
            word
            for word in baseline_changes
            if word not in self._text_states and abs(baselines[word] - baselines[word - 1]) > MIN_BASELINE_SHIFT_EM
        ]
        text_states = (
            words.text_page.get_text_states(
                [words.style_char_indexes[word - offset] for word in mid_line_changes for offset in (1, 0)]
            )
            if mid_line_changes
            else []
        )
        rotated_words = []
        for word, previous_state, text_state in zip(mid_line_changes, text_states[::2], text_states[1::2], strict=True):
            if _MAX_CURVE_ANGLE < (text_state.angle - previous_state.angle) % 360 < 360 - _MAX_CURVE_ANGLE:
                self._text_states[word] = text_state
                rotated_words.append(word)
            elif text_state.angle % 90 == 0:
                self._classify_baseline_shift(word, previous_state, text_state)
        if rotated_words:
            boundaries = sorted([*starts, *rotated_words, len(words.texts)])
            for word in rotated_words:
                words.rotate_words(word, boundaries[bisect_right(boundaries, word)], self._text_states[word].angle)

    def _classify_baseline_shift(self, word: int, previous_state: TextState, text_state: TextState) -> None:
        words = self._words
        em = max(previous_state.style.size, text_state.style.size)
        shift = abs(words.baselines[word] - words.baselines[word - 1])
        if shift > em:
            self._text_states[word] = text_state
        elif shift > MIN_BASELINE_SHIFT_EM * em and not text_state.style.recognised:
            self.shifted_words.append(word)
            # A footnote marker is not part of the footnote's first word.
            is_note_marker = (
                word - 1 in self._text_states and previous_state.style.size < em and words.texts[word - 1].isalpha()
            )
            if (
                -em / 2 < words.gaps[word] < _MIN_SPACE_EM * em
                and previous_state.style.size != text_state.style.size
                and not is_note_marker
            ):
                words.no_space_before.add(word)  # the backend split a word at a superscript


def _is_one_letter_word(initial: str, next_word: str, context: str) -> bool:
    """Distinguish "A" + "long" from "A" + "lthough" by the words in `context`."""
    if initial[-1] not in "AI":
        return False
    suffix, context = next_word.lower(), context.lower()
    return f" {suffix} " in context and f" {initial[-1].lower()}{suffix} " not in context
