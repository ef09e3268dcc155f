"""Rebuild the parameters of the section tree, and report cross-validation grouped by publisher.

python -m training.sections DATASET_DIRECTORY...
"""

import argparse
import hashlib
import json
import pickle
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from random import Random
from statistics import mean

import msgspec
import numpy as np

from refinedoc_loaders import hierarchy
from refinedoc_loaders.hierarchy.nesting import assign_levels, constrain_scores
from refinedoc_loaders.hierarchy.scorer import Classifier, ClassifierParameters, Scorer, ScorerParameters
from refinedoc_loaders.hierarchy.title import select_title
from training import section_models
from training.corpus import assign_folds, load_documents
from training.section_metrics import OutlineHeading, TreeScore, is_correct_title, score_tree
from training.section_samples import ExtractedDocument, Sample, build_samples, extract_document
from training.synthetic import generate_document

PARAMETERS_PATH = Path(hierarchy.__file__).with_name("parameters.json")
# Tests use the seeds from here on, which training never sees.
GENERATED_DOCUMENT_COUNT = 400
_GENERATED = "generated"
_GENERATED_WEIGHT = 0.25
_FOLD_COUNT = 5


def extract_documents(directories: Sequence[Path], generated_count: int) -> list[ExtractedDocument]:
    documents = [
        extract_document(document.path, document.dataset, document.publisher, document.labels)
        for directory in directories
        for document in load_documents(directory)
    ]
    for seed in range(generated_count):
        pdf, labels = generate_document(seed)
        documents.append(extract_document(pdf, _GENERATED, f"{_GENERATED} {seed}", labels))
    return documents


def prepare_samples(documents: Sequence[ExtractedDocument]) -> list[Sample]:
    folds = assign_folds([document.publisher for document in documents], _FOLD_COUNT)
    samples = []
    for position, (document, fold) in enumerate(zip(documents, folds, strict=True)):
        weight = _GENERATED_WEIGHT if document.dataset == _GENERATED else 1.0
        for sample in build_samples(document, weight, Random(position)):
            sample.fold = fold
            samples.append(sample)
    return samples


def cross_validate_headings(samples: Sequence[Sample]) -> ClassifierParameters:
    """Set each sample's `heading_scores`, so that the later models learn from realistic errors. Return the full fit."""
    dataset = section_models.build_heading_dataset(samples)
    for fold in range(_FOLD_COUNT):
        classifier = Classifier(section_models.fit_heading_model(dataset, fold))
        for sample in samples:
            if sample.fold == fold:
                table = sample.described.table
                sample.heading_scores = classifier.score(table) if table else np.zeros(0)
    return section_models.fit_heading_model(dataset, None)


def evaluate_sample(sample: Sample, scorer: Scorer) -> dict[str, float]:
    """Return the figures of one held-out document. A figure is absent if it has nothing to measure."""
    described, labels = sample.described, sample.document.labels
    if not described.candidates:
        return {}

    def score_levels(scores: np.ndarray) -> TreeScore | None:
        levels = assign_levels(described, scores, scorer.score_pairs)
        headings = [
            OutlineHeading(c.title, level, c.page)
            for c, level in zip(described.candidates, levels, strict=True)
            if level
        ]
        return score_tree(headings, labels)

    title = select_title(described, sample.index, sample.heading_scores, sample.metadata_title, scorer.score_titles)
    scores = constrain_scores(described, sample.heading_scores)
    scores[title.candidate_indexes] = -np.inf
    figures = tree_score._asdict() if (tree_score := score_levels(scores)) else {}
    if labels.get("title"):
        figures["title"] = is_correct_title(title.text, labels["title"])
    if labels["headings"] and (supplied := score_levels(np.where(sample.label_indexes >= 0, np.inf, -np.inf))):
        figures["candidate_recall"] = (sample.label_indexes >= 0).sum() / len(labels["headings"])
        figures["path_f1_with_labelled_headings"] = supplied.path_f1
    return figures


def report_cross_validation(samples: Sequence[Sample], scorers: Sequence[Scorer]) -> None:
    """`scorers` has, for each fold, the models that have not seen it."""
    results: defaultdict[tuple[str, str], list[dict[str, float]]] = defaultdict(list)
    for sample in samples:
        results[sample.document.dataset, sample.edition].append(evaluate_sample(sample, scorers[sample.fold]))
    for (dataset, edition), rows in sorted(results.items()):
        names = dict.fromkeys(name for row in sorted(rows, key=len, reverse=True) for name in row)
        figures = "  ".join(f"{name} {mean(float(row[name]) for row in rows if name in row):.3f}" for name in names)
        print(f"{dataset:10}{edition:10}{len(rows):4} documents  {figures}", flush=True)


def train_scorer(documents: Sequence[ExtractedDocument], should_report: bool) -> ScorerParameters:
    samples = prepare_samples(documents)
    heading = cross_validate_headings(samples)
    titles, pairs = section_models.build_title_dataset(samples), section_models.build_nesting_dataset(samples)
    digest = hashlib.sha256(
        json.dumps([document.labels for document in documents], sort_keys=True).encode()
    ).hexdigest()
    cue_weights = section_models.fit_cue_weights(samples)

    def fit_parameters(held_out_fold: int | None) -> ScorerParameters:
        title = section_models.fit_title_model(titles, held_out_fold)
        return ScorerParameters(
            digest, heading, title, section_models.fit_nesting_model(pairs, held_out_fold), cue_weights
        )

    if should_report:
        report_cross_validation(samples, [Scorer(fit_parameters(fold)) for fold in range(_FOLD_COUNT)])
    return fit_parameters(None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directories", nargs="*", type=Path, help="datasets, each with labels/ and pdfs/")
    parser.add_argument("--output", type=Path, default=PARAMETERS_PATH)
    parser.add_argument("--cache", type=Path, help="a file that keeps the extracted pages between runs")
    parser.add_argument("--no-report", action="store_true", help="skip the cross-validation of titles and nesting")
    arguments = parser.parse_args()
    if arguments.cache and arguments.cache.exists():
        documents = pickle.loads(arguments.cache.read_bytes())
    else:
        documents = extract_documents(arguments.directories, GENERATED_DOCUMENT_COUNT)
        if arguments.cache:
            arguments.cache.write_bytes(pickle.dumps(documents))
    arguments.output.write_bytes(msgspec.json.encode(train_scorer(documents, not arguments.no_report)) + b"\n")


if __name__ == "__main__":
    main()
