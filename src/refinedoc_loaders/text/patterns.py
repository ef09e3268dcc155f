"""Patterns that classify a line by its text alone."""

import re

from refinedoc_loaders.text.lexicon import CAPTION_WORDS, FIGURE_WORDS
from refinedoc_loaders.text.scripts import UNSPACED_CHARACTERS

SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
FOOTNOTE_SYMBOLS = "*∗†‡"
UNSPACED = re.compile(f"[{UNSPACED_CHARACTERS}]")

# Symbol fonts put their bullets in the private use area.
BULLET_CHARACTERS = "•◦▪▫■□●○◆◇❖➢➤►▶▸‣⁃∙✓✔\uf000-\uf0ff"
BULLET = re.compile(rf"[{BULLET_CHARACTERS}] ?(?![{BULLET_CHARACTERS}])|[-–—*·・](?: |$)")
# A well-formed numeral from 1 to 99. Higher ones rarely number anything, and resemble words such as "mix" and "CD".
ROMAN_NUMERAL = "(?=[ivxl])(?:x[cl]|l?x{0,3})(?:i[xv]|v?i{0,3})(?![ivxl])"
_COUNTER = rf"\d{{1,3}}|[a-zA-Z]|{ROMAN_NUMERAL}|{ROMAN_NUMERAL.upper()}"
ENUMERATOR = re.compile(rf"(?:\(?(?:{_COUNTER}|[а-я])\)|(?:{_COUNTER})\.)(?: |$)|[①-⒇]|（\d{{1,2}}）")
# The number of a section, a clause or a reference, which has a hanging indent but is not a list item.
SECTION_LABEL = re.compile(
    r"(?:[A-Z]?\d{1,3}(?:\.\d{1,3}){0,5}\.?|[A-Z](?:\.\d{1,3}){1,5}\.?|\[\w{1,12}\]|§ ?\d+\.?)(?: |$)"
)
# The mark at the start of a footnote.
FOOTNOTE_MARK = re.compile(rf"[{SUPERSCRIPTS}]+|[{FOOTNOTE_SYMBOLS}]{{1,3}}|\d{{1,3}}(?=[.)]?(?: |$)|[A-Z“\"][a-z ])")
# The mark in the citing text: a superscript or, in OCR output and plain text, digits directly after a word or sentence.
FOOTNOTE_REFERENCE = re.compile(rf"[{SUPERSCRIPTS}]+|[{FOOTNOTE_SYMBOLS}]+|(?<=[a-z][a-z.,;)”’])\d{{1,3}}\b")
# The start of a list item, a numbered clause or a footnote. An asterisk without a space is too common in other text.
ITEM_MARKER = re.compile(
    rf"{BULLET.pattern}|{ENUMERATOR.pattern}|{SECTION_LABEL.pattern}|(?![*∗])[{SUPERSCRIPTS}{FOOTNOTE_SYMBOLS}]"
)
_CAPTION_NUMBER = rf"\.? ?(?:(?:[A-Z][.-]?)?\d+(?:[-.–]\d+)*[a-z]?|{ROMAN_NUMERAL.upper()}\b)"
# A label and number, followed by a title. "Table 2 shows" starts a sentence instead.
CAPTION = re.compile(rf"(?i:{CAPTION_WORDS}){_CAPTION_NUMBER}(?:[.:：]? ?$|[.:：] ?\D| [-–—|] | [^a-z\d(])")
FIGURE_LABEL = re.compile(f"(?i:{FIGURE_WORDS}){_CAPTION_NUMBER}")
PAGE_NUMBER = re.compile(rf"\d{{1,4}}|{ROMAN_NUMERAL}")
_DOT_LEADER = re.compile(r"(?:[.·…] ?){3}\w{1,6}$")
# These bound the text that is matched for a dot leader and for a list marker.
_DOT_LEADER_WINDOW_LENGTH, _MAX_MARKER_LENGTH = 12, 26

FULL_STOPS = (".", "。", "।")
# Whitespace follows the first set of terminators. The second belongs to scripts without spaces.
SPACED_TERMINATORS, UNSPACED_TERMINATORS = ".!?…।؟", "。！？"
# Quotation marks and brackets that may follow a terminator.
CLOSING_PUNCTUATION = "\"'”’»)]）」』"
_TRAILING_CHARACTERS = f"{CLOSING_PUNCTUATION}{FOOTNOTE_SYMBOLS}{SUPERSCRIPTS} "
_SENTENCE_ENDINGS = (*SPACED_TERMINATORS, *UNSPACED_TERMINATORS, ":", "：")


def is_list_marker(text: str) -> bool:
    """Return True if `text` is only a bullet or an item number."""
    return len(text) <= _MAX_MARKER_LENGTH and bool(
        ENUMERATOR.fullmatch(text) or SECTION_LABEL.fullmatch(text) or BULLET.fullmatch(text)
    )


def ends_sentence(text: str) -> bool:
    """Return True if `text` ends in a terminator or a colon, ignoring closing punctuation and footnote marks."""
    return text.rstrip(_TRAILING_CHARACTERS).endswith(_SENTENCE_ENDINGS)


def is_sentence_continuation(text: str, next_text: str) -> bool:
    """Return True if `next_text` starts in lower case and `text` does not end a sentence."""
    return next_text[:1].islower() and not ends_sentence(text)


def has_dot_leader(text: str) -> bool:
    """Return True if `text` ends in a dot leader and a page number, like a table-of-contents entry."""
    return _DOT_LEADER.search(text, len(text) - _DOT_LEADER_WINDOW_LENGTH) is not None
