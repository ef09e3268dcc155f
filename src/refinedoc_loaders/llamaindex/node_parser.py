"""The section tree as linked LlamaIndex nodes."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from llama_index.core.node_parser import NodeParser, get_leaf_nodes
from llama_index.core.schema import BaseNode, NodeRelationship, RelatedNodeInfo, TextNode
from pydantic import ConfigDict

from refinedoc_loaders.llamaindex.section_tree import ChunkNode, SectionNode, build_tree
from refinedoc_loaders.llamaindex.templates import TEXT_TEMPLATE, make_metadata_template
from refinedoc_loaders.records.grouping import SectionRef, derive_id


class SectionNodeParser(NodeParser):
    """Turn `SectionReader`'s Documents into a tree for `AutoMergingRetriever`.

    Each Document becomes a leaf, so the reader's `chunk_size` sets their size. Each section becomes a node with
    the text of all its descendants. Documents from other readers become leaves without a parent.
    """

    model_config = ConfigDict(extra="forbid")

    @classmethod
    def class_name(cls) -> str:
        return "SectionNodeParser"

    def __call__(self, nodes: Sequence[BaseNode], **keywords: Any) -> list[BaseNode]:
        """Return only the leaves: a pipeline embeds every returned node, and passes in only changed Documents."""
        return get_leaf_nodes(super().__call__(nodes, **keywords))

    async def acall(self, nodes: Sequence[BaseNode], **keywords: Any) -> list[BaseNode]:
        return get_leaf_nodes(await super().acall(nodes, **keywords))

    def _parse_nodes(self, nodes: Sequence[BaseNode], show_progress: bool = False, **_: Any) -> list[BaseNode]:
        nodes_by_id: dict[str, BaseNode] = {}
        chunks, positions = [], []
        for document in nodes:
            node = _make_node(derive_id(document.id_, "leaf"), document.get_content(), document.metadata, document)
            node.relationships[NodeRelationship.SOURCE] = document.source_node or _make_link(document.id_)
            nodes_by_id[node.id_] = node
            if "lineage" in (tree_info := document.parent_node.metadata if document.parent_node else {}):
                section_refs = [SectionRef(*fields) for fields in tree_info["lineage"]]
                chunks.append(ChunkNode(node.id_, node.text, document.metadata, section_refs, tree_info["overlap"]))
                positions.append(tree_info["position"])
        for (chunk, position), (next_chunk, next_position) in pairwise(zip(chunks, positions, strict=True)):
            if next_position == position + 1 and chunk.metadata.get("source") == next_chunk.metadata.get("source"):
                self._link_neighbours(nodes_by_id[chunk.id], nodes_by_id[next_chunk.id])
        for section in reversed(build_tree(chunks)):
            children = [nodes_by_id[child.id] for child in section.children]
            nodes_by_id[section.id] = node = _make_node(section.id, section.text, section.metadata, children[0])
            node.relationships[NodeRelationship.CHILD] = [_make_link(child.id_) for child in children]
            for child in children:
                child.relationships[NodeRelationship.PARENT] = _make_link(section.id)
            for pair in pairwise(nodes_by_id[child.id] for child in section.children if isinstance(child, SectionNode)):
                self._link_neighbours(*pair)
        return list(nodes_by_id.values())

    def _link_neighbours(self, previous_node: BaseNode, next_node: BaseNode) -> None:
        if self.include_prev_next_rel:
            previous_node.relationships[NodeRelationship.NEXT] = _make_link(next_node.id_)
            next_node.relationships[NodeRelationship.PREVIOUS] = _make_link(previous_node.id_)


def _make_link(node_id: str) -> RelatedNodeInfo:
    return RelatedNodeInfo(node_id=node_id)


def _make_node(node_id: str, text: str, metadata: dict[str, Any], prototype: BaseNode) -> TextNode:
    """Return a node that renders its metadata in the same way as `prototype`."""
    has_reader_template = prototype.metadata_template == make_metadata_template(prototype.metadata)
    return TextNode(
        id_=node_id,
        text=text,
        metadata=metadata,
        excluded_embed_metadata_keys=prototype.excluded_embed_metadata_keys,
        excluded_llm_metadata_keys=prototype.excluded_llm_metadata_keys,
        metadata_template=make_metadata_template(metadata) if has_reader_template else prototype.metadata_template,
        text_template=getattr(prototype, "text_template", TEXT_TEMPLATE),
    )
