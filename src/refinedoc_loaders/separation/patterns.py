"""Position-independent tests on the text of a line."""

import re
from functools import lru_cache
from typing import NamedTuple

from refinedoc_loaders.text.lexicon import CAPTION_WORDS, CONTINUED, DIVISION_RANKS
from refinedoc_loaders.text.numbering import parse_roman_numeral
from refinedoc_loaders.text.patterns import BULLET_CHARACTERS, FOOTNOTE_SYMBOLS, FULL_STOPS, ROMAN_NUMERAL, SUPERSCRIPTS

# Headers and footers are short. Truncation bounds the work per line.
MAX_TEXT_LENGTH = 300
# Headers recur within a few pages.
_CACHE_SIZE = 64
# Fewer letters repeat by chance: a brace, a bullet, a variable.
MIN_LETTER_COUNT = 2
# The length of "(continued)" in any language.
_MAX_SUFFIX_LENGTH = 20

# With this many spaces, what ends in a full stop is a sentence, whatever its case and script.
_MIN_SENTENCE_SPACE_COUNT = 14

# A lookup table from 1 to 99, because every word of a row is tested.
_ROMAN = {
    numeral: parse_roman_numeral(numeral)
    for tens in ("", "x", "xx", "xxx", "xl", "l", "lx", "lxx", "lxxx", "xc")
    for units in ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
    if (numeral := tens + units)
}
_TOKEN = re.compile(r"\d{1,12}|[^\W\d_]+")

# Words that number a part of the content, so that the number after them is no page number.
_UNITS = "act|aufgabe|case|day|example|exercice|exercise|problem|question|scene|task|week"
_DIVISIONS = {*DIVISION_RANKS, *f"{CAPTION_WORDS}|{_UNITS}".split("|")} - {"volume", "book"}  # as in a journal's footer
_NUMBERED = re.compile(rf"\W{{0,3}}?([^\W\d]{{1,14}}|§)\.?\s*(?:n[oº°]\.?\s*)?(?:\d|(?<=[\s.]){ROMAN_NUMERAL}\b)", re.I)
_PAGE = (
    r"(?:page|pag|pág|página|pagina|seite|sida|side|sivu|strona|strana|sayfa|sheet|slide|folie|blatt"
    r"|стр|страница|صفحة|עמוד|pg|[ps](?=[. ])|第)"
)
_OF = r"(?:/|\||of|de|di|sur|von|van|av|af|z|из|من|מתוך|[页頁][\s,，/]{0,3}共)"
_NUMERAL = rf"(?:[a-z]{{1,2}}[-–.]?|\d{{1,6}} ?[-–] ?)?\d{{1,5}}|{ROMAN_NUMERAL}"
_TRIM = r"[-–—−~·•|()\[\]<>\s]{0,4}"
_PAGE_NUMBER = re.compile(
    rf"{_TRIM}(?:{_PAGE}[.:\s|]{{0,3}})?({_NUMERAL})(?:\s?{_OF}\s?\d{{1,5}})?"
    rf"(?:[\s|]{{0,3}}(?:[页頁쪽]|p ?a ?g ?e))?{_TRIM}",
    re.I,
)
_NAMED_PAGE = re.compile(rf"\b{_PAGE}(?<=\w{{3}})[.:\s]{{0,3}}\d|\d of \d+$")
_IMPRINT = re.compile(r"\bdoi\b|\bis[sb]n\b|arxiv:|©|\bcopyright\W{1,5}\d|all rights reserved|\bdownloaded (?:from|by)")
_ASIAN_DIVISION = re.compile(r"\W{0,3}[第제] ?\d{1,4} ?[章条條節节編编部課课장조절편]")
_URL = re.compile(r"https?:|www\.")
_DATE = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)|\d[./]\d\d?[./]\d\d")
_DIGITS = re.compile(r"\d+")
_SENTENCE = re.compile(
    r"(?:(?:^| )[^\WA-Z\d]{1,20},?){3}[.:,;。]$|^[a-z]{1,20}[,.]? [A-Za-z]{1,20},? [a-z]|\. ?\. ?\. ?\. ?\.| = "
)
_NOTE_MARK = re.compile(
    rf"[{FOOTNOTE_SYMBOLS}{SUPERSCRIPTS}{BULLET_CHARACTERS}§¶^#■-➿]"
    r"|[(\[]?\d{1,3}[.)\]]? ?[^\W\d]|[(\[]?[a-zA-Z][)\]]|(?i:source|note)[sS]? ?:"
)


class TextKey(NamedTuple):
    """Letters and numbers of a text, so that headers can be compared without their page numbers."""

    letters: str
    numbers: tuple[int, ...]


class TextFeatures(NamedTuple):
    length: int
    word_count: int
    digit_ratio: float
    is_uppercase: bool = False
    lowercase_word_ratio: float = 0
    starts_lowercase: bool = False
    ends_with_period: bool = False
    ends_in_mid_sentence: bool = False
    starts_with_number: bool = False
    ends_with_number: bool = False
    has_separator: bool = False
    is_page_number: bool = False
    has_page_number_cell: bool = False
    has_page_label: bool = False
    starts_with_division: bool = False
    starts_with_note_marker: bool = False
    has_imprint: bool = False
    has_address: bool = False
    has_date: bool = False
    is_body_text: bool = False
    is_continued: bool = False


@lru_cache(_CACHE_SIZE)
def split_text(text: str) -> TextKey:
    letters, numbers = "", []
    for word in text[:MAX_TEXT_LENGTH].lower().split():
        if word.isalpha() and word not in _ROMAN:  # as most are, and the pattern is slow
            letters += word
            continue
        for token in _TOKEN.findall(word):
            if (value := int(token) if token.isdecimal() else _ROMAN.get(token)) is None:
                letters += token
            else:
                numbers.append(value)
    return TextKey(letters, tuple(numbers))


@lru_cache(_CACHE_SIZE)
def compute_text_features(text: str, first_cell: str, last_cell: str) -> TextFeatures:
    """`text` is that of a row, and `first_cell` and `last_cell` are those of its outer cells."""
    words = text.split() or [""]
    digit_count = len(text) - len(_DIGITS.sub("", text))
    if parse_page_number(text):  # the most frequent row needs no other pattern
        return TextFeatures(
            len(text), len(words), digit_count / len(text), is_page_number=True, has_page_number_cell=True
        )
    return TextFeatures(
        len(text),
        len(words),
        digit_count / (len(text) or 1),
        text.isupper(),
        sum(map(str.islower, words)) / len(words),
        text[:1].islower(),
        text.endswith(FULL_STOPS),
        text.endswith((",", ";", ":", "-", "：", "，")),
        words[0].isdecimal(),
        words[-1].isdecimal(),
        "|" in text or "•" in text[1:] or "·" in text[1:],
        False,
        (first_cell != text and any(parse_page_number(x) and "(" not in x for x in (first_cell, last_cell))),
        digit_count > 0 and has_page_label(text),
        starts_with_division(text) or text.lower() in DIVISION_RANKS,  # "CHAPTER", with its number on the next line
        starts_with_note_marker(text),
        has_imprint(text),
        has_url(text) or "@" in text,
        digit_count > 0 and bool(_DATE.search(text)),
        is_body_text(text),
        is_continued(text),
    )


def _parse_numeral(word: str) -> int | None:
    return int(word) if word.isdecimal() else _ROMAN.get(word.lower())


def find_printed_form(cell_texts: list[str], number: int) -> str:
    """Return the printed form of `number` in `cell_texts`, with its prefix if it fills a cell."""
    for cell_text in cell_texts:
        if (printed_page_number := parse_page_number(cell_text)) and number in split_text(printed_page_number).numbers:
            return printed_page_number
    words = _TOKEN.findall(" ".join(cell_texts)[:MAX_TEXT_LENGTH])
    return next((word for word in words if _parse_numeral(word) == number), str(number))


def parse_page_number_value(text: str) -> int:
    """Return the value of `parse_page_number(text)`, or 0."""
    return (0, *split_text(parse_page_number(text)).numbers)[-1]


def parse_page_number(text: str) -> str:
    """Return the page number if `text` is only that ("vii", "- 3 -", "Page 3 of 12", "A-4"), or an empty string."""
    match = _PAGE_NUMBER.fullmatch(text.strip())
    return match[1] if match else ""


def has_page_label(text: str) -> bool:
    return bool(_NAMED_PAGE.search(text[:MAX_TEXT_LENGTH].lower()))


def starts_with_division(text: str) -> bool:
    """Return True if `text` starts like a numbered heading or caption: "Article 7", "Table 2"."""
    numbered = _NUMBERED.match(text)
    if numbered and numbered[1].lower() in _DIVISIONS:
        return True
    return not text.isascii() and bool(_ASIAN_DIVISION.match(text))


def starts_with_note_marker(text: str) -> bool:
    """Return True if `text` starts like a footnote or a list item."""
    return bool(_NOTE_MARK.match(text))


def has_imprint(text: str) -> bool:
    """Return True if `text` contains a DOI, an ISSN, a copyright line or a similar imprint."""
    return bool(_IMPRINT.search(text[:MAX_TEXT_LENGTH].lower()))


def is_body_text(text: str) -> bool:
    """Return True if `text` is part of a sentence, an equation or a table of contents entry."""
    is_long_sentence = text.endswith(".") and text.count(" ") >= _MIN_SENTENCE_SPACE_COUNT
    may_match = (
        text[-1:] in ".:,;。" or text[:1].islower() or ". ." in text or ".." in text or " = " in text
    )  # the pattern is slow
    return is_long_sentence or (may_match and bool(_SENTENCE.search(text[:MAX_TEXT_LENGTH])))


def is_continued(text: str) -> bool:
    return bool(CONTINUED.search(text[-_MAX_SUFFIX_LENGTH:]))


def has_url(text: str) -> bool:
    return bool(_URL.search(text[:MAX_TEXT_LENGTH]))
