"""Small-to-big retrieval: match a chunk, return its section."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from langchain_core.callbacks import AsyncCallbackManagerForRetrieverRun, CallbackManagerForRetrieverRun
from langchain_core.documents import Document
from langchain_core.indexing import RecordManager, index
from langchain_core.retrievers import BaseRetriever
from langchain_core.stores import BaseStore, InMemoryStore
from langchain_core.vectorstores import VectorStore
from pydantic import ConfigDict, Field

from refinedoc_loaders.langchain.loaders import SectionLoader, index_key

# Chunks per write. Chroma rejects more than about 5,000.
_BATCH_SIZE = 500


class SectionRetriever(BaseRetriever):
    """Search chunks in `vectorstore`, and return their sections, which `docstore` stores by id.

    Keywords of `invoke` and `ainvoke`, such as `filter` and `k`, override `search_kwargs`.
    """

    # By default, `SectionRetriever(filter=...)` would be accepted and ignored.
    model_config = ConfigDict(extra="forbid")

    vectorstore: VectorStore
    docstore: BaseStore[str, Document] = Field(default_factory=InMemoryStore)
    search_type: str = "similarity"
    search_kwargs: dict[str, Any] = Field(default_factory=dict)

    def add(self, loader: SectionLoader, record_manager: RecordManager | None = None) -> None:
        """Store the loader's sections and embed their chunks: with `record_manager`, only those that have changed."""
        chunks = self._store_sections(loader)
        if record_manager is not None:
            index(
                chunks,
                record_manager,
                self.vectorstore,
                cleanup="scoped_full",
                source_id_key="source",
                key_encoder=index_key,
            )
            return
        while batch := list(islice(chunks, _BATCH_SIZE)):
            self.vectorstore.add_documents(batch, ids=[chunk.id for chunk in batch])

    def _store_sections(self, loader: SectionLoader) -> Iterator[Document]:
        for section, chunks in loader.lazy_load_families():
            self.docstore.mset([(section.metadata["section_id"], section)])
            yield from chunks

    def _get_relevant_documents(
        self, query: str, *, run_manager: CallbackManagerForRetrieverRun, **kwargs: Any
    ) -> list[Document]:
        chunks = self.vectorstore.search(query, self.search_type, **(self.search_kwargs | kwargs))
        best_chunks = _select_best_chunks(chunks)
        return _replace_with_sections(best_chunks, self.docstore.mget(list(best_chunks)))

    async def _aget_relevant_documents(
        self, query: str, *, run_manager: AsyncCallbackManagerForRetrieverRun, **kwargs: Any
    ) -> list[Document]:
        chunks = await self.vectorstore.asearch(query, self.search_type, **(self.search_kwargs | kwargs))
        best_chunks = _select_best_chunks(chunks)
        return _replace_with_sections(best_chunks, await self.docstore.amget(list(best_chunks)))


def _select_best_chunks(ranked_chunks: list[Document]) -> dict[str, Document]:
    """Return the first chunk of each section, by section id."""
    best_chunks: dict[str, Document] = {}
    for chunk in ranked_chunks:
        best_chunks.setdefault(chunk.metadata.get("section_id") or chunk.page_content, chunk)
    return best_chunks


def _replace_with_sections(chunks: dict[str, Document], sections: list[Document | None]) -> list[Document]:
    """A chunk that was not stored by `SectionRetriever.add` has no section, and is returned unchanged."""
    return [section or chunk for section, chunk in zip(sections, chunks.values(), strict=True)]
