"""Assemble the section tree, with Markdown text and stable ids."""

import uuid
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from refinedoc_loaders.assembly.section_blocks import build_section_blocks
from refinedoc_loaders.model.document import Section, SectionStyle, SizeClass
from refinedoc_loaders.model.layout import Heading, Outline
from refinedoc_loaders.model.page import ExtractedPage
from refinedoc_loaders.model.style import Style
from refinedoc_loaders.text.lexicon import SECTION_KINDS, SectionKind
from refinedoc_loaders.text.normalization import normalize_title
from refinedoc_loaders.text.numbering import parse_section_number

# Users' indexes are keyed by these ids: neither the namespace nor the formula may change.
_ID_NAMESPACE = uuid.uuid5(uuid.NAMESPACE_URL, "refinedoc-loaders")
# The minimum font size of each class, relative to the body text. The steps are those of a typical type scale.
_SIZE_CLASSES: tuple[tuple[float, SizeClass], ...] = ((1.5, "xlarge"), (1.1, "large"), (0.95, "middle"), (0.8, "small"))


class _SectionPosition(NamedTuple):
    """A section's position in the tree."""

    id: str
    number: str
    kind: SectionKind
    path: tuple[str, ...]
    unnumbered_path: tuple[str, ...]  # so that renumbering changes no id
    level: int


def build_sections(identity: str, outline: Outline, pages: Mapping[int, ExtractedPage]) -> tuple[Section, ...]:
    headings = [content.heading for content in outline.sections]
    positions = _compute_positions(identity, headings)
    parts = list(zip(headings, positions, build_section_blocks(outline.sections, pages), strict=True))
    pending_sections: list[Section] = []  # built last to first, so that children exist before their parent
    for heading, position, (heading_block, body_blocks) in reversed(parts):
        blocks = [heading_block, *body_blocks] if heading_block else body_blocks
        if not blocks:
            continue
        children = []
        while heading and pending_sections and pending_sections[-1].level > position.level:
            children.append(pending_sections.pop())
        section = Section(
            id=position.id,
            title=heading.title if heading else "",
            number=position.number,
            level=position.level,
            path=position.path,
            kind=position.kind,
            page_start=blocks[0].spans[0].page,
            page_end=max([block.spans[-1].page for block in blocks]),
            style=_build_section_style(heading.style, outline.body) if heading else None,
            evidence=heading.evidence if heading else (),
            heading=heading_block,
            blocks=tuple(body_blocks),
            children=tuple(children),
        )
        pending_sections.append(section)
    return tuple(reversed(pending_sections))


def _compute_positions(identity: str, headings: Iterable[Heading | None]) -> Iterator[_SectionPosition]:
    root = _SectionPosition("", "", "body", (), (), 0)
    stack = [root]
    occurrence_counts: Counter[tuple[str, ...]] = Counter()

    def generate_id(unnumbered_path: tuple[str, ...]) -> str:
        key = "\n".join([identity, *unnumbered_path, str(occurrence_counts[unnumbered_path])])
        occurrence_counts[unnumbered_path] += 1
        return str(uuid.uuid5(_ID_NAMESPACE, key))

    for heading in headings:
        if not heading:
            yield root._replace(id=generate_id(()))
            continue
        del stack[heading.level :]
        parent, title = stack[-1], heading.title
        number = parse_section_number(title)
        unnumbered_path = (*parent.unnumbered_path, (number and title[number.length :]) or title)
        kind = SECTION_KINDS.get(normalize_title(title, number), parent.kind)
        stack.append(
            _SectionPosition(
                generate_id(unnumbered_path),
                number.printed if number else "",
                kind,
                (*parent.path, title),
                unnumbered_path,
                len(stack),
            )
        )
        yield stack[-1]


def _build_section_style(style: Style, body_style: Style) -> SectionStyle:
    ratio = style.size / body_style.size if body_style.size else 1.0
    size_class: SizeClass = next((name for min_ratio, name in _SIZE_CLASSES if ratio >= min_ratio), "xsmall")
    return SectionStyle(style.font, style.size, style.bold, style.italic, size_class)
