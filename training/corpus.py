"""Labelled documents, and cross-validation folds that keep each publisher's documents together."""

import json
import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple


class LabelledDocument(NamedTuple):
    id: str
    dataset: str  # the name of its directory
    publisher: str
    path: Path
    labels: dict[str, Any]  # docs/contributing.md describes the keys


def load_documents(directory: Path) -> Iterator[LabelledDocument]:
    """Yield the documents that have labels, except those whose `part` in the optional manifest is not "fit"."""
    manifest_path = directory / "manifest.jsonl"
    entries = map(json.loads, manifest_path.read_bytes().splitlines()) if manifest_path.exists() else ()
    manifest = {entry["id"]: entry for entry in entries}
    for label_path in sorted((directory / "labels").glob("*.json")):
        document_id = label_path.stem
        entry = manifest.get(document_id, {})
        if entry.get("part", "fit") == "fit":
            publisher = entry.get("source", {}).get("github", document_id)
            pdf_path = directory / "pdfs" / f"{document_id}.pdf"
            yield LabelledDocument(
                document_id, directory.name, publisher, pdf_path, json.loads(label_path.read_bytes())
            )


def assign_folds(publishers: Sequence[str], fold_count: int, seed: int = 0) -> list[int]:
    """Return a fold for each document, given its publisher. Folds are as equal in size as the publishers allow."""
    order = sorted(set(publishers))
    random.Random(seed).shuffle(order)
    fold_sizes, fold_by_publisher = [0] * fold_count, {}
    for publisher in sorted(order, key=publishers.count, reverse=True):
        fold = fold_by_publisher[publisher] = fold_sizes.index(min(fold_sizes))
        fold_sizes[fold] += publishers.count(publisher)
    return [fold_by_publisher[publisher] for publisher in publishers]
