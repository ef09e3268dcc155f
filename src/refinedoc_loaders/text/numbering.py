"""Parse the number that opens a heading: "2.1", "IV.", "(a)", "Article 5", "Item 1A", "第三章"."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from refinedoc_loaders.text.lexicon import DIVISION_RANKS, NUMBER_WORDS


class SectionNumber(NamedTuple):
    printed: str  # without the punctuation after it
    length: int  # of the number and that punctuation in the title
    scheme: str  # "1", "A.", "(a)", "I.", or a label such as "chapter"
    values: tuple[int, ...]

    @property
    def rank(self) -> int | None:
        """The conventional rank of a known label, from 0 for the highest."""
        return DIVISION_RANKS.get(self.scheme)

    @property
    def has_label(self) -> bool:
        return self.scheme in DIVISION_RANKS or (len(self.scheme) > 2 and self.scheme[:3].isalpha())


_CJK_DIGITS = "〇一二三四五六七八九"
_CJK_MULTIPLIERS = {"十": 10, "百": 100, "千": 1000}
_ROMAN_DIGITS = {"i": 1, "v": 5, "x": 10, "l": 50, "c": 100}
_NUMBER_END = r"\s*(?:[-–—:.,)]+\s*|\s|$)"
_LABELLED = re.compile(
    r"(?P<number>(?P<label>[^\W\d]{3,12}\.?|§)\s?(?P<counter>\d{1,4}(?:[.-]\d{1,3}){0,4}(?:\.?[ªº]|[A-Za-z]\b)?"
    rf"|(?<=\s)[A-Z](?:[.-]\d{{1,2}})+|(?<=\s)[^\W\d]{{1,12}})){_NUMBER_END}"
)
_CJK_LABELLED = re.compile(
    rf"[【\[]?(?P<number>[第제]\s?(?P<counter>[\d{_CJK_DIGITS}十百千零]{{1,6}})\s?"
    r"(?P<label>部分|[編编部篇章節节款条條편장절관조])(?:[의の]\d+)?)\s*"
)
_DECIMAL = re.compile(
    r"(?P<number>(?P<letter>[A-Z]\.?)?(?P<counter>\d{1,3}(?:\.\d{1,3}){0,6}))"
    r"(?:[.．:]?\s+(?:[-–—|]\s)?|[.．:]$|[.．、](?=[^\W\d])|(?<=\.\d)(?=[A-Z][a-z]|[\u3040-\ud7af])|$)"
)
_ENUMERATED = re.compile(
    rf"(?P<open>[(（])?(?P<counter>\d{{1,2}}|[A-Za-z]|[IVX]{{2,6}}|[ivx]{{2,6}}|[{_CJK_DIGITS}十]{{1,3}})"
    r"(?P<close>[)）、]\s*|\.(?:\s+|$))"
)
# Any label of up to three words, or none, and then any counter: "Linha Temática 2", "A1.a", "E-01", "المادة /3/".
_ANY_LABELLED = re.compile(
    r"(?:[\[(<【:/] ?)*(?P<number>(?P<label>(?:[^\W\d]{1,20}\.?[ -]){0,2}?[^\W\d]{2,20}[ .:/(°º№#–-]{0,4}|)"
    r"(?P<counter>(?:(?<![^\W\d])[A-Z][.-]?)?\d{1,3}(?:[.-]\d{1,3}){0,4}(?:\.?[a-z]|[ªº°])?"
    r"|(?<![^\W\d])(?:[IVX]{1,6}|(?<=[ -])[A-Z])(?:-[A-Z])?))"
    r"(?: ?[-–—:./)\]>】]+(?!\d) ?| |$)"
)
# One letter of any other alphabet, or a circled digit.
_ANY_ENUMERATED = re.compile(r"(?P<open>[(（])?(?P<counter>[^\W\d])(?P<close>[.)）-]) ?|(?P<circled>[①-⑳❶-❿Ⅰ-Ⅻ])\.? ?")
_COUNTER_PART = re.compile(r"\d+|[IVX]+|[A-Za-z]")
# Letter spacing leaves a space after every letter, or after some.
_SPACED_LABEL = re.compile(r"(?:[^\W\d]{1,4} ){3}")
_MAX_SPACED_LABEL_LENGTH = 48
_HANGUL_ORDER = "가나다라마바사아자차카타파하"
# Several steps parse the same line, soon after one another.
_CACHE_SIZE = 1024
# Letters count from here, so that appendix B.1 does not continue section 2.1.
_FIRST_LETTER_VALUE = 1001


@lru_cache(maxsize=_CACHE_SIZE)
def parse_section_number(title: str) -> SectionNumber | None:
    """Parse a number that is recognisable without context. Section ids omit it, so its `length` must never change."""
    if title[1:3].islower() and title[:3].isalpha() and title[0] not in "ivx":  # a word, as most lines begin
        return _parse_labelled(title)
    if match := _DECIMAL.match(title):
        values = tuple(map(int, match["counter"].split(".")))
        if len(values) == 2 and not values[1]:
            values = values[:1]  # "2.0" is the parent of "2.1"
        if letter := match["letter"]:
            values = (_parse_letter(letter), *values)
        return SectionNumber(match["number"], match.end(), "A1" if letter and "." not in letter else "1", values)
    if match := _ENUMERATED.match(title):
        return _convert_enumerator(match)
    if match := _CJK_LABELLED.match(title):
        return SectionNumber(match["number"], match.end(), match["label"], (_parse_cjk_numeral(match["counter"]),))
    return _parse_labelled(title)


@lru_cache(maxsize=_CACHE_SIZE)
def parse_tentative_number(title: str) -> SectionNumber | None:
    """Parse what is a number only if its scheme recurs in the document. `values` is empty for an unknown numeral."""
    if title[:1].isupper() and _SPACED_LABEL.match(title) and (number := _parse_spaced_label(title)):
        return number
    if match := _ANY_LABELLED.match(title):
        label = "".join(filter(str.isalpha, match["label"])).lower()
        values = tuple(map(_parse_counter_part, _COUNTER_PART.findall(match["counter"])))
        scheme = label or ("I" if match["counter"].isalpha() else "A1" if match["counter"][0].isalpha() else "1")
        return SectionNumber(match["number"], match.end(), scheme, values)
    if match := _ANY_ENUMERATED.match(title):
        if circled := match["circled"]:
            return SectionNumber(circled, match.end(), "①", (int(unicodedata.numeric(circled)),))
        value = _HANGUL_ORDER.find(match["counter"]) + 1
        scheme = f"{match['open'] or ''}α{match['close']}"
        return SectionNumber(match[0].rstrip(" .-"), match.end(), scheme, (value,) if value else ())
    if (match := _LABELLED.match(title)) and match["label"].lower() in DIVISION_RANKS:
        return SectionNumber(match["number"], match.end(), match["label"].lower(), ())
    return None


def starts_with_number(text: str) -> bool:
    """Return True if `text` opens with a section number, as opposed to a quantity that has wrapped there."""
    number = parse_section_number(text)
    return bool(number and (number.has_label or "." in text[: number.length] or ")" in text[: number.length]))


def reinterpret_as_letter(number: SectionNumber) -> SectionNumber:
    """Return the alphabetic reading of "I.", "V." or "X."."""
    scheme = number.scheme.replace("I", "A").replace("i", "a")
    return number._replace(scheme=scheme, values=(_parse_letter(number.printed.strip("(（）)")),))


def is_first_value(value: int) -> bool:
    return value in (0, 1, _FIRST_LETTER_VALUE)


def parse_roman_numeral(text: str) -> int:
    values = [_ROMAN_DIGITS[letter] for letter in text.lower()]
    return sum(
        -value if value < following else value for value, following in zip(values, [*values[1:], 0], strict=True)
    )


def _parse_labelled(title: str) -> SectionNumber | None:
    if title.partition(" ")[0].rstrip(".0123456789").lower() in DIVISION_RANKS and (match := _LABELLED.match(title)):
        values = _parse_counter(match["counter"])
        if values:
            return SectionNumber(match["number"], match.end(), match["label"].rstrip(".").lower(), values)
    return None


def _parse_spaced_label(title: str) -> SectionNumber | None:
    """Parse a letter-spaced line that holds only a known label and its counter."""
    letters = title.replace(" ", "") if len(title) <= _MAX_SPACED_LABEL_LENGTH else ""
    for end in range(3, len(letters)):
        if (label := letters[:end].lower()) in DIVISION_RANKS and (values := _parse_counter(letters[end:])):
            return SectionNumber(title, len(title), label, values)
    return None


def _convert_enumerator(match: re.Match[str]) -> SectionNumber:
    counter = match["counter"]
    if counter.isdigit():
        first_counter, value = "1", int(counter)
    elif not counter.isascii():
        first_counter, value = "一", _parse_cjk_numeral(counter)
    elif len(counter) > 1 or counter in "IVXivx":
        first_counter, value = "I" if counter.isupper() else "i", parse_roman_numeral(counter)
    else:
        first_counter, value = "A" if counter.isupper() else "a", _parse_letter(counter)
    scheme = unicodedata.normalize("NFKC", f"{match['open'] or ''}{first_counter}{match['close'].strip()}")
    return SectionNumber(match[0].rstrip(" .、"), match.end(), scheme, (value,))


def _parse_counter(counter: str) -> tuple[int, ...]:
    if digits := re.findall(r"\d+", counter):
        return ((_parse_letter(counter),) if counter[0].isalpha() else ()) + tuple(map(int, digits))
    if counter.lower() in NUMBER_WORDS:
        return (NUMBER_WORDS[counter.lower()],)
    if re.fullmatch("[IVXL]+", counter) and counter != "L":
        return (parse_roman_numeral(counter),)
    return (_parse_letter(counter),) if len(counter) == 1 and counter.isupper() else ()


def _parse_counter_part(part: str) -> int:
    return int(part) if part.isdecimal() else parse_roman_numeral(part) if part[0] in "IVX" else _parse_letter(part)


def _parse_letter(text: str) -> int:
    return _FIRST_LETTER_VALUE + ord(text[0].upper()[0]) - ord("A")


def _parse_cjk_numeral(text: str) -> int:
    total = digit = 0
    for character in text:
        if character in _CJK_MULTIPLIERS:
            total, digit = total + (digit or 1) * _CJK_MULTIPLIERS[character], 0
        else:
            digit = 10 * digit + (int(character) if character.isdecimal() else max(_CJK_DIGITS.find(character), 0))
    return total + digit
