"""Normalize extracted text, so that it is searchable and safe to store."""

import re
import unicodedata

from refinedoc_loaders.extraction.backend import TextPage

# PDFium's marker for a line-end hyphen. It omits the line break that follows.
LINE_END_HYPHEN = "\ufffe"

_UNSPACED_IN_UTF8 = re.compile(b"[\xe3-\xe9]")
_PLAIN_ASCII = bytes(range(0x20, 0x7F)).replace(b"`", b"") + b"\r\n"
_INVISIBLE = "\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff\uffff"
_CONTROLS = "\x00-\x09\x0b\x0c\x0e-\x1f\x7f-\x9f"
# Characters that represent no text, or whose meaning depends on their font or width.
_OPAQUE = re.compile(f"[{_CONTROLS}\xa0\xad\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ue000-\uf8ff\ufffd{_INVISIBLE}]")
# Ligatures, Arabic and Hebrew presentation forms, and radicals that stand in for Han characters.
_VARIANTS = "\u2e80-\u2fdf\ufb00-\ufdff\ufe10-\ufe19\ufe30-\ufe48\ufe70-\ufefc"
_VARIANT = re.compile(f"[{_VARIANTS}]")
_UNSAFE = re.compile(f"[{_CONTROLS}\xad{_INVISIBLE}{LINE_END_HYPHEN}]")
_UNNORMALIZED = re.compile(f"[\xad\u0300-\u036f\u3099\u309a\ud800-\udfff\uf900-\ufaff{_VARIANTS}{_INVISIBLE}]")

# The codes of ff, fi, fl, ffi and ffl in TeX's OT1 and T1 encodings. Old files have no Unicode mapping for them.
_TEX_LIGATURES = {chr(first + n): chr(0xFB00 + n) for first in (0x0B, 0x1B) for n in range(5)}
_TEX_FONT = re.compile("Type3|$|CM|SF|EC")
# Other fonts store ligatures at any unused code.
_LIGATURE_CODES = frozenset(
    [*map(chr, range(9)), *map(chr, range(11, 32)), "\ue000", "\ue001", "\uf001", "\uf002", "\ufffd"]
)
# The width of two narrow letters, and of three.
_MIN_LIGATURE_WIDTH_EM, _MIN_TRIPLE_LIGATURE_WIDTH_EM = 0.45, 0.75
# Microsoft Word maps the characters of symbol fonts to U+F000 plus their code.
_SYMBOL_ENCODING = dict(
    zip(
        [*range(0x21, 0x7F), *range(0xA1, 0xE6), 0xF2],
        "!∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼"
        "ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…|—↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊〈®©™∑∫",
        strict=True,
    )
)
_WINGDINGS_ENCODING = {0x6F: "☐", 0xA8: "☐", 0xE0: "→", 0xE8: "→", 0xFB: "✗", 0xFC: "✓", 0xFD: "☒", 0xFE: "☑"}
_LIST_ITEM_START = re.compile(r"(?<![^\n])[^\x03] +[^\W\d]{2}")


def strip_plain_ascii(text: str) -> str:
    """Return `text` without plain ASCII. Searching the result is a cheap test of which repairs a page needs."""
    return text.encode("utf-8", "surrogatepass").translate(None, _PLAIN_ASCII).decode("utf-8", "surrogatepass")


def has_unspaced_script(text: str) -> bool:
    """Return True if `text` has kana, Han characters or CJK punctuation, judging by their UTF-8 lead bytes."""
    return _UNSPACED_IN_UTF8.search(text.encode("utf-8", "ignore")) is not None


def needs_normalization(text: str) -> bool:
    return _UNNORMALIZED.search(text) is not None


def normalize_text(text: str) -> str:
    """Return `text` in NFC, with presentation forms expanded and without control characters or lone surrogates."""
    text = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "ignore")
    text = _VARIANT.sub(lambda match: unicodedata.normalize("NFKC", match[0]).strip(), _UNSAFE.sub("", text))
    return unicodedata.normalize("NFC", text)


def normalize_phrase(text: str) -> str:
    """Return a title, label or other value as one normalized line."""
    return " ".join(filter(None, map(normalize_text, text.split())))


def map_dingbat(character: str) -> str:
    """Return the Unicode equivalent of a Wingdings `character`. Most are bullets."""
    return _WINGDINGS_ENCODING.get(ord(character) & 0xFF, "•")


def resolve_opaque_characters(text_page: TextPage, unusual_characters: str) -> str:
    """Return the page text with each opaque character replaced by exactly one character, so indexes stay valid."""
    if not _OPAQUE.search(unusual_characters):
        return text_page.text
    return _OPAQUE.sub(lambda match: _resolve_character(text_page, match.start()), text_page.text)


def _resolve_character(text_page: TextPage, index: int) -> str:
    text = text_page.text
    character, previous_character, next_character = text[index], text[index - 1 : index], text[index + 1 : index + 2]
    code = ord(character)
    if (
        character in _LIGATURE_CODES
        and "a" <= next_character <= "z"
        and (ligature := _guess_ligature(text_page, index))
    ):
        return ligature
    if character.isspace():
        return " "
    if character == "\xad":
        left, _, right, _ = text_page.get_boxes([index])
        if right > left or not next_character.strip():
            return "-"  # the soft hyphen is visible
    if unicodedata.category(character) == "Cf":
        return character if previous_character.isalnum() else " "  # `normalize_text` removes it from its word
    if 0xF020 <= code <= 0xF0FF:
        if code == 0xF020:
            return " "
        is_symbol_font = code == 0xF0B7 or "symbol" in text_page.get_text_states([index])[0].style.font.lower()
        return _SYMBOL_ENCODING.get(code & 0xFF, " ") if is_symbol_font else map_dingbat(character)
    if 0xF721 <= code <= 0xF7FF:  # Adobe's small capitals and old-style figures
        return chr(code & 0xFF) if chr(code & 0xFF).isprintable() else " "
    if _LIST_ITEM_START.match(text, index):
        return "•"
    # Private-use characters within words are letters that Unicode lacks, as in Japanese names.
    return character if 0xE000 <= code < 0xF000 and (previous_character.isalpha() or next_character.isalpha()) else " "


def _guess_ligature(text_page: TextPage, index: int) -> str:
    """Return the most likely ligature for the unmapped glyph at `index`, if a letter of the same font follows."""
    character, next_character = text_page.text[index], text_page.text[index + 1]
    text_state, next_state = text_page.get_text_states([index, index + 1])
    left, _, right, _ = text_page.get_boxes([index])
    if text_state != next_state or right - left < _MIN_LIGATURE_WIDTH_EM * text_state.style.size:
        return ""
    if _TEX_FONT.match(text_state.style.font):
        return _TEX_LIGATURES.get(character, "")
    # "Fluid", "flow" and "flat", but "field", "first" and "find".
    return "ﬁﬂﬃﬄ"[
        (next_character in "aouy") + 2 * (right - left > _MIN_TRIPLE_LIGATURE_WIDTH_EM * text_state.style.size)
    ]
