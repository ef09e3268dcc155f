import asyncio
import io
import pickle
import subprocess
import sys
import threading

import pytest
from field_guide import build_paragraph_pdf
from http_server import run_http_server
from langchain_core.documents.base import Blob
from langchain_core.indexing import InMemoryRecordManager, index
from langchain_text_splitters import RecursiveCharacterTextSplitter
from record_samples import PATHS, build_handbook, change_creation_date

from refinedoc_loaders import SourceError
from refinedoc_loaders.langchain import SectionLoader, SectionParser, index_key

pytestmark = pytest.mark.filterwarnings("ignore:Using SHA-1")


@pytest.fixture(params=["chroma", "qdrant"])
def vector_store(request, embeddings):
    if request.param == "chroma":
        from langchain_chroma import Chroma

        return Chroma(client=request.getfixturevalue("chroma_client"), embedding_function=embeddings)
    from langchain_qdrant import QdrantVectorStore

    return QdrantVectorStore.construct_instance(embeddings, client_options={"location": ":memory:"})


def load_ids(*args, **options):
    return {document.id for document in SectionLoader(*args, **options).load()}


def test_one_document_per_section_without_furniture(pdf_path):
    documents = SectionLoader(pdf_path).load()
    assert [document.page_content.split("\n")[0] for document in documents] == PATHS
    assert {document.metadata["source"] for document in documents} == {str(pdf_path)}
    assert not any("Estate handbook" in document.page_content for document in documents)


def test_blobs_bytes_and_streams_give_the_same_documents_as_files(pdf_path):
    assert SectionParser().parse(Blob.from_path(pdf_path)) == SectionLoader(pdf_path).load()
    expected_documents = SectionLoader(pdf_path.read_bytes(), name="upload.pdf").load()
    assert SectionLoader(io.BytesIO(pdf_path.read_bytes()), name="upload.pdf").load() == expected_documents
    assert SectionParser().parse(Blob.from_data(pdf_path.read_bytes(), path="upload.pdf")) == expected_documents
    assert {item.id for item in SectionParser().parse(Blob.from_data(pdf_path.read_bytes()))} == load_ids(
        pdf_path.read_bytes()
    )


def test_different_files_never_share_ids(pdf_path):
    copy_path = pdf_path.parent / "other" / pdf_path.name
    copy_path.parent.mkdir()
    copy_path.write_bytes(pdf_path.read_bytes())
    assert len(load_ids(pdf_path.parent)) == 2 * len(PATHS)
    assert not load_ids(build_handbook()) & load_ids(build_handbook("Pruning ends in March."))


def test_iterator_of_paths_is_lazy_and_repeatable(pdf_path):
    loader = SectionLoader(iter([pdf_path, pdf_path.with_name("missing.pdf")]))
    for _ in range(2):
        documents = loader.lazy_load()
        assert next(documents).metadata["section_path"] == PATHS[0]
        with pytest.raises(SourceError, match="missing"):
            list(documents)


def test_on_error_skips_only_the_invalid_file(pdf_path):
    pdf_path.with_name("bad.PDF").write_text("<html>")
    errors = []
    assert len(SectionLoader(pdf_path.parent, on_error=errors.append).load()) == len(PATHS)
    assert [error.source for error in errors] == [str(pdf_path.with_name("bad.PDF"))]


def test_async_loading_runs_outside_the_event_loop_thread(pdf_path):
    thread_ids = set()
    loader = SectionLoader(
        pdf_path, chunk_size=9, length_function=lambda _: thread_ids.add(threading.get_ident()) or 1, workers=1
    )
    assert len(asyncio.run(loader.aload())) == len(PATHS)
    assert thread_ids and threading.get_ident() not in thread_ids


def test_loader_pickles_and_omits_its_password_from_repr():
    loader = SectionLoader(build_handbook(encrypt="hunter2"), password="hunter2")
    assert "hunter2" not in repr(loader) + repr(vars(loader))
    assert len(pickle.loads(pickle.dumps(loader)).load()) == len(PATHS)


def test_password_is_accepted_as_second_positional_argument():
    assert len(SectionLoader(build_handbook(encrypt="hunter2"), "hunter2", mode="page").load()) == 4


def test_unknown_option_raises_in_the_constructor():
    with pytest.raises(TypeError, match="unknown option chunksize"):
        SectionLoader("report.pdf", chunksize=100)


@pytest.mark.parametrize(("extra", "package"), [("langchain", "langchain_core"), ("llamaindex", "llama_index")])
def test_missing_extra_is_named_in_the_error(extra, package):
    code = f"import sys; sys.modules['{package}'] = None; import refinedoc_loaders.{extra}"
    assert (
        f"refinedoc-loaders[{extra}]"
        in subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr
    )


def test_text_splitter_keeps_text_and_metadata(pdf_path):
    documents = SectionLoader(pdf_path).load()
    chunks = RecursiveCharacterTextSplitter(chunk_size=300, chunk_overlap=0).split_documents(documents)
    assert (
        " ".join(item.page_content for item in chunks).split()
        == " ".join(document.page_content for document in documents).split()
    )
    assert {chunk.metadata["section_path"] for chunk in chunks} == set(PATHS)


def test_vector_stores_accept_documents_unchanged(pdf_path, vector_store):
    documents = SectionLoader(pdf_path, chunk_size=600, boxes=True).load()
    vector_store.add_documents(documents)
    vector_store.add_documents(documents)
    results = vector_store.similarity_search(documents[3].page_content, k=100)
    assert len(results) == len(documents)
    assert results[0].page_content == documents[3].page_content
    assert documents[3].metadata.items() <= results[0].metadata.items()


@pytest.mark.parametrize("key_encoder", ["sha1", index_key])
def test_reindexing_embeds_only_changed_documents(pdf_path, vector_store, embed, key_encoder):
    record_manager = InMemoryRecordManager("handbooks")

    def ingest():
        embed.texts.clear()
        result = index(
            SectionLoader(pdf_path, chunk_size=600),
            record_manager,
            vector_store,
            cleanup="scoped_full",
            source_id_key="source",
            key_encoder=key_encoder,
        )
        return [text.split("\n")[0] for text in embed.texts], result["num_deleted"]

    assert set(ingest()[0]) == set(PATHS)
    assert ingest() == ([], 0)
    edited = build_handbook("Pruning ends in March.")
    pdf_path.write_bytes(change_creation_date(edited) if key_encoder is index_key else edited)
    assert ingest() == ([PATHS[2]], 1)


def write_to_one_path(path, texts):
    for text in texts:
        path.write_bytes(build_paragraph_pdf(text))
        yield path
        path.unlink()


def test_generator_is_advanced_only_as_documents_are_consumed():
    texts = iter(["One.", "Two.", "Three."])
    documents = SectionLoader(map(build_paragraph_pdf, texts), workers=1).lazy_load()
    assert next(documents).page_content == "One."
    assert list(texts) == ["Two.", "Three."]


@pytest.mark.parametrize("options", [{}, {"headers": {"X-Team": "crew"}}, {"progress": True}])
def test_reused_temporary_path_gives_each_file_its_own_text_and_ids(tmp_path, options):
    texts = ["One.", "Two.", "Three."]
    documents = SectionLoader(write_to_one_path(tmp_path / "upload.pdf", texts), **options).load()
    assert [document.page_content for document in documents] == texts
    assert len({document.id for document in documents}) == 3


def test_second_load_of_unrepeatable_items_raises(tmp_path):
    for inputs in (iter([build_paragraph_pdf("One.")]), write_to_one_path(tmp_path / "upload.pdf", ["One.", "Two."])):
        loader = SectionLoader(inputs)
        loader.load()
        with pytest.raises(ValueError, match="earlier load has consumed"):
            loader.load()


def test_generator_that_raised_is_not_replayed_as_complete(pdf_path):
    def generate_paths():
        yield pdf_path
        raise ConnectionError

    loader = SectionLoader(generate_paths())
    with pytest.raises(ConnectionError):
        loader.load()
    with pytest.raises(ValueError, match="earlier load has consumed"):
        loader.load()


@pytest.mark.parametrize("container", [list, iter])
def test_headers_are_sent_for_each_url_among_other_inputs(pdf_path, container):
    with run_http_server(build_paragraph_pdf("One.")) as server:
        url = f"{server.url}/a.pdf"
        loader = SectionLoader(container([url, pdf_path]), headers={"X-Key": "hunter2"})
        assert loader.load()[0] == SectionLoader(url, None, {"X-Key": "hunter2"}).load()[0]
    assert [request.headers["X-Key"] for request in server.requests] == ["hunter2"] * 2
    assert "hunter2" not in repr(vars(loader))


def test_invalid_headers_raise_in_the_constructor():
    with pytest.raises(TypeError, match="headers"):
        SectionLoader("a.pdf", headers={"X-Count": 1})
    with pytest.raises(ValueError, match="headers cannot be combined with fs"):
        SectionLoader("a.pdf", headers={"X-Team": "crew"}, fs=object())


def test_blob_url_is_redacted():
    blob = Blob.from_data(build_paragraph_pdf("One."), metadata={"source": "https://example.org/a.pdf?sig=hunter2"})
    assert SectionParser().parse(blob)[0].metadata["source"] == "https://example.org/a.pdf"
