import asyncio
import pickle
import threading

import fsspec
import pytest
from field_guide import build_paragraph_pdf
from http_server import run_http_server
from llama_index.core import SimpleDirectoryReader
from llama_index.core.ingestion import IngestionPipeline
from llama_index.core.node_parser import SentenceSplitter
from llama_index.core.schema import MetadataMode
from llama_index.core.storage.docstore import SimpleDocumentStore
from llama_index.vector_stores.chroma import ChromaVectorStore
from record_samples import MARKUP_TITLES, PATHS, build_handbook, build_pdf_with_markup_titles, change_creation_date

from refinedoc_loaders import Limits
from refinedoc_loaders.langchain import SectionLoader
from refinedoc_loaders.llamaindex import SectionNodeParser, SectionReader
from refinedoc_loaders.records import RecordOptions
from refinedoc_loaders.records.section_paths import format_section_path


def get_section_paths(documents):
    return [document.metadata["section_path"] for document in documents]


@pytest.mark.parametrize("options", [{}, {"chunk_size": 400}, {"include_path": False}, {"mode": "page"}])
@pytest.mark.parametrize("metadata_mode", [MetadataMode.EMBED, MetadataMode.LLM])
def test_both_frameworks_give_the_same_text(pdf_path, options, metadata_mode):
    actual = [
        (item.id_, item.get_content(metadata_mode), item.metadata)
        for item in SectionReader(**options).load_data(pdf_path)
    ]
    assert actual == [(item.id, item.page_content, item.metadata) for item in SectionLoader(pdf_path, **options).load()]


@pytest.mark.parametrize("is_remote", [False, True])
def test_reader_works_as_a_file_extractor(pdf_path, is_remote):
    fs, directory = (fsspec.filesystem("memory") if is_remote else None), pdf_path.parent.as_posix()
    if is_remote:
        fs.pipe(pdf_path.as_posix(), pdf_path.read_bytes())
        pdf_path.unlink()
    reader = SimpleDirectoryReader(directory, file_extractor={".pdf": SectionReader()}, fs=fs, raise_on_error=True)
    documents = reader.load_data()
    assert get_section_paths(documents) == PATHS
    assert documents[0].metadata["file_name"] == "handbook.pdf"
    assert documents[0].get_content(MetadataMode.EMBED) == f"{PATHS[0]}\n\n{documents[0].text}"


def test_options_survive_serialization_and_the_password_is_omitted():
    reader = SectionReader(password="hunter2", max_depth=1, limits=Limits(pages=9))
    assert "hunter2" not in repr(reader) + str(reader) + reader.to_json()
    for copy in (pickle.loads(pickle.dumps(reader)), SectionReader.from_json(reader.to_json(), password="hunter2")):
        assert get_section_paths(copy.load_data(build_handbook(encrypt="hunter2"))) == ["1 Harbour", "2 Orchard"]
        assert copy.limits == reader.limits


def test_async_loading_runs_outside_the_event_loop_thread(pdf_path):
    thread_ids = set()
    reader = SectionReader(
        chunk_size=9, length_function=lambda _: thread_ids.add(threading.get_ident()) or 1, workers=1
    )
    assert get_section_paths(asyncio.run(reader.alazy_load_data(pdf_path))) == PATHS
    assert thread_ids and threading.get_ident() not in thread_ids


@pytest.mark.parametrize(
    "title",
    [
        "Liabilities",
        "SCHEDULE XIV",
        "12.4.1(b)",
        "Työehtosopimus",
        "Общие положения",
        "潮汐發電廠維護",
        "الأحكام العامة",
        "ድንጋጌዎች",
    ],
)
def test_longest_path_fits_the_smallest_splitter_chunk(pdf_path, title):
    document = SectionReader().load_data(pdf_path)[0]
    document.metadata["section_path"] = format_section_path([f"{title} " * 30] * 3, RecordOptions())
    # Sentence boundaries are irrelevant here, so NLTK's data is not needed.
    nodes = SentenceSplitter(chunk_size=128, chunk_overlap=0, chunking_tokenizer_fn=str.splitlines)([document])
    assert " ".join(node.text for node in nodes).split() == document.text.split()


def test_the_default_splitter_keeps_text_and_path_in_small_chunks(pdf_path):
    """NLTK refuses hard-linked data files: install with pip, or with uv's `--link-mode copy`."""
    documents = SectionReader(boxes=True).load_data(pdf_path)
    nodes = SentenceSplitter(chunk_size=128, chunk_overlap=0)(documents)
    assert len(nodes) > len(documents)
    assert " ".join(node.text for node in nodes).split() == " ".join(item.text for item in documents).split()
    assert all(
        node.get_content(MetadataMode.EMBED) == f"{get_section_paths([node])[0]}\n\n{node.text}" for node in nodes
    )


@pytest.mark.parametrize("parser", [SectionNodeParser(), SentenceSplitter()], ids=lambda item: item.class_name())
def test_reingesting_embeds_only_changed_documents(pdf_path, chroma_client, embed_model, embed, parser):
    collection = chroma_client.create_collection("handbooks")
    pipeline = IngestionPipeline(
        transformations=[parser, embed_model],
        docstore=SimpleDocumentStore(),
        vector_store=ChromaVectorStore(collection),
    )

    def ingest():
        embed.texts.clear()
        extractor = {".pdf": SectionReader(chunk_size=600, boxes=True)}
        documents = SimpleDirectoryReader(input_files=[pdf_path], file_extractor=extractor).load_data()
        pipeline.run(documents=documents)
        assert sorted(collection.get()["documents"]) == sorted(document.text for document in documents)
        return [text.split("\n")[0] for text in embed.texts]

    assert set(ingest()) == set(PATHS)
    assert ingest() == []
    pdf_path.write_bytes(change_creation_date(build_handbook("Pruning ends in March, or in April.")))
    assert ingest() == [PATHS[2]]


def test_section_path_is_escaped_in_content_and_plain_in_metadata():
    pdf_bytes = build_pdf_with_markup_titles()
    documents = SectionReader().load_data(pdf_bytes)
    expected = [document.page_content for document in SectionLoader(pdf_bytes).load()]
    assert [document.get_content(MetadataMode.LLM) for document in documents] == expected
    assert get_section_paths(documents) == [MARKUP_TITLES[0], " > ".join(MARKUP_TITLES)]
    for node in SentenceSplitter(chunk_size=128, chunk_overlap=0, chunking_tokenizer_fn=str.splitlines)(documents):
        assert type(node).from_json(node.to_json()).get_content(MetadataMode.EMBED).startswith(r"1 \<script>")


def test_generator_is_consumed_lazily_and_may_reuse_a_path(tmp_path):
    texts, path = iter(["One.", "Two.", "Three."]), tmp_path / "upload.pdf"

    def generate_paths():
        for text in texts:
            path.write_bytes(build_paragraph_pdf(text))
            yield path

    documents = SectionReader(workers=1).lazy_load_data(generate_paths())
    first, second = next(documents), next(documents)
    assert (first.text, second.text, list(texts)) == ("One.", "Two.", ["Three."])
    assert first.id_ != second.id_


def test_headers_are_sent_with_the_request():
    with run_http_server(build_paragraph_pdf("One.")) as server:
        SectionReader().load_data(f"{server.url}/a.pdf", headers={"X-Team": "crew"})
    assert [request.headers["X-Team"] for request in server.requests] == ["crew"]
