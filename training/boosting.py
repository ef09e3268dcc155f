"""Fit gradient-boosted trees with LightGBM, and export them for `TreeEnsemble`."""

from collections.abc import Sequence
from typing import Any

import lightgbm
import numpy as np
from numpy.typing import ArrayLike

from refinedoc_loaders.utils.tree_ensemble import MAX_LEAF_COUNT, EnsembleParameters, Matrix

# One thread and a fixed seed make a rebuild reproducible. Few bins and strong subsampling suit small data.
_DEFAULT_SETTINGS = {
    "objective": "binary",
    "num_leaves": MAX_LEAF_COUNT,
    "learning_rate": 0.08,
    "max_bin": 31,
    "min_data_in_leaf": 30,
    "feature_fraction": 0.4,
    "lambda_l2": 5.0,
    "use_missing": False,
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 1,
    "seed": 0,
    "verbose": -1,
}
_LEAF_VALUE_DIGITS = 4


def fit_ensemble(
    feature_names: Sequence[str],
    features: Matrix,
    labels: ArrayLike,
    weights: ArrayLike,
    tree_count: int,
    **settings: Any,
) -> EnsembleParameters:
    """Fit a binary classifier. `features` has one row per feature, without NaN; `settings` go to LightGBM."""
    dataset = lightgbm.Dataset(features.T, np.asarray(labels), weight=np.asarray(weights))
    return export_booster(lightgbm.train(_DEFAULT_SETTINGS | settings, dataset, tree_count), feature_names)


def export_booster(booster: lightgbm.Booster, feature_names: Sequence[str]) -> EnsembleParameters:
    conditions: dict[tuple[int, float], int] = {}
    node_conditions: list[int] = []
    node_masks: list[int] = []
    leaf_values: list[float] = []

    def export_subtree(node: dict[str, Any]) -> int:
        """Append the subtree's nodes and leaves, and return the mask of its leaves."""
        if "leaf_value" in node:
            leaf_values.append(round(node["leaf_value"], _LEAF_VALUE_DIGITS))
            return 1 << (len(leaf_values) - 1) % MAX_LEAF_COUNT
        left_mask = export_subtree(node["left_child"])
        condition = node["split_feature"], _round_down_to_float32(node["threshold"])
        node_conditions.append(conditions.setdefault(condition, len(conditions)))
        node_masks.append(left_mask)
        return left_mask | export_subtree(node["right_child"])

    for tree in booster.dump_model()["tree_info"]:
        padding = [0] * (MAX_LEAF_COUNT - export_subtree(tree["tree_structure"]).bit_count())
        for values in (node_conditions, node_masks, leaf_values):
            values.extend(padding)
    features, thresholds = zip(*conditions, strict=True)
    return EnsembleParameters(
        list(feature_names), list(features), list(thresholds), node_conditions, node_masks, leaf_values
    )


def _round_down_to_float32(threshold: float) -> float:
    """Return the float32 that divides float32 values as `threshold` does, in its shortest decimal form."""
    rounded = np.float32(threshold)
    return float(str(np.nextafter(rounded, np.float32(-np.inf)) if float(rounded) > threshold else rounded))
