"""Accuracy and invariants on generated documents with known trees, from seeds that training never uses."""

from itertools import pairwise
from statistics import mean

import pytest

from refinedoc_loaders import parse
from refinedoc_loaders.hierarchy.scorer import load_parameters
from training import section_models
from training.section_metrics import OutlineHeading, is_correct_title, score_tree
from training.sections import GENERATED_DOCUMENT_COUNT, extract_documents, train_scorer
from training.synthetic import generate_document


@pytest.fixture(scope="module")
def results():
    documents = map(generate_document, range(GENERATED_DOCUMENT_COUNT, GENERATED_DOCUMENT_COUNT + 40))
    return [(parse(pdf, workers=1), labels) for pdf, labels in documents]


def get_headings(document):
    return [OutlineHeading(s.title, s.level, s.page_start) for s in document.walk() if s.title]


def test_section_paths_are_recovered(results):
    scores = [score_tree(get_headings(document), labels) for document, labels in results]
    assert mean(score.heading_f1 for score in scores) > 0.96
    assert mean(score.path_f1 for score in scores) > 0.92


def test_titles_are_recovered(results):
    assert mean(is_correct_title(d.title, labels["title"]) for d, labels in results if labels["title"]) > 0.9


def test_levels_start_at_one_and_skip_none(results):
    for document, _ in results:
        levels = [0, *(heading.level for heading in get_headings(document))]
        assert all(level <= previous + 1 for previous, level in pairwise(levels))


def test_the_generator_is_reproducible():
    assert generate_document(7) == generate_document(7)


def test_the_score_requires_the_whole_path():
    titles = ["Quays", "North quay", "Sheds", "Locks"]
    labels = {"headings": [{"title": t, "level": n, "page": 1} for t, n in zip(titles, [1, 2, 3, 1], strict=True)]}
    headings = [OutlineHeading(title, level, 1) for title, level in zip(titles, [1, 1, 2, 1], strict=True)]
    assert score_tree(headings, labels | {"cover": [], "optional": []}) == (1, 0.75, 0.5)


def test_training_produces_the_features_that_the_package_ships(monkeypatch):
    for name in ("HEADING_EFFORT", "TITLE_EFFORT", "NESTING_EFFORT"):
        monkeypatch.setattr(section_models, name, section_models.Effort(2, 2, 1))
    trained, shipped = train_scorer(extract_documents([], 8), should_report=False), load_parameters()
    assert trained.heading.trees.feature_names == shipped.heading.trees.feature_names
    assert trained.title.trees.feature_names == shipped.title.trees.feature_names
    assert trained.nesting.feature_names == shipped.nesting.feature_names
    assert trained.cue_weights.keys() == shipped.cue_weights.keys()
