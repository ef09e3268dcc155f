"""Induce the document's numbering schemes, and link each number to its predecessor and its parent."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from refinedoc_loaders.hierarchy.candidates import Candidate
from refinedoc_loaders.hierarchy.line_index import LineIndex
from refinedoc_loaders.text.numbering import SectionNumber, parse_tentative_number, reinterpret_as_letter

NO_LINK = -1
# The earlier uses of a number that are searched for the best match.
_MAX_SEARCHED_COUNT = 8
# Numbers whose left edges are this close are at the same indent, though they may be right-aligned.
_INDENT_TOLERANCE_EM = 1.0


class NumberLinks(NamedTuple):
    """Indexes of candidates, or `NO_LINK`."""

    predecessors: list[int]  # of 2.3, this is 2.2
    parents: list[int]  # of 2.3, this is 2
    sequence_starts: list[int]  # of 2.3, this is 2.1; a candidate without a predecessor starts its own


def induce_numbers(candidates: Sequence[Candidate], index: LineIndex) -> None:
    """Set `number` where an unknown label or counter recurs in one style, in any language."""
    groups: defaultdict[object, list[tuple[Candidate, SectionNumber]]] = defaultdict(list)
    for candidate in candidates:
        text, known = index.lines[candidate.start].text.strip(), candidate.number
        if known and not (text[known.length - 1 : known.length] == "." and text[known.length :][:1].islower()):
            continue  # otherwise it may be the start of "A1.b"
        if number := parse_tentative_number(text):
            groups[number.scheme, candidate.style_key.bold].append((candidate, number))
    for group in groups.values():
        is_recurring = len({number.printed for _, number in group}) > 1
        value = 0
        for candidate, number in group:
            if is_recurring or (number.values and (number.rank is not None or not number.has_label)):
                value = number.values[-1] if number.values else value + 1  # unknown numerals are taken to count up
                candidate.number = number._replace(values=number.values or (value,))


def link_numbers(candidates: Sequence[Candidate], index: LineIndex) -> NumberLinks:
    """Link the numbers. This also decides whether "I.", "V." and "X." are letters."""
    links = NumberLinks([NO_LINK] * len(candidates), [NO_LINK] * len(candidates), list(range(len(candidates))))
    by_number: dict[tuple[str, tuple[int, ...]], list[int]] = {}
    by_values: dict[tuple[int, ...], list[int]] = {}
    continued: set[int] = set()

    def find_predecessor(candidate: Candidate, number: SectionNumber) -> int:
        stem, value = number.values[:-1], number.values[-1]
        # "1A" follows "1", and a multilevel or labelled sequence may skip a number.
        steps = (1, 2, 0) if number.has_label else (1, 2) if stem else (1,)
        options = [
            (other, step)
            for step in steps
            for other in by_number.get((number.scheme, (*stem, value - step)), ())[-_MAX_SEARCHED_COUNT:]
            if step or number.printed[-1].isalpha() != candidates[other].number.printed[-1].isalpha()  # type: ignore[union-attr]
        ]
        if len(options) == 1 and _is_similar(candidates[options[0][0]], candidate):
            return options[0][0]
        x0, tolerance = index.lines[candidate.start].x0, _INDENT_TOLERANCE_EM * candidate.style.size
        ranked = [
            (is_similar, other not in continued, abs(index.lines[candidates[other].start].x0 - x0) <= tolerance, other)
            for other, step in options
            if (is_similar := _is_similar(candidates[other], candidate)) or (step == 1 and other not in continued)
        ]
        return max(ranked)[-1] if ranked else NO_LINK

    for position, candidate in enumerate(candidates):
        if not (number := candidate.number):
            continue
        predecessor = find_predecessor(candidate, number)
        if number.scheme.strip("(.)") in "Ii" and len(number.printed.strip("(（）)")) == 1:
            letter = reinterpret_as_letter(number)
            if (previous_letter := find_predecessor(candidate, letter)) > predecessor:
                candidate.number, number, predecessor = letter, letter, previous_letter
        if predecessor != NO_LINK:
            links.predecessors[position] = predecessor
            links.sequence_starts[position] = links.sequence_starts[predecessor]
            continued.add(predecessor)
        if len(number.values) > 1:
            if predecessor != NO_LINK and links.parents[predecessor] != NO_LINK:
                links.parents[position] = links.parents[predecessor]
            elif parents := by_values.get(number.values[:-1]):
                links.parents[position] = max(
                    parents[-_MAX_SEARCHED_COUNT:], key=lambda other: _rank_parent(candidates[other], candidate)
                )
        by_number.setdefault((number.scheme, number.values), []).append(position)
        if number.has_label or number.scheme in ("1", "A1", "A.", "I."):  # "Chapter 2" and "A." hold "2.1" and "A.1"
            by_values.setdefault(number.values, []).append(position)
    return links


def _is_similar(a: Candidate, b: Candidate) -> bool:
    return a.style_key[:3] == b.style_key[:3] or a.style.recognised


def _rank_parent(parent: Candidate, child: Candidate) -> tuple[bool, float, bool, int]:
    """Prefer a nearby and prominent line to a list item or an earlier use of the same number."""
    return child.page - parent.page <= 2, parent.style_key.size, parent.style_key.bold, parent.start
