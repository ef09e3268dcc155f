"""Features of a candidate's text."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from refinedoc_loaders.hierarchy.candidates import Candidate
from refinedoc_loaders.hierarchy.features.table import FeatureTable
from refinedoc_loaders.text.lexicon import (
    ABSTRACTS,
    ADMONITION,
    ATTACHMENT,
    CAPTION_WORDS,
    CONTINUED,
    CONVENTIONAL_TITLES,
    LINKING_WORDS,
    SECTION_KINDS,
)
from refinedoc_loaders.text.patterns import BULLET

_DATA = re.compile(r"@\w|https?:|www\.|[=<>{}$€£%≅±]|\d{3}[,. -]\d{3}|\.{4}|(?:\. ){3}|___")
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_DIGIT = re.compile(r"\d")
# The word and number of a caption, whatever follows.
_CAPTION_LABEL = re.compile(rf"(?i)\W?(?:{CAPTION_WORDS}|example|box)\.?\s?(?:[A-Z][.-]?)?(?:\d|[IVX]+\b)")
_INNER_SENTENCE_END = re.compile(r"[^\W\d]{3}[.;?] \w|。.")
_ENDINGS = {
    character: code
    for code, group in enumerate((".。।", ":：", "?？؟!", ",;、，；،", ")]）>"), 1)
    for character in group
}


class _Wording(NamedTuple):
    length: int
    word_count: int
    ending: int  # a code from `_ENDINGS`
    ends_with_linking_word: bool
    ends_with_digit: bool
    starts_lowercase: bool
    starts_with_punctuation: bool
    has_list_bullet: bool
    letter_ratio: float
    capitalized_word_ratio: float
    comma_count: int
    has_inner_colon: bool
    has_inner_sentence_end: bool
    has_data: bool
    has_year: bool
    has_digit: bool
    is_caption: bool
    is_admonition: bool
    is_attachment: bool
    is_continued: bool
    is_conventional_title: bool
    is_contents_title: bool
    is_abstract_title: bool
    is_cjk: bool


def add_wording_features(table: FeatureTable, candidates: Sequence[Candidate]) -> None:
    rows = [_describe_wording(c.title, c.number.length if c.number else 0, c.key) for c in candidates]
    table.update(zip(_Wording._fields, np.array(rows, np.float32).T, strict=True))
    ending = table.pop("ending")
    for code, name in enumerate(("period", "colon", "question_mark", "comma", "bracket"), 1):
        table[f"ends_with_{name}"] = ending == code


@lru_cache(maxsize=2048)  # table labels and subheadings repeat
def _describe_wording(title: str, number_length: int, key: str) -> tuple[float, ...]:
    """Return the fields of `_Wording`."""
    has_bullet = not title[:1].isalnum() and BULLET.match(title) is not None
    name = title[number_length or has_bullet :].lstrip()
    words = name.split()
    long_words = [word[0].isupper() for word in words if len(word) > 3]
    is_cjk = name[-1:] >= "\u2e80" or name[:1] >= "\u2e80"
    has_digit = _DIGIT.search(name) is not None
    return (
        len(name.encode()) if is_cjk else len(name),  # in bytes, an ideograph counts for about as much as it says
        len(words),
        _ENDINGS.get(name.rstrip('”"’» ')[-1:], 0),
        bool(words) and words[-1].lower() in LINKING_WORDS,
        name[-1:].isdigit(),
        name[:2].islower() and name[0].islower(),
        bool(name) and not name[0].isalnum(),
        has_bullet,
        (len(key) if key.isalpha() else sum(map(str.isalpha, key))) / (len(name) - len(words) + 1),
        sum(long_words) / len(long_words) if len(long_words) > 1 else -1,
        name.count(","),
        ": " in name or "：" in name[:-1],
        _INNER_SENTENCE_END.search(name) is not None,
        _DATA.search(name) is not None,
        has_digit and _YEAR.search(name) is not None,
        has_digit,
        _CAPTION_LABEL.match(title) is not None,
        key != "notes" and ADMONITION.match(title) is not None,
        ATTACHMENT.match(title) is not None,
        CONTINUED.search(title[-20:]) is not None,
        key in CONVENTIONAL_TITLES,
        SECTION_KINDS.get(key) == "contents",
        key in ABSTRACTS,
        is_cjk,
    )
