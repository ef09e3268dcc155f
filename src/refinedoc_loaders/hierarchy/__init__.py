"""Detect the headings and their levels: candidates, features, scores, and one decoding of the whole document."""

from collections.abc import Mapping, Sequence
from typing import get_args

import numpy as np

from refinedoc_loaders.hierarchy.cues import detect_negative_cues, name_cues, select_positive_cues
from refinedoc_loaders.hierarchy.features import DescribedCandidates, describe_candidates
from refinedoc_loaders.hierarchy.features.table import Column
from refinedoc_loaders.hierarchy.line_index import LineIndex
from refinedoc_loaders.hierarchy.nesting import assign_levels, constrain_scores
from refinedoc_loaders.hierarchy.scorer import Scorer, load_scorer, to_probability
from refinedoc_loaders.hierarchy.segmentation import AcceptedHeading, split_at_headings
from refinedoc_loaders.hierarchy.title import clean_metadata_title, select_title
from refinedoc_loaders.model.candidates import HeadingCandidate, RejectedHeading
from refinedoc_loaders.model.layout import LayoutBlock, Outline
from refinedoc_loaders.model.page import Bookmark, ExtractedPage
from refinedoc_loaders.options import Evidence, HeadingCallback, Options

# A rejected candidate with these log-odds, about 1 in 20, is worth explaining.
_MIN_EXPLAINED_SCORE = -3.0


def detect_headings(
    blocks: Sequence[LayoutBlock],
    pages: Mapping[int, ExtractedPage],
    bookmarks: Sequence[Bookmark],
    options: Options,
    metadata_title: str = "",
) -> Outline:
    index, metadata_title = LineIndex(blocks, pages), clean_metadata_title(metadata_title)
    candidates, table = described = describe_candidates(index, bookmarks, options.evidence)
    if not candidates:
        return Outline(metadata_title, split_at_headings(index, []), index.style_counts, index.body_style)

    scorer = load_scorer()
    model_scores = scorer.score_headings(table)
    title = select_title(described, index, model_scores, metadata_title, scorer.score_titles)
    scores, positive_cues = constrain_scores(described, model_scores), select_positive_cues(table, options.evidence)
    scores[title.candidate_indexes] = -np.inf
    if set(options.evidence) != set(get_args(Evidence)):  # position and wording alone are not evidence
        scores[~np.any([np.zeros(len(scores)), *positive_cues.values()], axis=0)] = -np.inf
    levels = assign_levels(described, scores, scorer.score_pairs)

    negative_cues = detect_negative_cues(table)
    negative_cues["document title"] = np.isin(np.arange(len(scores)), title.candidate_indexes)
    weights = scorer.cue_weights | {"document title": np.inf, "judge_heading": np.inf}
    if options.judge_heading:
        cue_names = name_cues(positive_cues | negative_cues, weights, np.arange(len(scores)))
        judged_levels, positive_cues["judge_heading"] = _apply_callback(
            described, levels, cue_names, options.judge_heading, scorer
        )
        levels, negative_cues["judge_heading"] = judged_levels, (levels > 0) & (judged_levels == 0)

    accepted, rejected = np.flatnonzero(levels), np.flatnonzero((levels == 0) & (model_scores > _MIN_EXPLAINED_SCORE))
    headings = [
        AcceptedHeading(candidates[position], int(levels[position]), evidence)
        for position, evidence in zip(accepted, name_cues(positive_cues, weights, accepted), strict=True)
    ]
    probabilities = to_probability(model_scores[rejected]).tolist()
    rejected_headings = tuple(
        RejectedHeading(candidates[position].title, candidates[position].page, round(probability, 2), reasons)
        for position, probability, reasons in zip(
            rejected, probabilities, name_cues(negative_cues, weights, rejected), strict=True
        )
    )
    return Outline(
        title.text, split_at_headings(index, headings), index.style_counts, index.body_style, rejected_headings
    )


def _apply_callback(
    described: DescribedCandidates,
    levels: Column,
    cue_names: Sequence[tuple[str, ...]],
    judge_heading: HeadingCallback,
    scorer: Scorer,
) -> tuple[Column, Column]:
    """Return the levels under the verdicts of `judge_heading`, and which candidates it accepted."""
    verdicts = []
    for candidate, level, names in zip(described.candidates, levels.tolist(), cue_names, strict=True):
        verdict = judge_heading(
            HeadingCandidate(candidate.title, candidate.page, level or None, candidate.style, names)
        )
        if not isinstance(verdict, int | None) or (verdict is not False and verdict is not None and verdict < 1):
            raise ValueError(f"judge_heading must return True, False, None or a level from 1, not {verdict!r}")
        verdicts.append(verdict)
    is_forced = np.array([bool(verdict) for verdict in verdicts])
    is_heading = is_forced | (np.array([verdict is None for verdict in verdicts]) & (levels > 0))
    if (is_heading != (levels > 0)).any():
        levels = assign_levels(described, np.where(is_heading, np.inf, -np.inf), scorer.score_pairs)
    explicit_levels = np.array([0 if isinstance(verdict, bool | None) else verdict for verdict in verdicts])
    return np.where(explicit_levels > 0, explicit_levels, levels), is_forced
