"""Unicode ranges of writing systems, for use in the character classes of regular expressions."""

import re

HAN = "\u3005\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
KANA = "\u3041-\u30fa\u30fc-\u30ff\u31f0-\u31ff"
HANGUL = "\uac00-\ud7a3"
# Thai, Lao, Burmese and Khmer. They put spaces between phrases, but not between words.
SOUTHEAST_ASIAN = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"
# Radicals, CJK punctuation, and full-width and half-width forms.
_CJK_SYMBOLS = "\u2e80-\u2fdf\u3001-\u303f\u30fb\uff01-\uff9f"
# Chinese and Japanese, which are written without spaces. Korean has spaces.
UNSPACED_CHARACTERS = HAN + KANA + _CJK_SYMBOLS
# Hebrew to Arabic, and their presentation forms.
RIGHT_TO_LEFT_RUN = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]+")


def count_right_to_left(text: str) -> int:
    return sum(map(len, RIGHT_TO_LEFT_RUN.findall(text)))


def is_right_to_left(text: str) -> bool:
    """Return True if over a third of `text` is Arabic or Hebrew. Such text often includes Latin terms."""
    if text.isascii() or 3 * len(text.encode("ascii", "ignore")) >= 2 * len(text):
        return False
    return 3 * count_right_to_left(text) > len(text)
