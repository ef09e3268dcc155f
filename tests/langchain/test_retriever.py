import asyncio

import pytest
from field_guide import build_paragraph_pdf
from langchain_core.indexing import InMemoryRecordManager
from langchain_core.vectorstores import InMemoryVectorStore

from refinedoc_loaders.langchain import SectionLoader, SectionRetriever


@pytest.mark.parametrize("record_manager", [None, InMemoryRecordManager("sections")])
def test_retriever_returns_the_section_of_the_matching_chunk(pdf_path, embeddings, embed, record_manager):
    loader = SectionLoader(pdf_path, chunk_size=300, chunk_overlap=80)
    retriever = SectionRetriever(vectorstore=InMemoryVectorStore(embeddings))
    retriever.add(loader, record_manager)
    assert max(map(len, embed.texts)) <= 300
    results, expected = retriever.invoke(loader.load()[8].page_content), SectionLoader(pdf_path).load()[1]
    assert (results[0].page_content, results[0].metadata) == (expected.page_content, expected.metadata)
    assert len({item.id for item in results}) == len(results)


@pytest.mark.parametrize("is_async", [False, True])
@pytest.mark.parametrize("search_type", ["similarity", "mmr"])
def test_call_keywords_override_search_kwargs_for_one_call(embeddings, is_async, search_type):
    retriever = SectionRetriever(
        vectorstore=InMemoryVectorStore(embeddings), search_type=search_type, search_kwargs={"k": 2}
    )
    for tenant in ("north", "south", "west"):
        retriever.add(SectionLoader(build_paragraph_pdf(f"The {tenant} quay."), name=tenant))

    def get_sources(**keywords):
        results = (
            asyncio.run(retriever.ainvoke("north", **keywords)) if is_async else retriever.invoke("north", **keywords)
        )
        return [section.metadata["source"] for section in results]

    assert get_sources(filter=lambda chunk: chunk.metadata["source"] == "west") == ["west"]
    assert get_sources(k=1) == ["north"]
    assert len(get_sources()) == 2


def test_search_keyword_in_the_constructor_is_rejected(embeddings):
    with pytest.raises(ValueError, match="filter"):
        SectionRetriever(vectorstore=InMemoryVectorStore(embeddings), filter={"source": "north"})
