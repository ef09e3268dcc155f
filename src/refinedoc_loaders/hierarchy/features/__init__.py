"""The feature table of the candidates. Features describe; they decide nothing."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from refinedoc_loaders.hierarchy.bookmarks import match_bookmarks
from refinedoc_loaders.hierarchy.candidate_search import find_candidates
from refinedoc_loaders.hierarchy.candidates import Candidate
from refinedoc_loaders.hierarchy.features.groups import add_group_features
from refinedoc_loaders.hierarchy.features.structure import (
    add_navigation_features,
    add_numbering_features,
    add_region_features,
)
from refinedoc_loaders.hierarchy.features.table import FeatureTable
from refinedoc_loaders.hierarchy.features.typography import (
    add_position_features,
    add_style_features,
    add_surrounding_features,
)
from refinedoc_loaders.hierarchy.features.wording import add_wording_features
from refinedoc_loaders.hierarchy.line_index import LineIndex
from refinedoc_loaders.hierarchy.number_sequences import induce_numbers
from refinedoc_loaders.hierarchy.regions import detect_regions
from refinedoc_loaders.hierarchy.title_matching import TitleMatcher
from refinedoc_loaders.hierarchy.toc import find_toc, match_toc
from refinedoc_loaders.model.page import Bookmark
from refinedoc_loaders.options import Evidence


class DescribedCandidates(NamedTuple):
    candidates: list[Candidate]
    table: FeatureTable  # empty without candidates


def describe_candidates(
    index: LineIndex, bookmarks: Sequence[Bookmark], evidence: Collection[Evidence]
) -> DescribedCandidates:
    """Find the candidates and compute their features, as if the document had only the given kinds of `evidence`."""
    if not index.lines:
        return DescribedCandidates([], {})
    matcher = TitleMatcher(find_candidates(index), index)
    toc_entries = find_toc(matcher, index)
    if toc_entries and "contents" in evidence:
        match_toc(toc_entries, matcher, index)
    if "bookmarks" in evidence:
        match_bookmarks(bookmarks, matcher, index)
    candidates = matcher.list_candidates()
    if not candidates:
        return DescribedCandidates([], {})
    if "numbering" in evidence:
        induce_numbers(candidates, index)
    else:
        for candidate in candidates:
            candidate.number = None
    if "style" not in evidence:
        for candidate in candidates:
            candidate.style_key = candidate.style_key._replace(
                size=index.body_style.size, bold=False, italic=False, color_index=0, uppercase=False
            )

    table = dict(zip(("start", "end", "page"), np.array([(c.start, c.end, c.page) for c in candidates]).T, strict=True))
    add_wording_features(table, candidates)
    add_style_features(table, candidates, index, "style" in evidence)
    add_position_features(table, candidates, index)
    add_surrounding_features(table, index)
    add_numbering_features(table, candidates, index)
    add_navigation_features(table, candidates, index, evidence)
    add_region_features(table, candidates, index, detect_regions(candidates, index, toc_entries))
    table["on_listing_page"] &= "contents" in evidence
    add_group_features(table, candidates)
    return DescribedCandidates(candidates, table)
