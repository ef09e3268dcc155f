"""Records: text to embed, with flat metadata and a stable id. Each framework's Documents are built from them."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, Unpack

from refinedoc_loaders.model.blocks import SourceSpan, join_blocks
from refinedoc_loaders.model.document import ParsedDocument
from refinedoc_loaders.records.chunking import split_into_chunks
from refinedoc_loaders.records.citations import SpanIndex, serialize_boxes
from refinedoc_loaders.records.grouping import RecordGroup, SectionRef, derive_id, group_blocks
from refinedoc_loaders.records.options import RecordKeywords, RecordOptions
from refinedoc_loaders.records.section_paths import format_path_prefix
from refinedoc_loaders.utils.page_ranges import format_ranges

__all__ = ["Record", "RecordKeywords", "RecordOptions", "to_records"]

Metadata = dict[str, str | int]
_INFO_KEYS = ("author", "creator", "producer", "creationdate")
# Titles and Info values are copied to every record, and vector stores limit the size of a record.
_MAX_VALUE_LENGTH = 1000
# These change whenever a file is saved or copied. All but the first come from LlamaIndex's SimpleDirectoryReader.
_VOLATILE_KEYS = frozenset({"creationdate", "file_size", "creation_date", "last_modified_date", "last_accessed_date"})


class Record(NamedTuple):
    id: str
    path: str  # the section path as plain text, or "" if `text` does not start with it
    body: str
    metadata: Metadata
    section_refs: tuple[SectionRef, ...]  # its ancestors from the top level down, then its own section
    overlap: int  # the number of characters at the start of `body` that repeat the end of the previous record

    @property
    def text(self) -> str:
        """The Markdown to embed."""
        return format_path_prefix(self.path) + self.body


def to_records(document: ParsedDocument, **options: Unpack[RecordKeywords]) -> list[Record]:
    """Return the records that the loaders build from `document`. `RecordOptions` lists the keywords."""
    return make_records(document, RecordOptions(**options))


def make_records(document: ParsedDocument, options: RecordOptions) -> list[Record]:
    builder = _RecordBuilder(document, options)
    return [record for group in group_blocks(document, options) for record in builder.build_chunks(group)]


def make_sections_with_chunks(document: ParsedDocument, options: RecordOptions) -> list[tuple[Record, list[Record]]]:
    """Return each section as one record, paired with its chunks."""
    builder = _RecordBuilder(document, options)
    groups = group_blocks(document, options)
    return [(builder.build_unsplit_record(group), list(builder.build_chunks(group))) for group in groups]


def compute_revision_id(text: str, metadata: Mapping[str, object]) -> str:
    """Return a UUID that changes when a record must be stored again: with `text` or any non-volatile metadata."""
    return derive_id(text, *(f"{key}={metadata[key]!r}" for key in sorted(metadata.keys() - _VOLATILE_KEYS)))


class _RecordBuilder:
    def __init__(self, document: ParsedDocument, options: RecordOptions) -> None:
        self._options = options
        self._pages = {page.number: page for page in document.pages}
        self._document_metadata: Metadata = {
            "source": document.source,
            "title": document.title[:_MAX_VALUE_LENGTH],
            "total_pages": document.total_pages,
            **{key: document.metadata.get(key, "")[:_MAX_VALUE_LENGTH] for key in _INFO_KEYS},
            "unreadable_pages": format_ranges(document.unreadable_pages),
        }

    def build_unsplit_record(self, group: RecordGroup) -> Record:
        if self._options.mode == "single":
            body = self._options.pages_delimiter.join(page.text for page in self._pages.values())
        else:
            body = join_blocks(group.blocks)
        return self._build_record(group, 0, body, [span for block in group.blocks for span in block.spans])

    def build_chunks(self, group: RecordGroup) -> Iterator[Record]:
        options, record = self._options, self.build_unsplit_record(group)
        prefix = format_path_prefix(record.path)
        if not group.blocks or options.fits_chunk_size(prefix + record.body):
            yield record
            return
        span_index, previous_end = SpanIndex(group.blocks), 0
        chunks = split_into_chunks(
            group.blocks, join_blocks(group.blocks), lambda body: options.fits_chunk_size(prefix + body), options
        )
        for chunk_index, (body, start, end) in enumerate(chunks):
            overlap = max(previous_end - start, 0)
            yield self._build_record(group, chunk_index, body, span_index.find_spans(start, end), overlap)
            previous_end = end

    def _build_record(
        self, group: RecordGroup, chunk_index: int, body: str, spans: Sequence[SourceSpan], overlap: int = 0
    ) -> Record:
        if chunk_index == 0 and group.heading and group.heading not in group.blocks:
            spans = [*group.heading.spans, *spans]
        page_numbers = {span.page for span in spans} or {group.page_start}
        section, page_start = group.section, min(page_numbers)
        metadata: Metadata = {
            **self._document_metadata,
            "section_title": section.section_title[:_MAX_VALUE_LENGTH],
            "section_path": section.section_path,
            "section_level": section.section_level,
            "section_id": section.section_id,
            "parent_id": group.parent_id,
            "chunk_index": chunk_index,
            "page_start": page_start,
            "page_end": max(page_numbers),
            "page_label": self._pages[page_start].label,
            "page": page_start - 1,
        }
        if self._options.boxes:
            metadata["boxes"] = serialize_boxes(spans, self._pages)
        path = section.section_path if self._options.include_path else ""
        return Record(derive_id(section.section_id, chunk_index), path, body, metadata, group.section_refs, overlap)
