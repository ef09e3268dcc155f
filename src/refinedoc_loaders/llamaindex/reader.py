"""Records as LlamaIndex Documents."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any, Unpack

from llama_index.core.readers.base import BasePydanticReader
from llama_index.core.schema import Document, MediaResource, NodeRelationship, RelatedNodeInfo
from pydantic import ConfigDict, Field

from refinedoc_loaders.limits import Limits
from refinedoc_loaders.llamaindex.templates import TEXT_TEMPLATE, VALUE_TEMPLATE, make_metadata_template
from refinedoc_loaders.records import Record, compute_revision_id, make_records
from refinedoc_loaders.records.loader import LoaderKeywords, RecordLoader
from refinedoc_loaders.sources.discovery import Inputs
from refinedoc_loaders.sources.loader_inputs import RequestHeaders
from refinedoc_loaders.sources.source import FileSystem


class SectionReader(BasePydanticReader):
    """Read PDFs as one Document per section, without running headers and footers.

    The keywords are those of `parse` and of `to_records`, with `on_error` and `progress`.
    """

    # Options are extra fields, so that LlamaIndex serialises them. `password` must be hidden, and `limits` typed.
    model_config = ConfigDict(extra="allow")
    password: Any = Field(default=None, exclude=True, repr=False)
    limits: Limits = Field(default=Limits(), repr=False)

    def __init__(self, *, is_remote: bool = False, **options: Unpack[LoaderKeywords]) -> None:
        super().__init__(is_remote=is_remote, **options)  # type: ignore[misc]
        RecordLoader(**self._get_keywords())  # validates the options before the first file is read

    @classmethod
    def class_name(cls) -> str:
        return "SectionReader"

    def lazy_load_data(
        self,
        file: Inputs,
        extra_info: dict[str, Any] | None = None,
        fs: FileSystem = None,
        *,
        name: str | None = None,
        headers: dict[str, str] | None = None,
    ) -> Iterator[Document]:
        """`file` is a file, directory, glob, URL, bytes or stream, or an iterable of them, consumed lazily."""
        inputs = RequestHeaders(headers, fs).attach_to(file)
        for position, record in enumerate(
            RecordLoader(**self._get_keywords()).load_items(make_records, inputs, name, fs)
        ):
            yield _make_document(record, position, extra_info or {})

    async def alazy_load_data(self, *args: Any, **keywords: Any) -> Iterable[Document]:
        """Load all Documents in a thread. Iterating over a generator would block the caller's event loop."""
        return await self.aload_data(*args, **keywords)

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(type(self), **self._get_keywords()), ()  # the inherited method drops extra fields

    def _get_keywords(self) -> dict[str, Any]:
        return {key: value for key, value in self if key != "is_remote"}


class _SectionDocument(Document):
    @property
    def hash(self) -> str:
        """The inherited hash covers the file's size and dates, so one edit would re-embed the whole file."""
        escaped_path = "" if self.metadata_template == VALUE_TEMPLATE else self.metadata_template
        return compute_revision_id(escaped_path + self.text, self.metadata)


def _make_document(record: Record, position: int, extra_info: dict[str, Any]) -> Document:
    metadata = {**record.metadata, **extra_info}
    excluded_keys = [key for key in metadata if key != "section_path" or not record.path]
    # For SectionNodeParser. As metadata this would be hashed, and an edit would re-embed the sections after it.
    # Docstores persist these keys, so they cannot be renamed.
    tree_info = {"lineage": record.section_refs, "position": position, "overlap": record.overlap}
    parent = RelatedNodeInfo(node_id=record.section_refs[-1].section_id, metadata=tree_info)
    return _SectionDocument(  # type: ignore[call-arg]
        id_=record.id,
        text_resource=MediaResource(text=record.body),
        metadata=metadata,
        excluded_embed_metadata_keys=excluded_keys,
        excluded_llm_metadata_keys=excluded_keys,
        metadata_template=make_metadata_template(metadata),
        text_template=TEXT_TEMPLATE,
        relationships={NodeRelationship.PARENT: parent},
    )
