"""Normalize titles for comparison."""

import re

from refinedoc_loaders.text.numbering import SectionNumber
from refinedoc_loaders.text.patterns import FOOTNOTE_SYMBOLS, SUPERSCRIPTS

_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_FOOTNOTE_MARKS = f"{SUPERSCRIPTS}⁽⁾{FOOTNOTE_SYMBOLS}"


def normalize_title(title: str, number: SectionNumber | None = None) -> str:
    """Return what stays the same when `title` is repeated in a bookmark, a contents entry or a running header."""
    key = ((number and title[number.length :]) or title).rstrip(_FOOTNOTE_MARKS).lower().replace(" ", "")
    return key if key.isalnum() else _NOT_ALPHANUMERIC.sub("", key)
