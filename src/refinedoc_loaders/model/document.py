"""The result of parsing: a tree of sections over a list of pages.

The `to_...` methods import their exporters lazily, because those import this module and most are never called.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, Unpack

from refinedoc_loaders.model.blocks import Block, group_by_page, join_blocks
from refinedoc_loaders.model.candidates import RejectedHeading
from refinedoc_loaders.model.page import ExtractedPage, Furniture
from refinedoc_loaders.model.section_index import SectionIndex
from refinedoc_loaders.model.style import Style
from refinedoc_loaders.sources.source import Source
from refinedoc_loaders.text.lexicon import SectionKind

if TYPE_CHECKING:
    from PIL.Image import Image

    from refinedoc_loaders.records import RecordKeywords

PATH_SEPARATOR = " > "
SizeClass = Literal["xsmall", "small", "middle", "large", "xlarge"]
WalkOrder = Literal["reading", "level"]


@dataclass(frozen=True, slots=True)
class SectionStyle:
    """The style of a section's heading. `size_class` is relative to the document's body text."""

    font: str
    size: float
    bold: bool
    italic: bool
    size_class: SizeClass


@dataclass(frozen=True, slots=True)
class Section:
    """A heading and the text under it. An untitled section has level 0 and an empty path."""

    id: str
    title: str
    number: str  # the printed number in `title`, such as "2.1", or ""
    level: int
    path: tuple[str, ...]  # titles from the top level down to this one
    kind: SectionKind
    page_start: int
    page_end: int  # of its own text, without its descendants
    style: SectionStyle | None = field(repr=False)
    evidence: tuple[str, ...] = field(repr=False)
    heading: Block | None = field(repr=False)
    blocks: tuple[Block, ...] = field(repr=False)
    children: tuple["Section", ...] = field(repr=False)

    @property
    def path_text(self) -> str:
        """The path as one string: "2 Method > 2.1 Scope"."""
        return PATH_SEPARATOR.join(self.path)

    @property
    def text(self) -> str:
        """The section's body, without its heading or its descendants."""
        return join_blocks(self.blocks)

    @property
    def full_text(self) -> str:
        """The section's body, followed by its descendants with their headings."""
        return join_blocks([*self.blocks, *collect_blocks(walk_sections(self.children))])

    def walk(self, order: WalkOrder = "reading", max_depth: int | None = None) -> Iterator["Section"]:
        """Iterate over this section and its descendants."""
        return walk_sections([self], order, max_depth)

    def to_markdown(self) -> str:
        """Return the heading followed by `full_text`."""
        return join_blocks(collect_blocks(self.walk())) + "\n"

    def _repr_html_(self) -> str:
        from refinedoc_loaders.export.notebook import render_section_html

        return render_section_html(self)


@dataclass(frozen=True, slots=True)
class Page:
    number: int
    label: str  # the PDF page label, else the printed page number, else `number`
    width: float
    height: float
    furniture: tuple[Furniture, ...] = field(repr=False)
    blocks: tuple[Block, ...] = field(repr=False)  # the block fragments on this page, headings included
    file: Source | None = field(default=None, repr=False, compare=False)  # for rendering

    @property
    def headers(self) -> list[str]:
        return [item.text for item in self.furniture if item.kind == "header"]

    @property
    def footers(self) -> list[str]:
        return [item.text for item in self.furniture if item.kind == "footer"]

    @property
    def text(self) -> str:
        return join_blocks(self.blocks)

    def to_image(self) -> "Image":
        """Render the page, annotated with its furniture, headings, tables and reading order."""
        from refinedoc_loaders.export.images import render_annotated_page

        return render_annotated_page(self)

    def _repr_png_(self) -> bytes | None:
        return self.to_image()._repr_png_() if self.file and self.width else None


@dataclass(frozen=True, slots=True)
class ParsedDocument:
    source: str  # the path as given, or `name`
    identity: str  # the key from which section ids are derived
    title: str
    total_pages: int  # of the file, whichever pages were selected
    unreadable_pages: tuple[int, ...]
    metadata: dict[str, str] = field(repr=False)  # the Info dictionary, with lower-case keys
    style_distribution: dict[Style, int] = field(repr=False)  # character count per style, in descending order
    sections: tuple[Section, ...] = field(repr=False)
    pages: tuple[Page, ...] = field(repr=False)
    file: Source | None = field(default=None, repr=False, compare=False)  # for rendering
    rejected_headings: tuple[RejectedHeading, ...] = field(default=(), repr=False, compare=False)  # not in the JSON

    @property
    def text(self) -> str:
        """All sections with their headings."""
        return join_blocks(collect_blocks(self.walk()))

    @property
    def depth(self) -> int:
        """The deepest heading level, or 0 without headings."""
        return max((section.level for section in self.walk()), default=0)

    def walk(self, order: WalkOrder = "reading", max_depth: int | None = None) -> Iterator[Section]:
        """Iterate over the sections down to level `max_depth`, in reading order or level by level."""
        return walk_sections(self.sections, order, max_depth)

    def find(self, query: str | int) -> Section | None:
        """Return the first section with this id, number, title or path."""
        return next(iter(self.find_all(query)), None)

    def find_all(self, query: str | int) -> list[Section]:
        """Return every section with this id, number, title or path, in reading order."""
        return SectionIndex(self.walk()).find(str(query))

    def to_markdown(self) -> str:
        """Return `text` with a trailing newline."""
        return self.text + "\n"

    def to_pretty(self, max_depth: int | None = None) -> str:
        """Return the text indented by level, with headings in brackets."""
        from refinedoc_loaders.export.text import to_pretty

        return to_pretty(self, max_depth)

    def to_html(self) -> str:
        """Return a self-contained HTML report with the outline, the annotated pages and each decision's reason."""
        from refinedoc_loaders.export.report import to_html

        return to_html(self)

    def to_json(self) -> str:
        """Serialize to one line of JSON for `from_json`. It contains neither the file nor its password."""
        from refinedoc_loaders.export.json_format import to_json

        return to_json(self)

    @staticmethod
    def from_json(text: str | bytes) -> "ParsedDocument":
        """Deserialize the output of `to_json`. Any other `text` raises a `RefinedocError`."""
        from refinedoc_loaders.export.json_format import from_json

        return from_json(text)

    def to_records(self, **keywords: Unpack["RecordKeywords"]) -> list[dict[str, Any]]:
        """Return the loaders' Documents as flat rows of `id`, `text` and metadata, for `pandas.DataFrame`."""
        from refinedoc_loaders.records import to_records

        return [{"id": record.id, "text": record.text, **record.metadata} for record in to_records(self, **keywords)]

    def _repr_html_(self) -> str:
        from refinedoc_loaders.export.notebook import render_document_html

        return render_document_html(self)


def walk_sections(
    sections: Iterable[Section], order: WalkOrder = "reading", max_depth: int | None = None
) -> Iterator[Section]:
    if order not in ("reading", "level"):
        raise ValueError(f"order must be 'reading' or 'level', not {order!r}")
    visited: list[Section] = []
    pending = list(sections)[::-1]
    while pending:
        section = pending.pop()
        if max_depth is None or section.level <= max_depth:
            visited.append(section)
            pending += section.children[::-1]
    return iter(sorted(visited, key=lambda section: max(section.level, 1)) if order == "level" else visited)


def collect_blocks(sections: Iterable[Section]) -> list[Block]:
    """Return the heading and body blocks of `sections`, without their children."""
    return [block for section in sections for block in (section.heading, *section.blocks) if block]


def build_pages(
    extracted_pages: Iterable[ExtractedPage], sections: Sequence[Section], file: Source | None = None
) -> tuple[Page, ...]:
    """Return a `Page` for each of `extracted_pages`, with its fragments of the blocks of `sections`."""
    fragments = group_by_page(collect_blocks(walk_sections(sections)))
    return tuple(
        Page(
            number=page.number,
            label=page.label or str(page.number),
            width=page.width,
            height=page.height,
            furniture=page.furniture,
            blocks=tuple(fragments[page.number]),
            file=file,
        )
        for page in extracted_pages
    )
