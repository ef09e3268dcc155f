"""Group blocks by section, page or file, before chunking."""

import re
import uuid
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from refinedoc_loaders.model.blocks import Block, join_blocks
from refinedoc_loaders.model.document import ParsedDocument, Section
from refinedoc_loaders.records.options import RecordOptions
from refinedoc_loaders.records.section_paths import format_path_prefix, format_section_path


class SectionRef(NamedTuple):
    """A reference to a section of the tree. The field names are metadata keys."""

    section_title: str
    section_path: str
    section_level: int
    section_id: str


@dataclass(slots=True)
class RecordGroup:
    """The blocks that form one record, or one sequence of chunks."""

    section_refs: tuple[SectionRef, ...]  # its ancestors from the top level down, then its own section
    blocks: list[Block]
    page_start: int
    heading: Block | None = None  # represented in the text by the section path
    parent_id: str = ""

    @property
    def section(self) -> SectionRef:
        return self.section_refs[-1]

    @property
    def ancestors(self) -> tuple[SectionRef, ...]:
        return self.section_refs[:-1]


def derive_id(*parts: object) -> str:
    return str(uuid.uuid5(uuid.NAMESPACE_URL, "\n".join(map(str, parts))))


def group_blocks(document: ParsedDocument, options: RecordOptions) -> list[RecordGroup]:
    def make_untitled_group(blocks: list[Block], page_start: int, *id_parts: object) -> RecordGroup:
        return RecordGroup((SectionRef("", "", 0, derive_id(document.identity, *id_parts)),), blocks, page_start)

    if options.mode == "page":
        return [make_untitled_group(list(page.blocks), page.number, "page", page.number) for page in document.pages]
    if options.mode == "single":
        blocks = [block for page in document.pages for block in page.blocks]
        return [make_untitled_group(blocks, document.pages[0].number, "single")] if blocks else []
    groups = _remove_empty_groups(_group_by_section(document.sections, options))
    if options.min_size:
        groups = _merge_small_siblings(groups, options)
    group_ids = {group.section.section_id for group in groups}
    for group in groups:
        ancestor_ids = (ancestor.section_id for ancestor in reversed(group.ancestors))
        group.parent_id = next((ancestor_id for ancestor_id in ancestor_ids if ancestor_id in group_ids), "")
    return groups


def _group_by_section(sections: Sequence[Section], options: RecordOptions) -> list[RecordGroup]:
    groups: list[RecordGroup] = []
    for section, section_refs in _select_sections(sections, (), options):
        group_refs = section_refs[: options.max_depth]
        if not groups or groups[-1].section_refs != group_refs:
            groups.append(RecordGroup(group_refs, [], section.page_start))
        if group_refs == section_refs:
            groups[-1].heading = section.heading
        elif section.heading:
            groups[-1].blocks.append(section.heading)
        groups[-1].blocks += section.blocks
    return groups


def _select_sections(
    sections: Sequence[Section], ancestors: tuple[SectionRef, ...], options: RecordOptions
) -> Iterator[tuple[Section, tuple[SectionRef, ...]]]:
    """Yield each section that `exclude_paths` and `exclude_kinds` do not exclude, with its `section_refs`."""
    for section in sections:
        if any(re.search(pattern, section.path_text) for pattern in options.exclude_paths):
            continue
        path = format_section_path(section.path, options)
        section_refs = (*ancestors, SectionRef(section.title, path, section.level, section.id))
        if section.kind not in options.exclude_kinds:
            yield section, section_refs
        yield from _select_sections(section.children, section_refs, options)


def _remove_empty_groups(groups: list[RecordGroup]) -> list[RecordGroup]:
    """Remove groups without blocks. A heading that is in no section path moves into the text of a neighbour."""

    def is_in_path(section: SectionRef, group: RecordGroup) -> bool:
        return section in group.section_refs and section.section_title in group.section.section_path

    kept_groups: list[RecordGroup] = []
    pending_groups: list[RecordGroup] = []
    for group in groups:
        pending_groups.append(group)
        if group.blocks:
            group.blocks[:0] = [
                pending.heading
                for pending in pending_groups
                if pending.heading and not is_in_path(pending.section, group)
            ]
            kept_groups.append(group)
            pending_groups = []
    if trailing_headings := [pending.heading for pending in pending_groups if pending.heading]:
        kept_groups = kept_groups or pending_groups[:1]
        kept_groups[-1].blocks += trailing_headings
    return kept_groups


def _merge_small_siblings(groups: list[RecordGroup], options: RecordOptions) -> list[RecordGroup]:
    """Merge adjacent siblings without subsections if either is below `min_size` and both fit in one record."""
    parents = {ancestor for group in groups for ancestor in group.ancestors}

    def get_sibling_key(group: RecordGroup) -> object:
        return group.section if group.section in parents else (group.ancestors, group.section.section_level)

    def is_small(group: RecordGroup) -> bool:
        return options.length_function(join_blocks(group.blocks)) < options.min_size

    merged_groups = groups[:1]
    for group in groups[1:]:
        previous = merged_groups[-1]
        if get_sibling_key(previous) == get_sibling_key(group) and (is_small(group) or is_small(previous)):
            blocks = [*previous.blocks, *group.blocks]
            if group.heading and group.heading not in group.blocks:
                blocks.insert(len(previous.blocks), group.heading)
            path = previous.section.section_path if options.include_path else ""
            if options.fits_chunk_size(format_path_prefix(path) + join_blocks(blocks)):
                previous.blocks = blocks
                continue
        merged_groups.append(group)
    return merged_groups
