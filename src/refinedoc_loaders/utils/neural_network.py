"""Inference for small multilayer perceptrons, from the parameters that `training/network.py` exports."""

import msgspec
import numpy as np

from refinedoc_loaders.utils.tree_ensemble import Matrix

# BLAS multiplies this many samples on the calling thread. With more it wakes a thread pool, which costs CPU time.
_CHUNK_SIZE = 16
# Samples per step, so that the activations stay in the CPU cache.
_BATCH_SIZE = 512


class NetworkParameters(msgspec.Struct):
    """Several networks of one shape, whose outputs are averaged."""

    feature_names: list[str]
    input_statistics: list[list[float]]  # minimum, maximum, mean and scale of each compressed feature
    weights: list[list[list[list[float]]]]  # by layer, network, input and output
    biases: list[list[list[float]]]  # by layer, network and output


def compress_range(values: Matrix) -> Matrix:
    """Return a signed logarithm, since features range from ratios near 0 to counts of characters."""
    compressed: Matrix = np.copysign(np.log1p(4 * abs(values)), values)
    return compressed


class NeuralNetwork:
    def __init__(self, parameters: NetworkParameters) -> None:
        self.feature_names = parameters.feature_names
        self._input_statistics = np.array(parameters.input_statistics, np.float32)
        self._weights = [np.array(layer, np.float32) for layer in parameters.weights]
        self._biases = [np.array(layer, np.float32)[:, None] for layer in parameters.biases]

    def predict(self, features: Matrix) -> Matrix:
        """Return log-odds, with one row per output. `features` has one row per feature and one column per sample."""
        minimum, maximum, mean, scale = self._input_statistics
        scores = np.empty((features.shape[1], self._biases[-1].shape[-1]), np.float32)
        for start in range(0, len(scores), _BATCH_SIZE):
            batch = features[:, start : start + _BATCH_SIZE].T
            inputs = np.zeros((len(batch) + -len(batch) % _CHUNK_SIZE, len(mean)), np.float32)
            inputs[: len(batch)] = (compress_range(batch).clip(minimum, maximum) - mean) / scale
            activations = inputs.reshape(-1, 1, _CHUNK_SIZE, len(mean))
            for weights, biases in zip(self._weights[:-1], self._biases, strict=False):
                activations = np.maximum(activations @ weights + biases, 0)
            outputs = (activations @ self._weights[-1] + self._biases[-1]).mean(axis=1)
            scores[start : start + _BATCH_SIZE] = outputs.reshape(len(inputs), -1)[: len(batch)]
        return scores.T
