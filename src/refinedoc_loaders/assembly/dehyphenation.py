"""Resolve the line breaks of a paragraph, using the document's vocabulary as evidence."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import chain, filterfalse, pairwise

from refinedoc_loaders.model.layout import LayoutBlock
from refinedoc_loaders.model.lines import TEXT, Cell, Line
from refinedoc_loaders.text.patterns import UNSPACED

_HYPHENS = "-‐"
_LETTER = r"[^\W\d_]"
_TRAILING_WORD = re.compile(rf"(?<!{_LETTER}){_LETTER}+$")
_LEADING_WORD = re.compile(rf"{_LETTER}+")
_COMPOUND = re.compile(rf"{_LETTER}++(?:[-\0]{_LETTER}++)*+")
# These bound the search for a line's last word.
_MAX_WORD_LENGTH, _MAX_URL_LENGTH = 60, 200
# Shorter words, such as "in" and "to", are also common syllables.
_MIN_COMPOUND_PART_LENGTH = 3
# If hard hyphens end lines this many times as often as soft hyphens, the document is typeset without hyphenation.
_HARD_TO_SOFT_HYPHEN_RATIO = 4
# These follow a suspended hyphen, as in "pre- and post-war".
_CONJUNCTIONS = frozenset(("and", "or", "und", "oder", "bzw", "et", "ou"))
_TRAILING_URL = re.compile(r"(?:://|www\.)\S*$")


class Dehyphenator:
    """Joins the lines of one document. Its vocabulary is built only if a line ends in a hyphen."""

    def __init__(self, blocks: Sequence[LayoutBlock]) -> None:
        self._blocks = blocks

    def resolve_line_breaks(self, texts: list[str]) -> list[str]:
        """Return the lines `texts`, each with the ending that it needs to be concatenated with the next."""
        return [*map(self._resolve_line_break, texts, texts[1:]), texts[-1]]

    def _resolve_line_break(self, text: str, next_text: str) -> str:
        """Return `text` as it precedes `next_text`: with a trailing space, unchanged, or without its hyphen."""
        last_char = text[-1]
        if last_char.isascii() and last_char not in "-/" and next_text[0].isascii():
            return text + " "
        if last_char in _HYPHENS:
            return self._resolve_hyphen(text, next_text)
        if last_char == "/":
            omits_space = bool(_TRAILING_URL.search(text[-_MAX_URL_LENGTH:])) and not next_text[0].isupper()
        elif last_char in "–—":
            omits_space = text[-2:-1] not in ("", " ")
        else:
            omits_space = bool(UNSPACED.match(last_char) or (not last_char.isalpha() and UNSPACED.match(next_text)))
        return text if omits_space else text + " "

    def _resolve_hyphen(self, text: str, next_text: str) -> str:
        stem = text[-_MAX_WORD_LENGTH:-1]
        if not stem or stem[-1] == " ":
            return text + " "
        stem = stem.rpartition(" ")[2]
        left_match, right_match = _TRAILING_WORD.search(stem), _LEADING_WORD.match(next_text)
        if not left_match or not right_match or _TRAILING_URL.search(stem):
            return text
        words, hyphenated_pairs, uses_hyphenation = self._vocabulary
        left_part, right_part = left_match[0].lower(), right_match[0].lower()
        if (left_part, right_part) in hyphenated_pairs:
            return text
        if left_part + right_part in words:
            return text[:-1]
        if right_part in _CONJUNCTIONS:
            return text + " "
        is_compound = (
            not uses_hyphenation
            or len(left_part) == 1
            or left_match[0][-1].isupper() != right_match[0][0].isupper()
            or (
                min(len(left_part), len(right_part)) >= _MIN_COMPOUND_PART_LENGTH
                and left_part in words
                and right_part in words
            )
        )
        return text if is_compound else text[:-1]

    @cached_property
    def _vocabulary(self) -> tuple[set[str], set[tuple[str, str]], bool]:
        """The unbroken words, the word pairs hyphenated within a line, and whether the document uses hyphenation."""
        text = "\n".join(map(TEXT, chain.from_iterable(map(_get_text_units, self._blocks))))
        lines = text.replace("‐", "-").replace("-\n", "\0").split("\n")
        tokens = set(chain.from_iterable(map(str.split, lines)))  # line by line, so that duplicates are freed early
        words = set(map(str.lower, filter(str.isalpha, tokens)))
        hyphenated_pairs: set[tuple[str, str]] = set()
        line_end_tokens = []
        for token in set(_COMPOUND.findall(" ".join(filterfalse(str.isalpha, tokens)).lower())):
            if "\0" in token:
                line_end_tokens.append(token)
            elif "-" in token:
                parts = token.split("-")
                words.update(parts)
                hyphenated_pairs.update(pairwise(parts))
            else:
                words.add(token)
        soft_hyphen_count = sum(token.replace("\0", "") in words for token in line_end_tokens)
        hard_hyphen_count = sum(tuple(token.split("\0")) in hyphenated_pairs for token in line_end_tokens)
        return words, hyphenated_pairs, soft_hyphen_count * _HARD_TO_SOFT_HYPHEN_RATIO >= hard_hyphen_count - 1


def _get_text_units(block: LayoutBlock) -> Sequence[Line | Cell]:
    """Return the lines of `block`, or its cells for a table, whose line breaks are within cells."""
    return [cell for row in block.lines for cell in row.cells] if block.kind == "table" else block.lines
