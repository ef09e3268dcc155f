"""Fit each model of the section tree to samples."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from refinedoc_loaders.hierarchy.cues import detect_negative_cues, detect_positive_cues
from refinedoc_loaders.hierarchy.features.table import FeatureTable, to_matrix
from refinedoc_loaders.hierarchy.nesting import constrain_scores, pair_headings
from refinedoc_loaders.hierarchy.scorer import ClassifierParameters, to_probability
from refinedoc_loaders.hierarchy.title import describe_titles
from refinedoc_loaders.utils.neural_network import NetworkParameters
from refinedoc_loaders.utils.tree_ensemble import Matrix
from training.boosting import fit_ensemble
from training.network import fit_networks
from training.section_samples import Sample, label_pairs

# Columns that other features are computed from, and that would only identify a document.
_AUXILIARY_COLUMNS = frozenset(
    {"start", "end", "page", "part", "offset", "end_offset", "x0", "toc_indent", "toc_size", "toc_bold"}
    | {"predecessor", "successor", "number_parent", "first_child", "last_child"}
)
# Random thresholds generalize to other publishers better than optimal ones do.
_TREE_SETTINGS = {"learning_rate": 0.12, "feature_fraction": 0.3, "extra_trees": True}


class Effort(NamedTuple):
    tree_count: int
    step_count: int
    network_count: int


HEADING_EFFORT, TITLE_EFFORT, NESTING_EFFORT = Effort(250, 2500, 2), Effort(80, 500, 1), Effort(0, 4000, 3)


class Dataset(NamedTuple):
    feature_names: list[str]
    features: Matrix
    labels: Matrix  # a row for each output, as `weights` has
    weights: Matrix
    folds: np.ndarray

    def exclude_fold(self, fold: int | None) -> tuple[list[str], Matrix, Matrix, Matrix]:
        is_kept = (self.folds != fold) & (self.weights[0] > 0)
        return self.feature_names, self.features[:, is_kept], self.labels[:, is_kept], self.weights[:, is_kept]


def build_heading_dataset(samples: Sequence[Sample]) -> Dataset:
    return _stack_tables((s, s.described.table, s.heading_labels, s.heading_weights * s.weight) for s in samples)


def build_title_dataset(samples: Sequence[Sample]) -> Dataset:
    rows = []
    for sample in samples:
        table = describe_titles(sample.described, sample.index, sample.heading_scores, sample.metadata_title)
        if table and "title" in sample.document.labels:
            labels = sample.title_labels[: len(table["size"])]
            # The first occurrence is the title; later ones are repetitions, and say little.
            is_repeat = labels & (table["page"] > table["page"][labels.argmax()])
            rows.append((sample, table, labels, np.where(is_repeat, 0.1, 1 + labels) * sample.edition_weight))
    return _stack_tables(rows)


def build_nesting_dataset(samples: Sequence[Sample]) -> Dataset:
    rows = []
    for sample in samples:
        selected, pairs = pair_headings(sample.described, constrain_scores(sample.described, sample.heading_scores))
        if pairs:
            rows.append((sample, pairs.table, *label_pairs(sample, selected, pairs)))
    return _stack_tables(rows)


def _stack_tables(rows: Iterable[tuple[Sample, FeatureTable, np.ndarray, np.ndarray]]) -> Dataset:
    samples, tables, labels, weights = zip(*(row for row in rows if row[1]), strict=True)
    names = [name for name in tables[0] if name not in _AUXILIARY_COLUMNS and not _is_identifier(name)]
    matrices = [to_matrix(table, names) for table in tables]
    return Dataset(
        names,
        np.hstack(matrices),
        np.atleast_2d(np.hstack(labels)).astype(np.float32),
        np.atleast_2d(np.hstack(weights)).astype(np.float32),
        np.repeat([sample.fold for sample in samples], [matrix.shape[1] for matrix in matrices]),
    )


def _is_identifier(name: str) -> bool:
    return name.endswith("_id") and not name.startswith("same_")


def fit_heading_model(dataset: Dataset, held_out_fold: int | None) -> ClassifierParameters:
    return _fit_classifier(dataset, held_out_fold, HEADING_EFFORT)


def fit_title_model(dataset: Dataset, held_out_fold: int | None) -> ClassifierParameters:
    return _fit_classifier(dataset, held_out_fold, TITLE_EFFORT)


def fit_nesting_model(dataset: Dataset, held_out_fold: int | None) -> NetworkParameters:
    return _fit_networks(dataset, held_out_fold, NESTING_EFFORT)


def _fit_classifier(dataset: Dataset, held_out_fold: int | None, effort: Effort) -> ClassifierParameters:
    names, features, labels, weights = dataset.exclude_fold(held_out_fold)
    trees = fit_ensemble(names, features, labels[0], weights[0], effort.tree_count, **_TREE_SETTINGS)
    return ClassifierParameters(trees, _fit_networks(dataset, held_out_fold, effort))


def _fit_networks(dataset: Dataset, held_out_fold: int | None, effort: Effort) -> NetworkParameters:
    network_count = effort.network_count if held_out_fold is None else 1  # one is enough to measure
    return fit_networks(*dataset.exclude_fold(held_out_fold), effort.step_count, network_count)


def fit_cue_weights(samples: Sequence[Sample]) -> dict[str, float]:
    """Return each cue's coefficient in a logistic regression, which ranks the cues by what they contribute."""
    rows = []
    for sample in samples:
        if table := sample.described.table:
            cues = {name: holds for group in detect_positive_cues(table).values() for name, holds in group.items()}
            rows.append(
                (
                    sample,
                    cues | detect_negative_cues(table),
                    sample.heading_labels,
                    sample.heading_weights * sample.weight,
                )
            )
    names, features, labels, weights = _stack_tables(rows).exclude_fold(None)
    inputs = np.vstack([features, np.ones(features.shape[1])])
    coefficients = np.zeros(len(inputs))
    for _ in range(10):  # Newton's method, with an L2 penalty of 1
        probability = to_probability(coefficients @ inputs)
        hessian = (inputs * weights[0] * probability * (1 - probability)) @ inputs.T + np.eye(len(inputs))
        coefficients -= np.linalg.solve(hessian, inputs @ (weights[0] * (probability - labels[0])) + coefficients)
    return dict(zip(names, coefficients.round(2).tolist(), strict=False))
