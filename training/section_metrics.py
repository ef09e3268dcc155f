"""Match headings to labels, and score a section tree. docs/benchmarks.md defines the figures."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

from rapidfuzz.fuzz import partial_ratio, ratio

from refinedoc_loaders.text.numbering import parse_section_number

# Out of 100.
_MIN_SIMILARITY = 85
# A shorter text is part of a title by chance.
_MIN_FRAGMENT_LENGTH = 8


class OutlineHeading(NamedTuple):
    title: str
    level: int
    page: int


class TreeScore(NamedTuple):
    heading_f1: float
    parent_f1: float
    path_f1: float


def get_labelled_headings(labels: dict[str, Any]) -> list[OutlineHeading]:
    return [OutlineHeading(heading["title"], heading["level"], heading["page"]) for heading in labels["headings"]]


def match_headings(headings: Sequence[OutlineHeading], expected: Sequence[OutlineHeading]) -> dict[int, int]:
    """Map indexes of `headings` to those of `expected`, one to one. Among equals the lowest `level` wins."""
    expected_by_page = defaultdict(list)
    for index, heading in enumerate(expected):
        expected_by_page[heading.page].append(index)
    options = sorted(
        (-round(similarity / 4), heading.level, index, expected_index)
        for index, heading in enumerate(headings)
        for expected_index in expected_by_page[heading.page]
        if (similarity := _compare_titles(heading.title, expected[expected_index].title)) >= _MIN_SIMILARITY
    )
    matches: dict[int, int] = {}
    matched = set()
    for _, _, index, expected_index in options:
        if index not in matches and expected_index not in matched:
            matches[index] = expected_index
            matched.add(expected_index)
    return matches


def list_ancestors(headings: Sequence[OutlineHeading]) -> list[list[int]]:
    ancestors: list[list[int]] = []
    for index, heading in enumerate(headings):
        open_indexes = [*ancestors[-1], index - 1] if index else []
        ancestors.append([other for other in open_indexes if headings[other].level < heading.level])
    return ancestors


def is_optional(heading: OutlineHeading, labels: dict[str, Any]) -> bool:
    """Return True if the labels allow `heading` and do not require it."""
    titles = [other["title"] for other in labels["optional"] if other["page"] == heading.page]
    return any(
        is_fragment(heading.title, title) or _compare_titles(heading.title, title) >= _MIN_SIMILARITY
        for title in titles
    )


def is_fragment(text: str, title: str) -> bool:
    return len(_fold_text(text)) >= _MIN_FRAGMENT_LENGTH and _fold_text(text) in _fold_text(title)


def is_correct_title(title: str, expected: str) -> bool:
    """A subtitle may be left out or included."""
    shorter, longer = sorted((_fold_text(title), _fold_text(expected)), key=len)
    return 3 * len(shorter) >= len(longer) and partial_ratio(shorter, longer) >= _MIN_SIMILARITY


def score_tree(headings: Sequence[OutlineHeading], labels: dict[str, Any]) -> TreeScore | None:
    """Return None if there is nothing to score."""
    expected = get_labelled_headings(labels)
    matches = match_headings([heading._replace(level=0) for heading in headings], expected)
    ignored = {
        index
        for index, heading in enumerate(headings)
        if index not in matches and (heading.page in labels["cover"] or is_optional(heading, labels))
    }
    ancestors, expected_ancestors = list_ancestors(headings), list_ancestors(expected)
    paths = [
        ([matches.get(other) for other in ancestors[index] if other not in ignored], expected_ancestors[expected_index])
        for index, expected_index in matches.items()
    ]
    correct_counts = len(paths), sum(a[-1:] == b[-1:] for a, b in paths), sum(a == b for a, b in paths)
    total = len(headings) - len(ignored) + len(expected)
    return TreeScore(*(2 * count / total for count in correct_counts)) if total else None


def _compare_titles(a: str, b: str) -> float:
    unnumbered = _fold_text(_strip_number(a)), _fold_text(_strip_number(b))
    return max(ratio(_fold_text(a), _fold_text(b)), ratio(*unnumbered) - 1 if all(unnumbered) else 0)


@cache
def _strip_number(title: str) -> str:
    number = parse_section_number(title)
    return title[number.length :] if number else title


@cache
def _fold_text(text: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text).casefold())
