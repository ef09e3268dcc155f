"""Detect the garbled text that a font without a Unicode mapping produces.

Text is a suspect only if its glyphs are unmapped, or are mapped to control or private-use codes. A suspect is still
kept if its codes spell words, because TeX's bitmap fonts have no mapping but use ASCII codes.
"""

import re
from collections.abc import Iterator
from itertools import accumulate, compress, groupby, pairwise
from typing import NamedTuple

from refinedoc_loaders.extraction.backend import TextPage, TextState
from refinedoc_loaders.model.style import find_dominant_style

CharRange = tuple[int, int]  # start and end index in the page text

# PDFium reports a character of the supplementary private-use planes as a surrogate pair.
_GLYPH_CODE = re.compile(
    "[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ue000-\uf6ff\ufffd\udb80-\udbff\U000f0000-\U0010ffff][\udc00-\udfff]?"
)
_TOKEN = re.compile("[^ ]+")
_LONG_TOKEN = re.compile(r"[^\s.·_\-–—/]{4,}")
_OUTER_PUNCTUATION = re.compile(r"^[\"'(\[“‘$€£]+|(?<![\"')\]”’,;:!?%*])[\"')\]”’,;:!?%*]+$")
_WORD = re.compile(r"[\d,:]+|(?=[^aeiouyAEIOUY]{0,4}+[aeiouyAEIOUY])(?:[A-Z]?[a-zß-ÿ'’]+|[A-Z]+)")
# Source code has words between symbols, as in view["quit"].
_IDENTIFIER = re.compile("[a-z]{3,}")
_REPEATED_CHARACTER = re.compile(r"(\S)\1{5,}+")
_CONSONANT_CLUSTER = re.compile("[b-df-hj-np-tv-xz]{5}", re.IGNORECASE)
_SYMBOL_FONT = re.compile("(?i)math|sym|ding|^(?:CM|MS|LM|MT|TX|PX)(?:EX|SY|MI|AM|BM)")

# Suspect text is garbled if a smaller fraction of it is in words.
_MIN_WORD_RATIO = 0.5
# These letters are 50 to 75% of the text in Latin-script languages, and about 35% if letters are permuted.
_COMMON_LETTERS, _MIN_COMMON_LETTER_RATIO, _MIN_LETTER_SAMPLE_LENGTH = "etaoinsrl", 0.45, 60
# Formulas also have codes and no words, but their tokens are shorter. The length includes one space.
_MIN_MEAN_TOKEN_LENGTH = 4
# Less text, or fewer distinct glyphs, are stray symbols, bullets or leaders.
_MIN_GARBLED_LENGTH, _MIN_DISTINCT_GLYPH_COUNT = 24, 5
# Ligatures and special characters give mapped text a smaller fraction of codes. Glyph ids have a code for each space.
_MIN_CODE_RATIO = 0.1

# A subset font that numbers its glyphs from "!" in order of first use gives frequent letters these codes. Backends
# report them as mapped. Markup and formulas also use them, but only one or two of them frequently.
_FIRST_SUBSET_CODES = b"!\"#$%&'*+"
_OTHER_BYTES = bytes(set(range(256)) - set(_FIRST_SUBSET_CODES))
_MIN_SUBSET_CODE_RATIO, _MIN_MINOR_SUBSET_CODE_RATIO = 0.2, 0.08
_SAMPLE_LENGTH = 400

# Omitted text makes a page unreadable unless it is figure labels, which are short or small. Each entry is a minimum
# font size relative to the body, a minimum phrase length, and the total length of such phrases that is reported.
_CONTENT_THRESHOLDS = (
    (1.3, 12, 12),  # a heading
    (0.9, 30, 30),  # a line of body text
    (0.9, 1, 200),  # table cells
    (0.6, 30, 100),  # footnotes
)
# In points: smaller text belongs to a figure, even if it is most of the text on the page.
_MIN_BODY_FONT_SIZE = 7.0
# A wider gap separates two labels on one baseline.
_MAX_WORD_GAP_EM = 1.5
# The nominal size of a Type 3 font is arbitrary, so the font size is at least this multiple of the mean advance.
_FONT_SIZE_PER_ADVANCE = 1.6


class GarbledText(NamedTuple):
    ranges: list[CharRange]  # to omit from the page text
    is_content: bool  # whether the omission makes the page unreadable


class _FontKey(NamedTuple):
    text_state: TextState
    is_unmapped: bool


def detect_garbled_text(text_page: TextPage, unusual_characters: str) -> GarbledText:
    """Find the garbled text of a page. `unusual_characters` is its text without plain ASCII."""
    text = text_page.text
    raw_lines = text.split("\r\n")
    line_starts = accumulate([len(line) + 2 for line in raw_lines], initial=0)
    line_ranges = [
        (start + len(line) - len(line.lstrip(" ")), start + length)
        for start, line in zip(line_starts, raw_lines, strict=False)
        if (length := len(line.rstrip(" ")))
    ]
    if _has_subset_numbering(text):
        return GarbledText([(start, end) for start, end in line_ranges if not _is_plain_text(text[start:end])], True)
    unmapped = text_page.get_unmapped_flags([index for start, end in line_ranges for index in (start, end - 1)])
    if not any(unmapped) and not _GLYPH_CODE.search(unusual_characters):
        return GarbledText([], False)
    is_suspect = [
        unmapped[2 * index] or unmapped[2 * index + 1] or _GLYPH_CODE.search(text, *line_range)
        for index, line_range in enumerate(line_ranges)
    ]
    ranges_by_font: dict[_FontKey, list[CharRange]] = {}
    for line_range in compress(line_ranges, is_suspect):
        for font, (start, end) in _split_by_font(text_page, *line_range):
            if font.is_unmapped or _GLYPH_CODE.search(text, start, end):
                ranges_by_font.setdefault(font, []).append((start, end))
    page_length = _sum_lengths(line_ranges)
    ranges = sorted(
        char_range
        for font, font_ranges in ranges_by_font.items()
        for char_range in _select_garbled_ranges(text, font_ranges, font, page_length)
    )
    return GarbledText(ranges, bool(ranges) and _is_content(text_page, ranges, line_ranges))


def _sum_lengths(ranges: list[CharRange]) -> int:
    return sum(end - start for start, end in ranges)


def _get_font_keys(text_page: TextPage, indexes: list[int]) -> list[_FontKey]:
    return list(map(_FontKey, text_page.get_text_states(indexes), text_page.get_unmapped_flags(indexes)))


def _split_by_font(text_page: TextPage, start: int, end: int) -> Iterator[tuple[_FontKey, CharRange]]:
    """Split a line between tokens of different fonts. A line that starts and ends in one font is not split."""
    first_font, last_font = _get_font_keys(text_page, [start, end - 1])
    if first_font == last_font:
        yield first_font, (start, end)
        return
    tokens = [match.span() for match in _TOKEN.finditer(text_page.text, start, end)]
    fonts = _get_font_keys(text_page, [token_start for token_start, _ in tokens])
    for font, group in groupby(zip(fonts, tokens, strict=True), lambda pair: pair[0]):
        font_tokens = [token for _, token in group]
        yield font, (font_tokens[0][0], font_tokens[-1][1])


def _select_garbled_ranges(text: str, ranges: list[CharRange], font: _FontKey, page_length: int) -> list[CharRange]:
    """Judge the suspect `ranges` of one font together, and return those that are garbled."""
    parts = [text[start:end] for start, end in ranges]
    font_text = " ".join(parts)
    if (
        len(font_text) < min(_MIN_GARBLED_LENGTH, page_length / 2)
        or len(font_text) + 1 < _MIN_MEAN_TOKEN_LENGTH * len(_TOKEN.findall(font_text))
        or len(set(font_text) - {" "}) < _MIN_DISTINCT_GLYPH_COUNT
        or _SYMBOL_FONT.search(font.text_state.style.font)
        or not (font.is_unmapped or _compute_code_ratio(font_text) >= _MIN_CODE_RATIO)
    ):
        return []
    if font.is_unmapped and _has_permuted_letters(font_text):
        return ranges
    if not _is_garbled(font_text, font.is_unmapped):
        return []
    return list(compress(ranges, [_is_garbled(part, font.is_unmapped) for part in parts]))


def _is_garbled(text: str, is_unmapped: bool) -> bool:
    return _compute_code_ratio(text) > 1 - _MIN_WORD_RATIO or _compute_word_ratio(text, is_unmapped) < _MIN_WORD_RATIO


def _is_plain_text(line: str) -> bool:
    return not _GLYPH_CODE.search(line) and bool(_IDENTIFIER.search(line)) and not _is_garbled(line, is_unmapped=True)


def _compute_code_ratio(text: str) -> float:
    return 1 - len(_GLYPH_CODE.sub("", text)) / len(text)


def _compute_word_ratio(text: str, is_unmapped: bool) -> float:
    """Return the fraction of the characters of long tokens that are in words or numbers."""
    tokens = _LONG_TOKEN.findall(text)
    word_length = 0
    for token in tokens:
        core = _OUTER_PUNCTUATION.sub("", _GLYPH_CODE.sub("", token, count=1))  # one code may be a ligature
        if _is_word(core):
            word_length += len(token)
        else:
            word_length += sum(map(len, filter(_is_word, _IDENTIFIER.findall(token))))
            if not is_unmapped and not token.isascii():
                word_length += sum(character > "\xff" and character.isalpha() for character in token)
    return word_length / sum(map(len, tokens)) if tokens else 1.0


def _is_word(text: str) -> bool:
    return _WORD.fullmatch(text) is not None and not _CONSONANT_CLUSTER.search(text)


def _has_permuted_letters(text: str) -> bool:
    """Return True if the codes in `text` are letters, but not with the frequencies of a language."""
    letters = "".join(_IDENTIFIER.findall(text.lower()))
    common_count = sum(map(letters.count, _COMMON_LETTERS))
    return len(letters) >= _MIN_LETTER_SAMPLE_LENGTH and common_count < _MIN_COMMON_LETTER_RATIO * len(letters)


def _has_subset_numbering(text: str) -> bool:
    """Return True if most of `text` consists of the codes of a subset font: see `_FIRST_SUBSET_CODES`."""
    sample = text[:: 1 + len(text) // _SAMPLE_LENGTH].encode("ascii", "replace").translate(None, b" \t\r\n")
    if len(sample.translate(None, _OTHER_BYTES)) <= _MIN_SUBSET_CODE_RATIO * len(sample):
        return False
    text = _REPEATED_CHARACTER.sub("", text)
    counts = sorted(map(text.count, _FIRST_SUBSET_CODES.decode()))
    if sum(counts[:-2]) <= _MIN_MINOR_SUBSET_CODE_RATIO * len(text) or sum(map(text.__contains__, '"#$%&')) < 2:
        return False
    # Source code and formulas have balanced brackets or short tokens.
    bracket_counts = [(text.count(opening), text.count(closing)) for opening, closing in ("()", "[]", "{}")]
    if 10 * sum(abs(opened - closed) for opened, closed in bracket_counts) < sum(map(min, bracket_counts)):
        return False
    return 2 * sum(map(len, _LONG_TOKEN.findall(text))) > len(text) and _is_garbled(text, is_unmapped=False)


def _is_content(text_page: TextPage, ranges: list[CharRange], line_ranges: list[CharRange]) -> bool:
    """Return True if the garbled `ranges` are more than the labels of a figure."""
    if 2 * _sum_lengths(ranges) >= _sum_lengths(line_ranges):
        return True
    garbled_starts = {start for start, _ in ranges}
    sizes = [state.style.size for state in text_page.get_text_states([start for start, _ in line_ranges])]
    legible_lengths = [0 if start in garbled_starts else end - start for start, end in line_ranges]
    body_size = max(find_dominant_style(sizes, legible_lengths), _MIN_BODY_FONT_SIZE)
    phrases = [phrase for char_range in ranges for phrase in _measure_phrases(text_page, *char_range)]
    return any(
        sum(length for length, size in phrases if length >= min_length and size >= min_size_ratio * body_size)
        >= min_total_length
        for min_size_ratio, min_length, min_total_length in _CONTENT_THRESHOLDS
    )


def _measure_phrases(text_page: TextPage, start: int, end: int) -> Iterator[tuple[int, float]]:
    """Split a range at wide gaps, and yield the length and font size of each part that is inside the crop box."""
    indexes = [index for index in range(start, end) if text_page.text[index] != " "]
    origins = text_page.get_origins(indexes)
    points = list(map(complex, origins[::2], origins[1::2]))
    advances = [abs(point - previous) for previous, point in pairwise(points)]
    median_advance = sorted(advances)[len(advances) // 2] if advances else 0.0
    size = max(text_page.get_text_states([start])[0].style.size, _FONT_SIZE_PER_ADVANCE * median_advance)
    max_advance = median_advance + _MAX_WORD_GAP_EM * size
    phrase_starts = [position for position, advance in enumerate(advances, 1) if advance > max_advance]
    left, bottom, right, top = text_page.crop
    for first, stop in pairwise([0, *phrase_starts, len(indexes)]):
        if left <= points[first].real <= right and bottom <= points[first].imag <= top:
            yield indexes[stop - 1] + 1 - indexes[first], size
