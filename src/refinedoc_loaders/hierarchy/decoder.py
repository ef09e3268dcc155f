"""Accept and nest the headings together, by beam search over stacks of open headings."""

from collections.abc import Mapping, Sequence
from math import inf
from typing import NamedTuple

import numpy as np

from refinedoc_loaders.hierarchy.features.pairs import HeadingPairs
from refinedoc_loaders.hierarchy.features.table import Column

# No real document nests deeper.
MAX_DEPTH = 9
# A wider beam, or a wider margin in log-odds behind the best hypothesis, gains nothing in cross-validation.
_BEAM_WIDTH, _BEAM_MARGIN = 4, 8.0
# The weights of the relations, of a heading's own score, and the bias towards acceptance, from cross-validation.
_ANCESTOR_WEIGHT, _PARENT_WEIGHT, _SIBLING_WEIGHT = 0.3, 0.3, 0.8
_HEADING_WEIGHT, _HEADING_BIAS = 1.5, 0.3


class Relations(NamedTuple):
    """For each pair of headings, the log-odds of what the earlier one is to the later one."""

    ancestor: Column
    parent: Column
    previous_sibling: Column
    stays_open: Column  # that it is an ancestor, given that it is open when the later one starts


class _Gains(NamedTuple):
    """What a hypothesis gains from each way to treat an open heading when a new one starts."""

    close: float
    keep_open: float  # in addition to `close`, as are the others
    parent: float
    previous_sibling: float


# Headings that were not paired are far apart, or a more prominent one lies between them.
_UNPAIRED_GAINS = _Gains(-0.7, -0.3, -1.2, -3.2)
# The levels so far, last first, as a linked list.
_History = tuple[int, "_History"] | None


def decode_levels(scores: Column, pairs: HeadingPairs, relations: Relations) -> list[int]:
    """Return each heading's level, or 0 to reject it. `scores` are log-odds; infinity forces acceptance."""
    ancestor, parent, sibling, stays_open = relations
    gains = zip(
        (-np.logaddexp(0, stays_open)).tolist(),
        (_ANCESTOR_WEIGHT * ancestor + stays_open).tolist(),
        (_PARENT_WEIGHT * parent).tolist(),
        (_SIBLING_WEIGHT * sibling).tolist(),
        strict=True,
    )
    gains_by_heading: list[dict[int, Sequence[float]]] = [{} for _ in scores]
    for earlier, later, pair_gains in zip(pairs.earlier.tolist(), pairs.later.tolist(), gains, strict=True):
        gains_by_heading[later][earlier] = pair_gains

    beam: dict[tuple[int, ...], tuple[float, _History]] = {(): (0.0, None)}
    for position, score in enumerate(scores.tolist()):
        beam = _advance_beam(beam, position, score, gains_by_heading[position])
    levels = []
    _, history = next(iter(beam.values()))
    while history:
        level, history = history
        levels.append(level)
    return levels[::-1]


def _advance_beam(
    beam: Mapping[tuple[int, ...], tuple[float, _History]],
    position: int,
    score: float,
    gains_by_earlier: Mapping[int, Sequence[float]],
) -> dict[tuple[int, ...], tuple[float, _History]]:
    """Extend each hypothesis by the heading at `position`, at every depth or not at all. The best comes first."""
    successors: dict[tuple[int, ...], tuple[float, _History]] = {}
    best_fit = -inf
    for stack, (total, history) in beam.items():
        open_gains = [gains_by_earlier.get(earlier, _UNPAIRED_GAINS) for earlier in stack]
        kept_gain, parent_gain = sum([gains[0] for gains in open_gains]), 0.0
        for depth, (_, keep_open, as_parent, as_sibling) in enumerate([*open_gains, (0, 0, 0, 0)][:MAX_DEPTH]):
            fit, new_stack = kept_gain + parent_gain + as_sibling, (*stack[:depth], position)
            if fit > best_fit:
                best_fit = fit
            if new_stack not in successors or total + fit > successors[new_stack][0]:
                successors[new_stack] = total + fit, (depth + 1, history)
            kept_gain, parent_gain = kept_gain + keep_open, as_parent
    if score < inf:
        # A rejection is credited with the best fit, so that only a misfit counts against a heading.
        rejection_gain = best_fit - _HEADING_WEIGHT * (score + _HEADING_BIAS)
        for stack, (total, history) in beam.items():
            successors[stack] = total + rejection_gain, (0, history)
    ranked = sorted(successors.items(), key=lambda item: item[1][0], reverse=True)[:_BEAM_WIDTH]
    return {stack: entry for stack, entry in ranked if entry[0] > ranked[0][1][0] - _BEAM_MARGIN}
