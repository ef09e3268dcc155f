import os
from operator import attrgetter

import fsspec
import pytest
from field_guide import build_paragraph_pdf
from http_server import run_http_server

from refinedoc_loaders.options import Options
from refinedoc_loaders.pipeline.batch import parse_many


@pytest.fixture(scope="session")
def pdf_bytes():
    return build_paragraph_pdf("An otter swims beside the quiet river.")


@pytest.fixture
def load_source_names():
    return lambda inputs, **keywords: list(parse_many(inputs, Options(workers=1), attrgetter("source"), **keywords))


@pytest.fixture
def docs_directory(tmp_path, pdf_bytes, monkeypatch):
    for name in ["b.pdf", "a/z.PDF", "a/b/c.pdf", "a b.pdf", "._b.pdf", ".trash/old.pdf", "notes.txt", "[1].pdf"]:
        path = tmp_path / "docs" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(pdf_bytes)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    return tmp_path / "docs"


@pytest.fixture
def memory_fs(pdf_bytes):
    fs = fsspec.filesystem("memory")
    fs.pipe({"/docs/b.pdf": pdf_bytes, "/docs/a/z.PDF": pdf_bytes, "/docs/notes.txt": b"no"})
    yield fs
    fs.rm("/docs", recursive=True)


@pytest.fixture
def server(pdf_bytes, monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    with run_http_server(pdf_bytes) as server:
        yield server
