"""Convert right-to-left lines from visual order to logical order."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

# Unicode bidirectional classes, reduced to L and R (letters), D (digits), S (number separators) and T (number units).
# B is a bracket, and N is any other character.
_BIDI_CLASSES = {"L": "L", "R": "R", "AL": "R", "EN": "D", "AN": "D", "CS": "S", "ES": "S", "ET": "T"}
_BRACKETS = frozenset("()[]{}")
_NUMBER = "(?<!T)T*+D++(?:SD++)*+T*+"
# Latin words, the characters between them, and numbers keep their left-to-right order.
_LEFT_TO_RIGHT_RUN = re.compile(f"(?:{_NUMBER})?L(?:[^R]*L)?(?:S?N?{_NUMBER})?|{_NUMBER}|D+")
_RIGHT_TO_LEFT_RUN = re.compile("R(?:[^L]*R)?")
_TO_OPENING, _TO_CLOSING = str.maketrans(")]}", "([{"), str.maketrans("([{", ")]}")
_LEADING_BRACKETS = re.compile(r"^[()\[\]{}]+(?=\w|[\"“'«]\w)")
_TRAILING_BRACKETS = re.compile(r"(?<=[^()\[\]{}])[()\[\]{}]+(?=[.,;:،؛]?$)")


def compute_logical_order(glyph_texts: Sequence[str], right_to_left: bool) -> list[int]:
    """Return the indexes of `glyph_texts`, which are in left-to-right order, in logical order."""
    classes = "".join([_get_bidi_class(glyph[0]) for glyph in glyph_texts]).replace("LBB", "LLL")
    order = list(range(len(glyph_texts)))
    for reversed_range in (
        [(0, len(glyph_texts))] if right_to_left else map(re.Match.span, _RIGHT_TO_LEFT_RUN.finditer(classes))
    ):
        for start, end in [
            *map(_extend_to_closing_bracket, _LEFT_TO_RIGHT_RUN.finditer(classes, *reversed_range)),
            reversed_range,
        ]:
            order[start:end] = order[start:end][::-1]
    return order


@lru_cache(maxsize=4096)
def _get_bidi_class(character: str) -> str:
    return "B" if character in _BRACKETS else _BIDI_CLASSES.get(unicodedata.bidirectional(character), "N")


def _extend_to_closing_bracket(run: re.Match[str]) -> tuple[int, int]:
    """Return the range of `run`, extended to the next bracket if it has an unmatched one."""
    start, end = run.span()
    return start, end + (run[0].count("B") % 2 == 1 and run.string[end : min(end + 1, run.endpos)] == "B")


def orient_brackets(word: str) -> str:
    """Orient brackets towards `word`. Fonts and backends disagree on whether a mirrored one is "(" or ")"."""
    if _BRACKETS.isdisjoint(word):
        return word
    word = _LEADING_BRACKETS.sub(lambda match: match[0].translate(_TO_OPENING), word)
    return _TRAILING_BRACKETS.sub(lambda match: match[0] if "()" in match[0] else match[0].translate(_TO_CLOSING), word)
