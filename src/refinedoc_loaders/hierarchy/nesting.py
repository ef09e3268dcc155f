"""Select the candidates for the decoder, and apply the constraints that overrule the trained scores."""

from collections.abc import Callable

import numpy as np

from refinedoc_loaders.hierarchy.candidates import MIN_OCCURRENCES, Candidate, StyleKey
from refinedoc_loaders.hierarchy.decoder import Relations, decode_levels
from refinedoc_loaders.hierarchy.features import DescribedCandidates
from refinedoc_loaders.hierarchy.features.pairs import HeadingPairs, describe_pairs
from refinedoc_loaders.hierarchy.features.table import Column, FeatureTable
from refinedoc_loaders.hierarchy.scorer import to_probability
from refinedoc_loaders.utils.tree_ensemble import Matrix

# The decoder never accepts a candidate whose log-odds are lower.
MIN_HEADING_SCORE = -1.7
# Log-odds that outweigh the models on one heading, though not the structure of many.
_CONSTRAINT_SCORE = 12.0
# The log-odds that a trusted bookmark adds.
_BOOKMARK_BONUS = 2.0
# The log-odds added to an unnumbered heading's being inside article 3, if article 4 is still to come.
_SEQUENCE_BONUS = 4.0
# A slide is wider than tall, with type so large that few lines fill it. Its title is in about its largest type.
_MAX_SLIDE_HEIGHT_EM, _MIN_SLIDE_TITLE_RATIO = 42, 0.9
# In a list, this ratio of the items directly precedes the next. Of bylines, this ratio follows a larger line.
_MIN_ABUTTING_RATIO, _MIN_BYLINE_RATIO = 0.5, 0.75
# The log-odds that each contrary convention takes from a candidate.
_CONVENTION_PENALTY = 2.5
# Contents entries that are indented by more than this are on a lower level.
_MIN_TOC_INDENT_EM = 0.5


def constrain_scores(described: DescribedCandidates, scores: Column) -> Column:
    """Apply trusted bookmarks, and the conventions that are too rare in the training data to be learned reliably."""
    candidates, table = described
    scores = scores - _CONVENTION_PENALTY * _count_contrary_conventions(table)
    scores = np.where(table["bookmarked"], np.maximum(scores, 0) + _BOOKMARK_BONUS, scores)
    latest_by_style: dict[StyleKey, Candidate] = {}
    for position in np.flatnonzero(scores > 0).tolist():
        candidate = candidates[position]
        previous, latest_by_style[candidate.style_key] = latest_by_style.get(candidate.style_key), candidate
        is_repeat = previous and (previous.title, previous.page + 1) == (candidate.title, candidate.page)
        # A title is printed again where its section continues.
        if is_repeat and table["line_on_page"][position] == 0 and not candidate.bookmark_level:
            scores[position] = -_CONSTRAINT_SCORE
    return np.asarray(scores)


def _count_contrary_conventions(table: FeatureTable) -> Column:
    """Count, for each candidate, the conventions by which it is something other than a heading."""
    is_plain, is_unnumbered = table["emphasis"] == 0, table["number_depth"] == 0
    is_slide = (table["page_aspect"] > 1) & (table["page_height"] < _MAX_SLIDE_HEIGHT_EM)
    is_slide_text = is_slide & (table["size_to_page_largest"] < _MIN_SLIDE_TITLE_RATIO) & (table["line_on_page"] > 0)
    abuts_sibling = (table["characters_from_predecessor"] == 0) | (table["characters_to_successor"] == 0)
    is_enumerated = (table["number_depth"] == 1) & (table["label_kind"] == 0)
    is_list_item = abuts_sibling & is_enumerated & (table["sequence_list_ratio"] >= _MIN_ABUTTING_RATIO)
    may_be_byline = table["follows_larger"] & is_unnumbered & (table["bold"] + table["is_conventional_title"] <= 0)
    has_byline_style = (table["class_count"] >= MIN_OCCURRENCES) & (table["class_follows_larger"] >= _MIN_BYLINE_RATIO)
    is_plain_caption = is_plain & (table["is_caption"] > 0)
    conventions = (
        is_slide_text,
        is_list_item,
        may_be_byline & is_plain,
        may_be_byline & has_byline_style,
        is_plain_caption,
    )
    counts: Column = np.sum(conventions, axis=0)
    return counts


def pair_headings(described: DescribedCandidates, scores: Column) -> tuple[Column, HeadingPairs | None]:
    """Return the indexes of the candidates that may be headings, and their pairs if there are two or more."""
    selected = np.flatnonzero(scores > MIN_HEADING_SCORE)
    if len(selected) < 2:
        return selected, None
    return selected, describe_pairs(*described, selected, to_probability(scores[selected]))


def assign_levels(
    described: DescribedCandidates, scores: Column, score_pairs: Callable[[FeatureTable], Matrix]
) -> Column:
    """Return the level of each candidate, or 0 if it is no heading."""
    levels = np.zeros(len(scores), np.intp)
    selected, pairs = pair_headings(described, scores)
    if pairs is None:
        levels[scores > 0] = 1
        return levels
    relations = Relations(*score_pairs(pairs.table))
    _constrain_relations(relations, pairs.table)
    levels[selected] = decode_levels(scores[selected], pairs, relations)
    return levels


def _constrain_relations(relations: Relations, table: FeatureTable) -> None:
    """Overrule the models where the document states its levels. A later constraint overrules an earlier one."""
    stays_open = relations.stays_open
    # A chapter never holds another chapter.
    stays_open[table["same_scheme_id"] & (table["later_label_kind"] > 0)] = -_CONSTRAINT_SCORE
    is_awaiting_successor = (table["earlier_label_kind"] > 0) & (table["successor_follows_later"] > 0)
    stays_open[is_awaiting_successor & (table["later_number_depth"] == 0) & (table["size_difference"] >= 0)] += (
        _SEQUENCE_BONUS
    )
    # Authors choose heading styles for their appearance, so tags and contents only separate headings that look alike.
    is_indented = (table["toc_indent_difference"] < -_MIN_TOC_INDENT_EM) & (table["earlier_number_depth"] == 0)
    stays_open[table["same_class_id"] & (is_indented | (table["tag_level_difference"] < 0))] = _CONSTRAINT_SCORE
    # Bookmarks are often flatter than the page, so equal levels are only a hint.
    stays_open[table["same_bookmark_level"]] -= _BOOKMARK_BONUS
    stays_open[table["bookmark_level_difference"] < 0] = _CONSTRAINT_SCORE
    stays_open[table["bookmark_level_difference"] > 0] = -_CONSTRAINT_SCORE
    # A section inherits its parent's kind, so text under a contents heading would be filtered out with it.
    for scores in (relations.ancestor, relations.parent, stays_open):
        scores[table["earlier_is_contents_title"] > 0] = -_CONSTRAINT_SCORE
