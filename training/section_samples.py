"""Turn labelled documents into training samples for the section tree."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from random import Random
from typing import Any, NamedTuple, get_args

import numpy as np

from refinedoc_loaders.hierarchy.features import DescribedCandidates, describe_candidates
from refinedoc_loaders.hierarchy.features.pairs import HeadingPairs
from refinedoc_loaders.hierarchy.features.table import Column
from refinedoc_loaders.hierarchy.line_index import LineIndex
from refinedoc_loaders.hierarchy.title import clean_metadata_title
from refinedoc_loaders.options import Evidence, Options
from refinedoc_loaders.pipeline.page_stages import PageLayout, run_page_stages
from refinedoc_loaders.pipeline.readers import DocumentInfo, LineReader, PdfReader
from refinedoc_loaders.sources.reader import read_source
from refinedoc_loaders.sources.source import Input
from refinedoc_loaders.utils.tree_ensemble import Matrix
from training.section_metrics import (
    OutlineHeading,
    get_labelled_headings,
    is_correct_title,
    is_fragment,
    is_optional,
    list_ancestors,
    match_headings,
)

_ALL_EVIDENCE: tuple[Evidence, ...] = get_args(Evidence)
_PRINTED_EVIDENCE = tuple(name for name in _ALL_EVIDENCE if name not in ("bookmarks", "tags"))
# The weights of a document's other editions, against 1 for the bare one.
_PUBLISHED_WEIGHT, _EXCERPT_WEIGHT, _DEGRADED_WEIGHT = 0.6, 0.4, 0.2
_MIN_EXCERPT_PAGE_COUNT = 3
# The weight of a cover line or the title, which the product rejects though the labels do not judge them.
_FRONT_MATTER_WEIGHT = 0.5
# The weight of a pair whose earlier heading is optional.
_OPTIONAL_PAIR_WEIGHT = 0.2


class ExtractedDocument(NamedTuple):
    dataset: str
    publisher: str
    labels: dict[str, Any]
    info: DocumentInfo
    layouts: list[PageLayout]
    plain_layouts: list[PageLayout]  # of its lines as strings, without geometry or style


@dataclass
class Sample:
    """One edition of a document."""

    document: ExtractedDocument
    edition: str  # "bare", "published", "excerpt", "masked" or "plain"
    edition_weight: float
    index: LineIndex
    metadata_title: str
    described: DescribedCandidates
    label_indexes: Column  # of each candidate among the labelled headings, or -1
    heading_labels: Column
    heading_weights: Column
    title_labels: Column
    fold: int = -1  # -1 is in every training set
    heading_scores: Column = field(init=False)  # from a model that has not seen its publisher

    @property
    def weight(self) -> float:
        """The weight of each candidate. Figures are means over documents, so long ones must not dominate."""
        return self.edition_weight * (30 / (len(self.document.labels["headings"]) + 15)) ** 0.7


def extract_document(pdf: Input, dataset: str, publisher: str, labels: dict[str, Any]) -> ExtractedDocument:
    options = Options(ocr="skip", pages=f"1-{labels['pages']}")
    with PdfReader(read_source(pdf), options) as reader:
        info, layouts = reader.read_info(), run_page_stages(reader, reader.batches, options)
    pages = [[line.text for block in layout.blocks for line in block.lines] for layout in layouts]
    with LineReader(pages, None, options) as reader:
        return ExtractedDocument(
            dataset, publisher, labels, info, layouts, run_page_stages(reader, reader.batches, options)
        )


def build_samples(document: ExtractedDocument, weight: float, rng: Random) -> Iterator[Sample]:
    """Yield editions with different evidence, so that the models work with `evidence=` and with plain strings."""
    index = _build_index(document.layouts)
    yield _build_sample(document, "bare", weight, index, _PRINTED_EVIDENCE)
    if document.info.bookmarks or document.info.metadata.get("title") or any(line.tag for line in index.lines):
        yield _build_sample(document, "published", weight * _PUBLISHED_WEIGHT, index, _ALL_EVIDENCE)
    if len(document.layouts) >= 2 * _MIN_EXCERPT_PAGE_COUNT and rng.random() < 0.6:
        excerpt = _take_first_pages(document, rng.randint(_MIN_EXCERPT_PAGE_COUNT, len(document.layouts) // 2))
        yield _build_sample(
            excerpt, "excerpt", weight * _EXCERPT_WEIGHT, _build_index(excerpt.layouts), _PRINTED_EVIDENCE
        )
    if rng.random() < 0.5:
        yield _build_sample(
            document, "plain", weight * _DEGRADED_WEIGHT, _build_index(document.plain_layouts), _PRINTED_EVIDENCE
        )
    else:
        masked = rng.sample(("contents", "numbering", "style", "running_heads"), 2)
        evidence = tuple(name for name in _ALL_EVIDENCE if name not in masked)
        yield _build_sample(document, "masked", weight * _DEGRADED_WEIGHT, index, evidence)


def _take_first_pages(document: ExtractedDocument, page_count: int) -> ExtractedDocument:
    """Return a short document, in which a style or a number sequence has few members."""
    headings = [heading for heading in document.labels["headings"] if heading["page"] <= page_count]
    return document._replace(labels=document.labels | {"headings": headings}, layouts=document.layouts[:page_count])


def _build_index(layouts: list[PageLayout]) -> LineIndex:
    blocks = [block for layout in layouts for block in layout.blocks]
    return LineIndex(blocks, {layout.page.number: layout.page for layout in layouts})


def _build_sample(
    document: ExtractedDocument, edition: str, weight: float, index: LineIndex, evidence: tuple[Evidence, ...]
) -> Sample:
    labels, expected = document.labels, get_labelled_headings(document.labels)
    candidates, table = described = describe_candidates(index, document.info.bookmarks, evidence)
    # Of two lines with a label's text, the more prominent is the heading.
    headings = [OutlineHeading(c.title, -round(c.style_key.size + c.style_key.bold), c.page) for c in candidates]
    matches = match_headings(headings, expected)
    unmatched = [heading for position, heading in enumerate(expected) if position not in matches.values()]
    label_indexes = np.array([matches.get(position, -1) for position in range(len(candidates))], np.intp)
    title_labels = np.array(
        [bool(labels.get("title")) and is_correct_title(c.title, labels["title"]) for c in candidates], bool
    )
    heading_labels, heading_weights = label_indexes >= 0, np.ones(len(candidates))
    for position in np.flatnonzero(label_indexes < 0):
        heading = headings[position]
        if table["is_contents_title"][position]:  # optional in the labels, but it gives a section its kind
            heading_labels[position] = True
        elif title_labels[position] or heading.page in labels["cover"]:
            heading_weights[position] = _FRONT_MATTER_WEIGHT
        elif is_optional(heading, labels) or any(_overlaps(heading, other) for other in unmatched):
            heading_weights[position] = 0
    metadata_title = clean_metadata_title(document.info.metadata.get("title", "")) if edition == "published" else ""
    return Sample(
        document,
        edition,
        weight,
        index,
        metadata_title,
        described,
        label_indexes,
        heading_labels,
        heading_weights,
        title_labels,
    )


def _overlaps(a: OutlineHeading, b: OutlineHeading) -> bool:
    return a.page == b.page and (is_fragment(a.title, b.title) or is_fragment(b.title, a.title))


def label_pairs(sample: Sample, selected: Column, pairs: HeadingPairs) -> tuple[Matrix, Matrix]:
    """Return the labels and the weights of `pairs`, with a row for each field of `Relations`."""
    label_indexes = sample.label_indexes[selected]
    present = set(label_indexes.tolist())
    ancestors: dict[int, list[int]] = {}
    open_before: dict[int, list[int]] = {}
    stack: list[int] = []
    for position, all_ancestors in enumerate(list_ancestors(get_labelled_headings(sample.document.labels))):
        if position in present:
            ancestors[position], open_before[position] = [other for other in all_ancestors if other in present], stack
            stack = [*ancestors[position], position]
    rows = []
    for earlier, later in zip(label_indexes[pairs.earlier].tolist(), label_indexes[pairs.later].tolist(), strict=True):
        path, stack = ancestors.get(later, []), open_before.get(later, [])
        rows.append((earlier in path, path[-1:] == [earlier], stack[len(path) :][:1] == [earlier], earlier in stack))
    is_ancestor, is_parent, is_sibling, is_open = np.array(rows).T
    # A false heading is open until the next true one, which must close it.
    true_count = np.cumsum(label_indexes >= 0)
    is_open |= (label_indexes[pairs.earlier] < 0) & (true_count[pairs.later - 1] == true_count[pairs.earlier])
    earlier_weights = np.where(sample.heading_weights[selected] == 0, _OPTIONAL_PAIR_WEIGHT, 1)[pairs.earlier]
    weights = sample.weight * earlier_weights * (label_indexes[pairs.later] >= 0)
    return (
        np.array([is_ancestor, is_parent, is_sibling, is_ancestor], np.float32),
        np.array([weights, weights, weights, weights * is_open], np.float32),
    )
