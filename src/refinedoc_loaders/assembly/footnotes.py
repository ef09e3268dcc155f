"""Move each footnote to the section that cites it."""

from collections.abc import Sequence

from refinedoc_loaders.model.layout import LayoutBlock, SectionContent
from refinedoc_loaders.text.patterns import FOOTNOTE_MARK, FOOTNOTE_REFERENCE, SUPERSCRIPTS

_TO_SUPERSCRIPT = str.maketrans("0123456789∗", SUPERSCRIPTS + "*")


def assign_footnotes(sections: Sequence[SectionContent]) -> list[list[LayoutBlock]]:
    """Return each section's blocks, with footnotes moved to the section that cites their mark on that page.

    A footnote block without a mark follows the previous footnote.
    """
    footnote_pages = {block.page for _, blocks in sections for block in blocks if block.kind == "footnote"}
    if not footnote_pages:
        return [section.blocks for section in sections]
    citing_section_indexes: dict[tuple[int, str], int] = {}
    bodies: list[list[LayoutBlock]] = []
    target_section_index, previous_footnote_page = 0, -1
    for index, (heading, blocks) in enumerate(sections):
        bodies.append([])
        for block in [heading.block, *blocks] if heading else blocks:
            if block.kind != "footnote" and block.page in footnote_pages:
                for mark in FOOTNOTE_REFERENCE.findall("\n".join([line.text for line in block.lines])):
                    citing_section_indexes.setdefault((block.page, mark.translate(_TO_SUPERSCRIPT)), index)
        for block in blocks:
            if block.kind == "footnote":
                if mark_match := FOOTNOTE_MARK.match(block.lines[0].text):
                    target_section_index = citing_section_indexes.get(
                        (block.page, mark_match[0].translate(_TO_SUPERSCRIPT)), index
                    )
                elif block.page - previous_footnote_page > 1 or not (heading or block.page == previous_footnote_page):
                    target_section_index = index
                previous_footnote_page = block.page
            bodies[target_section_index if block.kind == "footnote" else index].append(block)
    return bodies
