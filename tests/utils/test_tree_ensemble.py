import lightgbm
import numpy as np
import pytest

from refinedoc_loaders.utils.tree_ensemble import TreeEnsemble
from training.boosting import export_booster


@pytest.mark.parametrize("leaf_count", [2, 7, 16])
def test_predictions_equal_lightgbm(leaf_count):
    rng = np.random.default_rng(leaf_count)
    features = rng.normal(size=(6, 700)).astype(np.float32)
    features[:2] = features[:2].round()
    labels = features[0] * features[2] + features[3] > rng.normal(size=700)
    settings = {"objective": "binary", "num_leaves": leaf_count, "num_threads": 1, "verbose": -1}
    booster = lightgbm.train(settings, lightgbm.Dataset(features.T, labels), 30)
    ensemble = TreeEnsemble(export_booster(booster, list("abcdef")))
    assert ensemble.predict(features) == pytest.approx(booster.predict(features.T, raw_score=True), abs=2e-3)
    assert ensemble.predict(features[:, :0]).shape == (0,)
