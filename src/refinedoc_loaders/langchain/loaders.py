"""Records as LangChain Documents."""

from collections.abc import Iterator
from typing import Unpack

from langchain_core.document_loaders import BaseBlobParser, BaseLoader
from langchain_core.documents import Document
from langchain_core.documents.base import Blob

from refinedoc_loaders.records import Record, compute_revision_id, make_records, make_sections_with_chunks
from refinedoc_loaders.records.loader import LoaderKeywords, RecordLoader
from refinedoc_loaders.sources.discovery import Inputs, is_single_input
from refinedoc_loaders.sources.loader_inputs import ReplayableIterator, RequestHeaders
from refinedoc_loaders.sources.remote import make_url_name
from refinedoc_loaders.sources.source import FileSystem, is_url


class SectionLoader(BaseLoader):
    """Load PDFs as one Document per section, without running headers and footers.

    `file_path` is a file, directory, glob, URL, bytes or stream, or an iterable of them. An iterator is consumed
    lazily. `name` replaces the path of a single input in `source` and in ids. Paths are on the fsspec file system `fs`,
    if given. `headers` are sent with HTTP requests. The other keywords are those of `parse` and of `to_records`, with
    `on_error` and `progress`.
    """

    def __init__(
        self,
        file_path: Inputs,
        _password: str | bytes | None = None,  # positional, as in PyPDFLoader; the keyword is in `options`
        headers: dict[str, str] | None = None,
        *,
        name: str | None = None,
        fs: FileSystem = None,
        **options: Unpack[LoaderKeywords],
    ) -> None:
        if isinstance(file_path, Iterator) and not is_single_input(file_path):
            file_path = ReplayableIterator(file_path)
        self.file_path, self.name, self._fs = file_path, name, fs
        self._headers = RequestHeaders(headers, fs)
        options.setdefault("password", _password)
        self._record_loader = RecordLoader(**options)

    def lazy_load(self) -> Iterator[Document]:
        yield from map(
            _make_document, self._record_loader.load_items(make_records, self._get_inputs(), self.name, self._fs)
        )

    def lazy_load_families(self) -> Iterator[tuple[Document, list[Document]]]:
        """Yield each section as one Document, paired with the chunks that `lazy_load` yields for it."""
        pairs = self._record_loader.load_items(make_sections_with_chunks, self._get_inputs(), self.name, self._fs)
        for section, chunks in pairs:
            section_id = section.section_refs[-1].section_id
            yield _make_document(section._replace(id=section_id)), list(map(_make_document, chunks))

    def _get_inputs(self) -> Inputs:
        inputs = iter(self.file_path) if isinstance(self.file_path, ReplayableIterator) else self.file_path
        return self._headers.attach_to(inputs)


class SectionParser(BaseBlobParser):
    """Parse PDF blobs into the same Documents as `SectionLoader`."""

    def __init__(self, **options: Unpack[LoaderKeywords]) -> None:
        self._record_loader = RecordLoader(**options)

    def lazy_parse(self, blob: Blob) -> Iterator[Document]:
        if blob.data is None and blob.path and blob.source == str(blob.path):
            records = self._record_loader.load_items(make_records, blob.path)  # by path, so that ids equal the loader's
        else:
            data, name = blob.as_bytes(), blob.source
            if isinstance(name, str) and is_url(name):
                name = make_url_name(name, data)
            records = self._record_loader.load_items(make_records, data, name)
        yield from map(_make_document, records)


def index_key(document: Document) -> str:
    """A `key_encoder` for `index` that ignores the metadata that changes whenever a file is saved."""
    return compute_revision_id(document.page_content, document.metadata)


def _make_document(record: Record) -> Document:
    return Document(record.text, id=record.id, metadata=record.metadata)
