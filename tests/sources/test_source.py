import io
import os
import pickle

import pytest
from field_guide import build_field_guide, build_paragraph_pdf

from refinedoc_loaders import LimitError, Limits, RefinedocError, SourceError, parse


def test_every_input_type_gives_the_same_text(docs_directory, pdf_bytes):
    stream_at_end = io.BytesIO()
    stream_at_end.write(pdf_bytes)
    paths = ["docs/b.pdf", "~/docs/b.pdf", (docs_directory / "b.pdf").as_uri()]
    inputs = [*paths, bytearray(pdf_bytes), memoryview(pdf_bytes), stream_at_end]
    assert {parse(file).text for file in inputs} == {parse(pdf_bytes).text}


def test_identity_is_the_name_then_the_resolved_path_then_the_content_hash(docs_directory, pdf_bytes):
    equivalent_paths = ["docs/b.pdf", "~/docs/a/../b.pdf", (docs_directory / "b.pdf").as_uri()]
    assert [parse(path).source for path in equivalent_paths] == equivalent_paths
    assert len({parse(path).identity for path in equivalent_paths}) == 1
    assert (
        len(
            {
                parse(file).sections[0].id
                for file in ["docs/b.pdf", "docs/a b.pdf", pdf_bytes, build_paragraph_pdf("Other.")]
            }
        )
        == 4
    )
    assert parse(pdf_bytes, name="x").sections[0].id == parse("docs/b.pdf", name="x").sections[0].id


def test_unnamed_bytes_are_named_by_a_short_hash():
    with pytest.raises(RefinedocError, match=r"^<unnamed [0-9a-f]{16}>: .*not a PDF"):
        parse(b"plain text")


def test_non_utf8_file_name_is_escaped(tmp_path, pdf_bytes, load_source_names):
    (tmp_path / os.fsdecode(b"caf\xe9.pdf")).write_bytes(pdf_bytes)
    assert load_source_names(tmp_path)[0].encode().endswith(b"caf\\xe9.pdf")


@pytest.mark.parametrize(
    ("path", "cause"), [("docs/c.pdf", "no such file"), ("docs", "directory"), ("memory://no.pdf", "FileNotFound")]
)
def test_error_names_the_file_and_the_cause(docs_directory, path, cause):
    with pytest.raises(SourceError, match=f"^{path}: .*{cause}"):
        parse(path)


@pytest.mark.parametrize("source", [io.StringIO("text"), 7, None, ["docs/b.pdf"]])
def test_unsupported_input_type_raises_type_error(source):
    with pytest.raises(TypeError):
        parse(source)


def test_file_bytes_limit_applies_to_every_input_type(docs_directory, pdf_bytes, memory_fs):
    class InfiniteStream:
        def read(self, size):
            return b" " * size

    for file in ["docs/b.pdf", pdf_bytes, InfiniteStream(), "memory://docs/b.pdf"]:
        with pytest.raises(LimitError, match="file_bytes"):
            parse(file, limits=Limits(file_bytes=100))


def test_pickled_document_contains_neither_the_file_content_nor_the_password(tmp_path):
    path = tmp_path / "encrypted.pdf"
    path.write_bytes(build_field_guide("hunter2"))
    document = parse(path, password="hunter2")
    assert document.pages[0].file is document.file
    assert (document.file.password, document.file.data) == ("hunter2", path.read_bytes())
    pickled = pickle.dumps(document)
    assert b"hunter2" not in pickled + repr(document.file).encode()
    assert b"%PDF" not in pickled
    assert pickle.loads(pickled) == document
    path.write_bytes(b"other")
    with pytest.raises(SourceError, match="changed"):
        document.file.load_content()
