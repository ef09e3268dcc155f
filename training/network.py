"""Fit small multilayer perceptrons with Adam, and export them for `NeuralNetwork`."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from refinedoc_loaders.hierarchy.scorer import to_probability
from refinedoc_loaders.utils.neural_network import NetworkParameters, compress_range
from refinedoc_loaders.utils.tree_ensemble import Matrix

_HIDDEN_SIZES = (64, 32)
_BATCH_SIZE, _LEARNING_RATE, _WARMUP_STEP_COUNT = 256, 4e-3, 100
# Strong regularization: there are many samples, but they come from only a few hundred documents.
_INPUT_DROPOUT, _WEIGHT_DECAY = 0.35, 0.5
# A rare binary feature must not be scaled up without bound.
_MIN_SCALE = 0.4
_DIGITS = 3


def fit_networks(
    feature_names: Sequence[str],
    features: Matrix,
    labels: Matrix,
    weights: Matrix,
    step_count: int,
    network_count: int,
) -> NetworkParameters:
    """Fit binary classifiers. `features` has a row per feature; `labels` and `weights` have a row per output."""
    inputs = compress_range(features.T)
    minimum, maximum = np.quantile(inputs, [0.0005, 0.9995], axis=0).astype(np.float32)
    inputs = inputs.clip(minimum, maximum)
    mean, scale = inputs.mean(axis=0), np.maximum(inputs.std(axis=0), _MIN_SCALE)
    inputs = np.ascontiguousarray((inputs - mean) / scale)
    networks = [_fit_network(inputs, labels.T, weights.T, step_count, seed) for seed in range(network_count)]
    layers = [np.array(layer, np.float64).round(_DIGITS).tolist() for layer in zip(*networks, strict=True)]
    statistics = np.array([minimum, maximum, mean, scale], np.float64).round(_DIGITS).tolist()
    return NetworkParameters(list(feature_names), statistics, layers[: len(layers) // 2], layers[len(layers) // 2 :])


def _fit_network(inputs: Matrix, labels: Matrix, weights: Matrix, step_count: int, seed: int) -> list[Matrix]:
    """Return the weights of each layer, then the biases of each."""
    rng = np.random.default_rng(seed)
    sizes = [inputs.shape[1], *_HIDDEN_SIZES, labels.shape[1]]
    matrices = [(rng.normal(size=shape) / shape[0] ** 0.5).astype(np.float32) for shape in pairwise(sizes)]
    biases = [np.zeros(size, np.float32) for size in sizes[1:]]
    parameters = [*matrices, *biases]
    first_moments, second_moments = ([np.zeros_like(parameter) for parameter in parameters] for _ in range(2))
    sample_weights = weights.max(axis=1).astype(np.float64)
    batches = rng.choice(len(inputs), (step_count, _BATCH_SIZE), p=sample_weights / sample_weights.sum())
    output_weights = (weights / np.maximum(sample_weights, 1e-9)[:, None] / _BATCH_SIZE).astype(np.float32)
    # Slicing one large mask is much faster than drawing a new one for each batch.
    masks = (rng.random((40 * _BATCH_SIZE, sizes[0])) > _INPUT_DROPOUT).astype(np.float32) / (1 - _INPUT_DROPOUT)
    for step, batch in enumerate(batches, 1):
        offset = rng.integers(len(masks) - _BATCH_SIZE)
        activations = [inputs[batch] * masks[offset : offset + _BATCH_SIZE]]
        for matrix, bias in zip(matrices[:-1], biases, strict=False):
            activations.append(np.maximum(activations[-1] @ matrix + bias, 0))
        probabilities = to_probability(activations[-1] @ matrices[-1] + biases[-1])
        errors = [(probabilities - labels[batch]) * output_weights[batch]]
        for matrix, activation in zip(matrices[:0:-1], activations[:0:-1], strict=True):
            errors.insert(0, (errors[0] @ matrix.T) * (activation > 0))
        gradients = [activation.T @ error for activation, error in zip(activations, errors, strict=True)]
        gradients += [error.sum(axis=0) for error in errors]
        rate = _LEARNING_RATE * min(step / _WARMUP_STEP_COUNT, 1) * (1 - step / step_count)
        for parameter, first, second, gradient in zip(
            parameters, first_moments, second_moments, gradients, strict=True
        ):
            first += 0.1 * (gradient - first)
            second += 0.01 * (gradient * gradient - second)
            parameter -= rate * (first / (np.sqrt(second) + 1e-6) + (parameter.ndim > 1) * _WEIGHT_DECAY * parameter)
    return parameters
