"""The feature table, and aggregation over groups of its samples."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from refinedoc_loaders.utils.tree_ensemble import Matrix

Column = NDArray[Any]
# One column for each feature, with one value for each sample.
FeatureTable = dict[str, Column]


def to_matrix(table: FeatureTable, names: Sequence[str]) -> Matrix:
    return np.array([table[name] for name in names], np.float32)


def assign_ids(keys: Iterable[Hashable]) -> Column:
    """Number the distinct keys from 0, in order of first appearance."""
    ids: dict[Hashable, int] = {}
    return np.array([ids.setdefault(key, len(ids)) for key in keys], np.intp)


def count_by_group(ids: Column, weights: Column | None = None) -> Column:
    """Return, for each sample, the size of its group or the sum of the group's `weights`."""
    return np.bincount(ids, weights)[ids]


def average_by_group(ids: Column, values: Column) -> Column:
    mean: Column = (np.bincount(ids, values) / np.maximum(np.bincount(ids), 1))[ids]
    return mean


def find_group_neighbors(ids: Column) -> tuple[Column, Column]:
    """Return the index of the previous and of the next sample in each sample's group, or -1."""
    order = np.argsort(ids, kind="stable")
    is_same = ids[order[1:]] == ids[order[:-1]]
    earlier, later = order[:-1][is_same], order[1:][is_same]
    previous, following = np.full((2, len(ids)), -1)
    previous[later], following[earlier] = earlier, later
    return previous, following


def look_up(values: Column, indexes: Column, default: float = -1) -> Column:
    """Return `values[indexes]`, with `default` where an index is -1."""
    return np.where(indexes < 0, default, values[indexes])
