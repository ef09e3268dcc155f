"""The trained models, which turn feature tables into log-odds. `training/sections.py` rebuilds their parameters."""

from functools import cache
from importlib.resources import files

import msgspec
import numpy as np

from refinedoc_loaders.hierarchy.features.table import Column, FeatureTable, to_matrix
from refinedoc_loaders.utils.neural_network import NetworkParameters, NeuralNetwork
from refinedoc_loaders.utils.tree_ensemble import EnsembleParameters, Matrix, TreeEnsemble


class ClassifierParameters(msgspec.Struct):
    """Two models of the same features. They make different errors, so their mean is better than either."""

    trees: EnsembleParameters
    network: NetworkParameters


class ScorerParameters(msgspec.Struct):
    training_set_digest: str
    heading: ClassifierParameters
    title: ClassifierParameters
    nesting: NetworkParameters  # its outputs are the fields of `decoder.Relations`
    cue_weights: dict[str, float]  # the log-odds that each cue adds


class Classifier:
    def __init__(self, parameters: ClassifierParameters) -> None:
        self._trees, self._network = TreeEnsemble(parameters.trees), NeuralNetwork(parameters.network)

    def score(self, table: FeatureTable) -> Column:
        features = to_matrix(table, self._trees.feature_names)
        scores: Column = (self._trees.predict(features) + self._network.predict(features)[0]) / 2
        return scores


class Scorer:
    def __init__(self, parameters: ScorerParameters) -> None:
        self.score_headings = Classifier(parameters.heading).score
        self.score_titles = Classifier(parameters.title).score
        self.cue_weights = parameters.cue_weights
        self._nesting = NeuralNetwork(parameters.nesting)

    def score_pairs(self, table: FeatureTable) -> Matrix:
        return self._nesting.predict(to_matrix(table, self._nesting.feature_names))


def load_parameters() -> ScorerParameters:
    return msgspec.json.decode(files(__package__).joinpath("parameters.json").read_bytes(), type=ScorerParameters)


@cache
def load_scorer() -> Scorer:
    return Scorer(load_parameters())


def to_probability(scores: Column) -> Column:
    probability: Column = (1 + np.tanh(scores / 2)) / 2  # the logistic function, without overflow
    return probability
