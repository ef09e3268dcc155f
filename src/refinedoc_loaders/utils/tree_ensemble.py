"""Inference for gradient-boosted trees, from the parameters that `training/boosting.py` exports."""

import msgspec
import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float32]

# A tree's leaves are the bits of one uint16.
MAX_LEAF_COUNT = 16
# Samples per step, so that the intermediate arrays stay in the CPU cache.
_CHUNK_SIZE = 256
_LOWEST_ZERO_BIT = np.zeros(2**MAX_LEAF_COUNT, np.uint8)
for _bit in range(1, MAX_LEAF_COUNT):
    _LOWEST_ZERO_BIT[2**_bit - 1 :: 2**_bit] = _bit


class EnsembleParameters(msgspec.Struct):
    """Trees padded to `MAX_LEAF_COUNT` leaves, which are numbered from left to right."""

    feature_names: list[str]
    condition_features: list[int]  # a condition holds if its feature exceeds its threshold
    condition_thresholds: list[float]
    node_conditions: list[int]  # of each internal node of each tree
    node_masks: list[int]  # the leaves of the node's left subtree, which are unreachable if its condition holds
    leaf_values: list[float]


class TreeEnsemble:
    """Evaluates every node at once with bit masks (QuickScorer, Lucchese et al. 2015), which needs no traversal."""

    def __init__(self, parameters: EnsembleParameters) -> None:
        self.feature_names = parameters.feature_names
        self._features = np.array(parameters.condition_features, np.intp)
        self._thresholds = np.array(parameters.condition_thresholds, np.float32)[:, None]
        self._leaf_values = np.array(parameters.leaf_values, np.float32)
        shape = (-1, MAX_LEAF_COUNT - 1)
        self._node_conditions = np.array(parameters.node_conditions, np.intp).reshape(shape).T.copy()
        self._node_masks = np.array(parameters.node_masks, np.uint16).reshape(shape).T[:, :, None].copy()
        self._leaf_offsets = np.arange(0, len(parameters.leaf_values), MAX_LEAF_COUNT)[:, None]

    def predict(self, features: Matrix) -> Matrix:
        """Return the log-odds of each sample. `features` has one row per feature and one column per sample."""
        scores = np.empty(features.shape[1], np.float32)
        for start in range(0, len(scores), _CHUNK_SIZE):
            conditions = (features[self._features, start : start + _CHUNK_SIZE] > self._thresholds).astype(np.uint16)
            unreachable = np.zeros((len(self._leaf_offsets), conditions.shape[1]), np.uint16)
            for indexes, masks in zip(self._node_conditions, self._node_masks, strict=True):
                excluded = conditions.take(indexes, axis=0)
                excluded *= masks
                unreachable |= excluded
            leaves = _LOWEST_ZERO_BIT.take(unreachable) + self._leaf_offsets
            scores[start : start + _CHUNK_SIZE] = self._leaf_values.take(leaves).sum(axis=0, dtype=np.float64)
        return scores
