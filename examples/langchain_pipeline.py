"""Answer a question from the sample PDF with LangChain: python examples/langchain_pipeline.py [QUESTION]

It prints the top-ranked passage. Pass that to a chat model to generate an answer.
"""

import sys
from pathlib import Path

import minilm
from langchain_core.embeddings import Embeddings
from langchain_core.vectorstores import InMemoryVectorStore

from refinedoc_loaders.langchain import SectionLoader


class MiniLM(Embeddings):
    def embed_documents(self, texts: list[str]) -> list[list[float]]:
        return [minilm.embed(text) for text in texts]

    def embed_query(self, text: str) -> list[float]:
        return minilm.embed(text)


question = " ".join(sys.argv[1:]) or "How hot may a bearing get before the turbine shuts down?"
loader = SectionLoader(
    Path(__file__).with_name("sample.pdf"),
    chunk_size=minilm.MAX_TOKENS,
    length_function=minilm.count_tokens,
    exclude_kinds=["contents"],
)
store = InMemoryVectorStore.from_documents(loader.load(), MiniLM())
(top_result,) = store.similarity_search(question, k=1)

passage = top_result.page_content.removeprefix(top_result.metadata["section_path"]).strip()
print(f"{question}\n\n{passage}\n")
print("Source: {title}, {section_path}, page {page_label}".format(**top_result.metadata))
