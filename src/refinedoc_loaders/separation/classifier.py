"""Score each candidate row with boosted trees, and choose one boundary between furniture and body per page edge."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from importlib.resources import files
from itertools import accumulate, chain, islice
from math import inf
from typing import NamedTuple

import msgspec
import numpy as np

from refinedoc_loaders.model.page import ExtractedPage
from refinedoc_loaders.separation import patterns
from refinedoc_loaders.separation.fast_path import find_obvious_evidence
from refinedoc_loaders.separation.features import FEATURE_NAMES, RowFeatures, compute_features
from refinedoc_loaders.separation.labels import Evidence
from refinedoc_loaders.separation.margin_rows import MarginRegion, MarginRow, PageMargins, build_page_margins
from refinedoc_loaders.separation.page_numbers import MIN_SUPPORTING_PAGE_COUNT, PageNumberIndex
from refinedoc_loaders.utils.tree_ensemble import EnsembleParameters, Matrix, TreeEnsemble

PARAMETERS_FILE_NAME = "parameters.json"
GEOMETRY_FEATURE_INDEX = FEATURE_NAMES.index("has_geometry")
# The log-odds that a row must exceed. It is positive because losing content is the worse error.
MIN_SCORE = 0.2
# Relative to the body size.
_MIN_TITLE_SIZE_EM = 1.5
# The ratio of neighbor pages with body text at a position that makes it part of the body.
_MIN_BODY_RATIO = 0.5
# Similarity (0 to 100) from which a misspelling is given as the reason.
_MIN_REPORTED_SIMILARITY = 80


class Candidates(NamedTuple):
    all_margins: list[PageMargins]
    page_numbers: PageNumberIndex
    regions: list[MarginRegion]  # those that need scores
    features: list[RowFeatures]  # of each row of `regions`

    def to_matrix(self) -> Matrix:
        """Return one row per feature and one column per candidate."""
        values = np.fromiter(chain.from_iterable(map(RowFeatures.to_values, self.features)), np.float32)
        return np.ascontiguousarray(values.reshape(-1, len(FEATURE_NAMES)).T)


class Parameters(msgspec.Struct):
    with_geometry: EnsembleParameters
    without_geometry: EnsembleParameters


class RowScorer:
    """Plain strings have their own ensemble, since the same features are weaker evidence without positions."""

    def __init__(self, parameters: Parameters) -> None:
        self._ensembles = TreeEnsemble(parameters.without_geometry), TreeEnsemble(parameters.with_geometry)

    def predict(self, features: Matrix) -> list[float]:
        """Return the log-odds that each row is furniture."""
        scores = np.empty(features.shape[1], np.float32)
        for has_geometry, ensemble in enumerate(self._ensembles):
            selected = features[GEOMETRY_FEATURE_INDEX] == has_geometry
            scores[selected] = ensemble.predict(features[:, selected])
        return list(map(float, scores))


def load_parameters() -> Parameters:
    return msgspec.json.decode(files(__package__).joinpath(PARAMETERS_FILE_NAME).read_bytes(), type=Parameters)


@cache
def load_scorer() -> RowScorer:
    return RowScorer(load_parameters())


def find_candidates(
    pages: Sequence[ExtractedPage], window_size: int, fuzzy_window_size: int, use_fast_path: bool = False
) -> Candidates:
    """With `use_fast_path`, obvious furniture is marked at once, and has no features."""
    all_margins = build_page_margins(pages, window_size)
    candidates = Candidates(all_margins, PageNumberIndex(all_margins, window_size), [], [])
    for margins in all_margins:
        supports = {row: candidates.page_numbers.find_support(row) for row in margins.rows}
        regions = []
        for region in margins.regions:
            if not region.rows:
                continue
            all_evidence = find_obvious_evidence(region, margins, supports) if use_fast_path else []
            if not all_evidence:
                regions.append(region)
            for row, evidence in zip(region.rows, all_evidence, strict=False):
                row.evidence = evidence
                if evidence is not Evidence.REPEATED:
                    _set_printed_page_number(row, supports[row].value)
        if regions:
            candidates.regions.extend(regions)
            candidates.features.extend(compute_features(margins, regions, supports, fuzzy_window_size))
    return candidates


@contextmanager
def classify_margins(
    pages: Sequence[ExtractedPage], window_size: int, fuzzy_window_size: int, scorer: RowScorer | None = None
) -> Iterator[Candidates]:
    """Yield the candidates of `pages`, with `evidence` set on each header and footer row.

    The result for a page depends on the pages within `window_size + LOCAL_WINDOW_SIZE` of it.
    """
    candidates = find_candidates(pages, window_size, fuzzy_window_size, use_fast_path=True)
    scores = iter((scorer or load_scorer()).predict(candidates.to_matrix()))
    all_features = iter(candidates.features)
    for region in candidates.regions:
        features = list(islice(all_features, len(region.rows)))
        row_count = select_boundary(list(map(_constrain_score, features, islice(scores, len(features)))))
        for row, row_features in zip(region.rows[:row_count], features, strict=False):
            _mark_furniture(row, row_features)
    yield candidates
    for margins in candidates.all_margins:
        margins.neighbors = []  # the cycles would keep every line in memory until the next full garbage collection


def _constrain_score(features: RowFeatures, score: float) -> float:
    """Return -inf for a row that has the form of content and no evidence that outweighs it, and otherwise `score`."""
    context, layout, text, repetition, _ = features
    if _is_first_occurrence_in_body(features):
        return -inf
    if repetition.match_count or repetition.similar_ratio or context.total_number_count:
        return score
    if not context.has_geometry:
        return score if text.is_page_number or repetition.renumbered_count or repetition.displaced_count else -inf
    if text.has_page_number_cell or text.has_page_label or repetition.running_count >= MIN_SUPPORTING_PAGE_COUNT:
        return score
    is_title = context.is_header and layout.size_em > _MIN_TITLE_SIZE_EM
    is_sentence = text.is_body_text and not (
        text.has_imprint or text.has_address or context.inner_has_imprint or context.outer_has_imprint
    )
    return -inf if is_title or is_sentence or (text.starts_with_division and layout.size_em >= 1) else score


def _is_first_occurrence_in_body(features: RowFeatures) -> bool:
    """Return True for a title that later pages repeat, at a position where most pages have body text."""
    context, layout, _, repetition, _ = features
    return (
        context.is_header
        and repetition.body_ratio >= _MIN_BODY_RATIO
        and layout.size_em >= 1
        and not (repetition.earlier_match_count or repetition.repeats_heading or context.total_number_count)
        and repetition.later_match_count > 0
    )


def select_boundary(scores: list[float]) -> int:
    """Return how many rows from the edge are furniture: the count with the highest total score."""
    totals = list(accumulate((score - MIN_SCORE for score in scores), initial=0.0))
    return totals.index(max(totals))


def _set_printed_page_number(row: MarginRow, value: int) -> None:
    row.printed_page_number = patterns.find_printed_form([cell.text for cell in row.cells], value)


def _mark_furniture(row: MarginRow, features: RowFeatures) -> None:
    text, repetition, support = features.text, features.repetition, features.page_number
    is_number_plausible = (
        text.has_page_number_cell or repetition.match_count or support.aligned_count >= MIN_SUPPORTING_PAGE_COUNT
    )
    # A constant number, such as that of an edition, agrees with the page sequence on one page by chance.
    is_number_variable = support.total_count > repetition.identical_count
    if is_number_variable and is_number_plausible and (support.aligned_count or text.has_page_number_cell):
        _set_printed_page_number(row, support.value)
        row.evidence = Evidence.PAGE_NUMBER if text.is_page_number else Evidence.CONTAINS_PAGE_NUMBER
    elif repetition.match_count:
        row.evidence = Evidence.REPEATED
    elif text.is_page_number:
        row.evidence = Evidence.UNCONFIRMED_PAGE_NUMBER
    elif (
        repetition.max_similarity >= _MIN_REPORTED_SIMILARITY
        or repetition.shared_cell_ratio
        or repetition.renumbered_count
        or repetition.displaced_count
    ):
        row.evidence = Evidence.SIMILAR_TEXT
    elif text.has_imprint:
        row.evidence = Evidence.IMPRINT
    elif repetition.running_count or repetition.isolated_same_style_ratio:
        row.evidence = Evidence.SAME_POSITION
    elif text.has_page_number_cell or text.has_page_label:
        row.evidence = Evidence.ISOLATED_WITH_PAGE_NUMBER
    else:
        row.evidence = Evidence.ISOLATED
