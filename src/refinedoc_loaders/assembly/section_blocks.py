"""Convert each section's layout blocks to Markdown blocks."""

from collections.abc import Mapping, Sequence
from itertools import groupby

from refinedoc_loaders.assembly.continuation import group_continued_blocks
from refinedoc_loaders.assembly.dehyphenation import Dehyphenator
from refinedoc_loaders.assembly.footnotes import assign_footnotes
from refinedoc_loaders.assembly.markdown_writer import MarkdownWriter
from refinedoc_loaders.model.blocks import Block, split_by_page
from refinedoc_loaders.model.layout import LayoutBlock, SectionContent
from refinedoc_loaders.model.page import ExtractedPage


def build_section_blocks(
    sections: Sequence[SectionContent], pages: Mapping[int, ExtractedPage]
) -> list[tuple[Block | None, list[Block]]]:
    """Return the heading block and the body blocks of each section. `pages` gives the page sizes, by page number."""
    all_blocks = [layout_block for section in sections for layout_block in section.blocks]
    writer = MarkdownWriter(pages, Dehyphenator(all_blocks))
    if not any(heading for heading, _ in sections):
        return [(None, body) for body in _write_page_sections(sections, all_blocks, writer)]
    return [
        (writer.write_heading(heading) if heading else None, writer.write_body(group_continued_blocks(layout_blocks)))
        for (heading, _), layout_blocks in zip(sections, assign_footnotes(sections), strict=True)
    ]


def _write_page_sections(
    sections: Sequence[SectionContent], layout_blocks: list[LayoutBlock], writer: MarkdownWriter
) -> list[list[Block]]:
    """Write one section per page. A paragraph stays in the section where it starts; tables and code are split."""
    section_index_by_page = {
        layout_block.page: index for index, section in enumerate(sections) for layout_block in section.blocks
    }
    bodies: list[list[Block]] = [[] for _ in sections]
    for _, groups in groupby(group_continued_blocks(layout_blocks), lambda group: group[0].page):
        for block in writer.write_body(list(groups)):
            for fragment in split_by_page(block) if block.kind in ("table", "code") else [block]:
                bodies[section_index_by_page[fragment.spans[0].page]].append(fragment)
    return bodies
