"""Rebuild the section tree from chunks."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from refinedoc_loaders.records.citations import merge_boxes
from refinedoc_loaders.records.grouping import SectionRef
from refinedoc_loaders.text.markdown import format_heading


class ChunkNode(NamedTuple):
    id: str
    text: str
    metadata: dict[str, Any]
    section_refs: Sequence[SectionRef]
    overlap: int


@dataclass
class SectionNode:
    """A section, with or without chunks of its own."""

    section: SectionRef
    children: list["ChunkNode | SectionNode"] = field(default_factory=list)

    @property
    def id(self) -> str:
        return self.section.section_id

    @cached_property
    def text(self) -> str:
        """Its own text, then its subsections with their headings. Text in which chunks overlap appears once."""
        parts: list[str] = []
        for child in self.children:
            if isinstance(child, SectionNode):
                heading = format_heading(child.section.section_title, child.section.section_level)
                parts += ["\n\n", heading, "\n\n", child.text]
            elif child.overlap and parts:
                parts.append(child.text[child.overlap :])
            else:
                parts += ["\n\n", child.text]
        return "".join(parts[1:])

    @cached_property
    def metadata(self) -> dict[str, Any]:
        metadata = {**self.children[0].metadata, **self.section._asdict(), "chunk_index": 0}
        metadata["page_end"] = max(child.metadata.get("page_end", 0) for child in self.children)
        if "boxes" in metadata:
            metadata["boxes"] = merge_boxes(child.metadata["boxes"] for child in self.children)
        return metadata


def build_tree(chunks: Iterable[ChunkNode]) -> list[SectionNode]:
    """Return every section that contains one of `chunks`, parents before their children."""
    sections: dict[str, SectionNode] = {}
    for chunk in chunks:
        siblings: list[ChunkNode | SectionNode] = []
        for section_ref in chunk.section_refs:
            if section_ref.section_id not in sections:
                sections[section_ref.section_id] = SectionNode(section_ref)
                siblings.append(sections[section_ref.section_id])
            siblings = sections[section_ref.section_id].children
        siblings.append(chunk)
    return list(sections.values())
