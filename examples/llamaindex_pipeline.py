"""Answer a question from the sample PDF with LlamaIndex: python examples/llamaindex_pipeline.py [QUESTION]

It prints the top-ranked passage. Pass the retriever to a query engine to generate an answer.
"""

import sys
from pathlib import Path

import minilm
from llama_index.core import StorageContext, VectorStoreIndex
from llama_index.core.embeddings import BaseEmbedding
from llama_index.core.node_parser import get_leaf_nodes
from llama_index.core.retrievers import AutoMergingRetriever

from refinedoc_loaders.llamaindex import SectionNodeParser, SectionReader


class MiniLM(BaseEmbedding):
    def _get_text_embedding(self, text: str) -> list[float]:
        return minilm.embed(text)

    def _get_query_embedding(self, query: str) -> list[float]:
        return minilm.embed(query)

    async def _aget_query_embedding(self, query: str) -> list[float]:
        return minilm.embed(query)


question = " ".join(sys.argv[1:]) or "Which boats go through the lock first?"
reader = SectionReader(chunk_size=minilm.MAX_TOKENS, length_function=minilm.count_tokens, exclude_kinds=["contents"])
nodes = SectionNodeParser().get_nodes_from_documents(reader.load_data(Path(__file__).with_name("sample.pdf")))
storage = StorageContext.from_defaults()
storage.docstore.add_documents(nodes)
index = VectorStoreIndex(get_leaf_nodes(nodes), storage_context=storage, embed_model=MiniLM())
(top_result,) = AutoMergingRetriever(index.as_retriever(similarity_top_k=1), storage).retrieve(question)

print(f"{question}\n\n{top_result.text}\n")
print("Source: {title}, {section_path}, page {page_label}".format(**top_result.metadata))
