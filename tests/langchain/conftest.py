import pytest
from framework_fixtures import chroma_client, embed, pdf_path  # noqa: F401
from langchain_core.embeddings import Embeddings


@pytest.fixture
def embeddings(embed):  # noqa: F811
    class RecordingEmbeddings(Embeddings):
        def embed_documents(self, texts):
            return [embed(text) for text in texts]

        def embed_query(self, text):
            return embed(text)

    return RecordingEmbeddings()
