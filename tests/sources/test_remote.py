import zipfile

import fsspec
import pytest

from refinedoc_loaders import parse
from refinedoc_loaders.sources.remote import build_member_url


def test_remote_directories_and_patterns_are_expanded(memory_fs, load_source_names):
    urls = ["memory://docs/a/z.PDF", "memory://docs/b.pdf"]
    for inputs in ("memory://docs/", "memory://docs/**/*.pdf", urls):
        assert load_source_names(inputs) == urls
    for inputs in ("/docs", "docs", "memory://docs", "docs/**/*.pdf"):
        assert load_source_names(inputs, fs=memory_fs) == ["/docs/a/z.PDF", "/docs/b.pdf"]


def test_member_url_keeps_the_archive_and_the_userinfo(tmp_path, pdf_bytes, load_source_names):
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.writestr("in/one.pdf", pdf_bytes)
    assert load_source_names(f"zip://**/*.pdf::{tmp_path}/all.zip") == [f"zip://in/one.pdf::{tmp_path}/all.zip"]
    assert build_member_url("sftp://me:pw@host/in/", "/in", "/in/a.pdf") == "sftp://me:pw@host/in/a.pdf"


@pytest.mark.parametrize("path", ["docs/b.pdf", "/docs/b.pdf", "memory://docs/b.pdf"])
def test_identity_on_a_file_system_uses_the_normalized_path(memory_fs, path):
    assert parse(path, fs=memory_fs).identity == "memory:///docs/b.pdf"


def test_local_file_system_resolves_relative_paths_in_a_hidden_directory(
    docs_directory, load_source_names, monkeypatch
):
    monkeypatch.chdir(docs_directory / ".trash")
    fs = fsspec.filesystem("file")
    assert load_source_names("*.pdf", fs=fs) == [str(docs_directory / ".trash/old.pdf")]
    assert parse("old.pdf", fs=fs).identity == parse("old.pdf").identity


def test_same_path_in_two_archives_has_two_identities(tmp_path, pdf_bytes):
    identities = set()
    for name in ["a.zip", "b.zip"]:
        with zipfile.ZipFile(tmp_path / name, "w") as archive:
            archive.writestr("one.pdf", pdf_bytes)
        identities.add(parse("one.pdf", fs=fsspec.filesystem("zip", fo=str(tmp_path / name))).identity)
    assert len(identities) == 2


def test_content_hash_is_appended_if_a_signed_url_names_no_pdf(server, pdf_bytes):
    for fs in (None, fsspec.filesystem("http")):
        document = parse(f"{server.url}/get?sig=abc", fs=fs)
        assert document.source == document.identity == f"{server.url}/get#{parse(pdf_bytes).identity}"
