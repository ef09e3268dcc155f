import numpy as np
import pytest

from refinedoc_loaders.utils.neural_network import NeuralNetwork
from training.network import fit_networks


def test_a_fitted_network_predicts_each_output_whatever_the_batch():
    rng = np.random.default_rng(0)
    features = np.tile(rng.normal(size=(2, 1300)).astype(np.float32), (6, 1))  # redundant, as input dropout assumes
    labels = np.array([features[0] > 0, features[1] - features[0] > 0.5], np.float32)
    network = NeuralNetwork(fit_networks(list("abcdefghijkl"), features, labels, np.ones_like(labels), 400, 2))
    scores = network.predict(features)
    assert ((scores > 0) == labels).mean(axis=1).min() > 0.85
    assert network.predict(features[:, 700:705]) == pytest.approx(scores[:, 700:705], abs=1e-4)
