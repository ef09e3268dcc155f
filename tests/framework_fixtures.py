"""Fixtures shared by the LangChain and LlamaIndex tests."""

import os
from itertools import pairwise

import pytest
from record_samples import build_handbook

os.environ.update(ANONYMIZED_TELEMETRY="False", LANGSMITH_TRACING="false")


@pytest.fixture
def pdf_path(tmp_path):
    path = tmp_path / "handbook.pdf"
    path.write_bytes(build_handbook())
    return path


@pytest.fixture
def chroma_client():
    import chromadb

    client = chromadb.EphemeralClient(chromadb.Settings(anonymized_telemetry=False, allow_reset=True))
    yield client
    client.reset()


@pytest.fixture
def embed():
    """An embedding function that counts character bigrams, and records its arguments in `texts`."""

    def embed_text(text):
        embed_text.texts.append(text)
        counts = [0.0] * 251
        for first, second in pairwise(text):
            counts[(ord(first) * 31 + ord(second)) % len(counts)] += 1
        norm = sum(count * count for count in counts) ** 0.5
        return [count / norm for count in counts]

    embed_text.texts = []
    return embed_text
