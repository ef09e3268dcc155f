from itertools import pairwise

from llama_index.core import Document, StorageContext, VectorStoreIndex
from llama_index.core.node_parser import get_leaf_nodes, get_root_nodes
from llama_index.core.retrievers import AutoMergingRetriever
from llama_index.core.schema import MetadataMode
from record_samples import build_handbook, build_pdf_with_markup_titles

from refinedoc_loaders import parse
from refinedoc_loaders.llamaindex import SectionNodeParser, SectionReader


def test_nodes_are_linked_as_the_section_tree(pdf_path):
    documents = SectionReader(chunk_size=300, chunk_overlap=80, boxes=True).load_data(pdf_path)
    nodes = SectionNodeParser().get_nodes_from_documents(documents)
    nodes_by_id, leaves = {node.id_: node for node in nodes}, get_leaf_nodes(nodes)
    assert [leaf.text for leaf in leaves] == [document.text for document in documents]
    assert sorted(node.metadata["section_path"] for node in get_root_nodes(nodes)) == ["1 Harbour", "2 Orchard"]
    for section in parse(pdf_path).walk():
        node = nodes_by_id[section.id]
        children = [nodes_by_id[link.node_id] for link in node.child_nodes]
        assert node.text.split() == section.full_text.split()
        assert all(child.text in node.text and child.parent_node.node_id == node.id_ for child in children)
        assert [child.id_ for child in children if child.child_nodes] == [child.id for child in section.children]
        assert node.metadata["page_end"] == max(item.page_end for item in section.walk())
    for leaf, next_leaf in pairwise(leaves):
        assert (leaf.next_node.node_id, next_leaf.prev_node.node_id) == (next_leaf.id_, leaf.id_)


def test_files_are_not_linked_to_each_other(pdf_path):
    documents = [*SectionReader().load_data([pdf_path, build_handbook()]), Document(text="A note.")]
    leaves = SectionNodeParser()(documents)
    assert [leaf.next_node is None for leaf in leaves] == [False, False, False, True] * 2 + [True]
    assert (leaves[-1].text, leaves[-1].parent_node) == ("A note.", None)


def test_auto_merging_returns_a_chapter_for_its_sections(pdf_path, embed_model):
    nodes = SectionNodeParser().get_nodes_from_documents(SectionReader().load_data(pdf_path))
    storage = StorageContext.from_defaults()
    storage.docstore.add_documents(nodes)
    index = VectorStoreIndex(get_leaf_nodes(nodes), storage_context=storage, embed_model=embed_model)
    retriever = AutoMergingRetriever(index.as_retriever(similarity_top_k=2), storage)
    (result,) = retriever.retrieve("2 Orchard > 2.1 Pruning 2 Orchard > 2.2 Harvest")
    assert result.metadata["section_path"] == "2 Orchard"
    assert "Pruning starts in February." in result.text and "## 2.2 Harvest" in result.text


def test_each_node_renders_its_own_escaped_path():
    nodes = SectionNodeParser().get_nodes_from_documents(SectionReader().load_data(build_pdf_with_markup_titles()))
    parent_path = r"1 \<script>alert(1)\</script> {Scope}"
    child_path = parent_path + r" > 1.1 ![x]\(x.png) \*Terms*"
    paths = [node.get_content(MetadataMode.LLM).partition("\n")[0] for node in nodes]
    assert paths == [parent_path, child_path, child_path, parent_path]
