"""Fit the furniture classifier and write its parameters into the package.

python -m training.furniture DATASET... [--single-pages DATASET] [--cross-validate]
"""

import argparse
import json
import random
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from refinedoc_loaders import separation
from refinedoc_loaders.extraction import PdfExtractor
from refinedoc_loaders.model.page import ExtractedPage
from refinedoc_loaders.options import Options
from refinedoc_loaders.separation.classifier import (
    GEOMETRY_FEATURE_INDEX,
    PARAMETERS_FILE_NAME,
    Parameters,
    RowScorer,
    find_candidates,
)
from refinedoc_loaders.separation.features import FEATURE_NAMES
from refinedoc_loaders.separation.line_numbers import remove_line_numbers
from refinedoc_loaders.sources.reader import read_source
from refinedoc_loaders.utils.tree_ensemble import Matrix
from training.boosting import fit_ensemble
from training.corpus import assign_folds, load_documents
from training.furniture_generator import generate_bundle, generate_document
from training.furniture_samples import LabelledPage, Sample, derive_samples, label_page, remove_geometry, split_words

TREE_COUNT = 250
FOLD_COUNT = 5
GENERATED_DOCUMENT_COUNT, GENERATED_BUNDLE_COUNT = 3000, 500
GENERATED_WEIGHT, GENERATED_TEXT_WEIGHT = 0.12, 0.5
# Features that can only be evidence for furniture, or only against it. The constraints limit overfitting.
_INCREASING_FEATURES = """
    match_density gap_em block_gap_em similar_ratio extra_gap_em aligned_number_count aligned_number_ratio
    total_number_count is_repeated inner_match_ratio outer_match_ratio inner_number_count inner_has_imprint
    is_page_number has_page_number_cell has_page_label has_imprint has_address match_count match_ratio
    earlier_match_count same_side_match_ratio isolated_match_ratio shared_cell_ratio max_similarity running_count
    running_ratio repeats_heading
""".split()  # noqa: SIM905
_DECREASING_FEATURES = """
    distance_ratio unique_outer_count is_continued_later counts_division is_beside_bare_numbers wider_gap_count
    starts_with_note_marker is_body_text is_same_form content_ratio body_ratio inner_column_count size_em
    size_to_page_body ends_in_mid_sentence
""".split()  # noqa: SIM905
_SETTINGS = {
    "learning_rate": 0.12,
    "monotone_constraints": [(name in _INCREASING_FEATURES) - (name in _DECREASING_FEATURES) for name in FEATURE_NAMES],
}


class Document(NamedTuple):
    id: str
    dataset: str
    publisher: str
    pages: list[LabelledPage]


class Table(NamedTuple):
    features: Matrix
    labels: np.ndarray
    weights: np.ndarray


def extract_pages(path: Path, max_page_count: int) -> list[ExtractedPage]:
    options = Options(ocr="skip")
    with PdfExtractor(read_source(path, None, None, options.limits).load_content(), options) as extractor:
        return list(extractor.extract_pages(range(1, min(extractor.page_count, max_page_count) + 1)))


def label_pages(pages: list[ExtractedPage], furniture_texts: Sequence[Sequence[str]]) -> list[LabelledPage]:
    """Label the pages as the classifier receives them: upright, and without line numbers."""
    return [
        label_page(separation.rotate_upright(remove_line_numbers(page)[0]), texts)
        for page, texts in zip(pages, furniture_texts, strict=True)
    ]


def load_dataset(directory: Path) -> Iterator[Document]:
    for document in load_documents(directory):
        if "furniture" in document.labels:
            texts = [[item["text"] for item in items] for items in document.labels["furniture"]]
            pages = label_pages(extract_pages(document.path, len(texts)), texts)
            yield Document(document.id, document.dataset, document.publisher, pages)


def load_single_pages(directory: Path) -> Iterator[Document]:
    """`labels.json` in `directory` maps each file name to {"absent": the furniture texts}."""
    for name, labels in json.loads((directory / "labels.json").read_bytes()).items():
        pages = label_pages(extract_pages(directory / "pdfs" / name, 1), [labels["absent"]])
        yield Document(name, directory.name, name.split("_")[0], pages)


def build_table(samples: Iterable[Sample]) -> Table:
    tables = []
    for pages, weight in samples:
        window_size = separation.WINDOW_SIZE if pages[0].page.height else separation.NEIGHBOR_PAGE_COUNT
        candidates = find_candidates([labelled.page for labelled in pages], window_size, window_size)
        pages_by_number = {labelled.page.number: labelled for labelled in pages}
        labels, weights = [], []
        for margins in candidates.all_margins:
            page, is_furniture = pages_by_number[margins.number]
            for row in margins.rows:
                lengths = {index: sum(map(len, split_words(page.lines[index].text))) for index in row.line_indexes}
                furniture_length = sum(length for index, length in lengths.items() if is_furniture[index])
                labels.append(2 * furniture_length > sum(lengths.values()))
                # Labels ignore symbols, and on a short page both regions contain the furniture of the other edge.
                is_other_edge = (
                    labels[-1]
                    and not page.height
                    and 2 * abs(row.line_indexes[0] - (0 if row.is_header else len(page.lines) - 1)) > len(page.lines)
                )
                labels[-1] &= not is_other_edge
                # The pages of a long document are alike, so each counts for less.
                weights.append(any(lengths.values()) * weight * 4 / len(pages) ** 0.5)
        tables.append(Table(candidates.to_matrix(), np.array(labels, bool), np.array(weights, float)))
    return concatenate_tables(tables)


def concatenate_tables(tables: Sequence[Table]) -> Table:
    return Table(*(np.concatenate(parts, axis=-1) for parts in zip(*tables, strict=True)))


def build_document_table(document: Document) -> Table:
    return build_table(derive_samples(document.pages, random.Random(document.id)))


def generate_samples() -> Iterator[Sample]:
    rng = random.Random(0)
    for _ in range(GENERATED_DOCUMENT_COUNT):
        yield Sample(generate_document(rng, has_geometry=True), GENERATED_WEIGHT)
    for _ in range(GENERATED_BUNDLE_COUNT):
        yield Sample(generate_bundle(rng), GENERATED_WEIGHT)
    for _ in range(GENERATED_DOCUMENT_COUNT):
        yield Sample(list(map(remove_geometry, generate_document(rng, has_geometry=False))), GENERATED_TEXT_WEIGHT)


def fit_tables(tables: Sequence[Table]) -> Parameters:
    features, labels, weights = concatenate_tables(tables)
    has_geometry = features[GEOMETRY_FEATURE_INDEX] > 0
    return Parameters(
        *(
            fit_ensemble(
                FEATURE_NAMES, features[:, selected], labels[selected], weights[selected], TREE_COUNT, **_SETTINGS
            )
            for selected in (has_geometry, ~has_geometry)
        )
    )


def fit_folds(documents: Sequence[Document], tables: Sequence[Table], generated: Table) -> list[RowScorer]:
    """Return for each document a scorer that was fitted without any document of its publisher."""
    folds = assign_folds([document.publisher for document in documents], FOLD_COUNT)
    scorers = [
        RowScorer(
            fit_tables([generated, *(table for table, other in zip(tables, folds, strict=True) if other != fold)])
        )
        for fold in range(FOLD_COUNT)
    ]
    return [scorers[fold] for fold in folds]


def print_errors(documents: Sequence[Document], scorers: Sequence[RowScorer]) -> None:
    """Print for each dataset the mean ratio of furniture lines that are kept, and of body lines that are removed."""
    errors: dict[tuple[str, str], list[float]] = {}
    for document, scorer in zip(documents, scorers, strict=True):
        results = separation.separate_pages([labelled.page for labelled in document.pages], Options(), scorer)
        is_wrong: dict[bool, list[bool]] = {True: [], False: []}
        for labelled, result in zip(document.pages, results, strict=True):
            kept_lines = set(result.lines)
            for line, is_furniture in zip(labelled.page.lines, labelled.is_furniture, strict=True):
                is_wrong[is_furniture].append((line in kept_lines) == is_furniture)
        for name, flags in (("furniture kept", is_wrong[True]), ("body removed", is_wrong[False])):
            if flags:
                errors.setdefault((document.dataset, name), []).append(float(np.mean(flags)))
    for (dataset, name), ratios in sorted(errors.items()):
        print(f"{dataset}: {name} {np.mean(ratios):.4f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("datasets", nargs="+", type=Path, help="directories with pdfs/ and labels/")
    parser.add_argument("--single-pages", type=Path, help="a directory with pdfs/ and labels.json")
    parser.add_argument("--cross-validate", action="store_true", help="print error rates and write nothing")
    arguments = parser.parse_args()
    documents = [document for directory in arguments.datasets for document in load_dataset(directory)]
    documents += load_single_pages(arguments.single_pages) if arguments.single_pages else ()
    tables, generated = list(map(build_document_table, documents)), build_table(generate_samples())
    if arguments.cross_validate:
        print_errors(documents, fit_folds(documents, tables, generated))
    else:
        path = Path(separation.__file__).with_name(PARAMETERS_FILE_NAME)
        path.write_bytes(msgspec.json.encode(fit_tables([generated, *tables])) + b"\n")


if __name__ == "__main__":
    main()
