import pytest
from framework_fixtures import chroma_client, embed, pdf_path  # noqa: F401
from llama_index.core import MockEmbedding


@pytest.fixture
def embed_model(embed):  # noqa: F811
    class RecordingEmbedding(MockEmbedding):
        def _get_text_embedding(self, text):
            return embed(text)

        _get_query_embedding = _get_text_embedding

    return RecordingEmbedding(embed_dim=251)
