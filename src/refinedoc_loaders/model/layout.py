"""The output types of the layout and hierarchy stages."""

from typing import Literal, NamedTuple

from refinedoc_loaders.model.candidates import RejectedHeading
from refinedoc_loaders.model.lines import Line
from refinedoc_loaders.model.style import Style

BlockKind = Literal["heading", "paragraph", "list_item", "table", "code", "caption", "footnote"]


class LayoutBlock(NamedTuple):
    """Lines of one page and column that form a block, in reading order and rotated upright."""

    kind: BlockKind
    page: int
    lines: list[Line]  # of a table: one per row, with one cell per column, empty ones included
    left: float = 0.0  # edges of the enclosing column
    right: float = 0.0
    angle: int = 0  # `Box.unrotate` by this angle gives the lines' position on the page as displayed


class Heading(NamedTuple):
    title: str
    level: int
    page: int
    style: Style
    evidence: tuple[str, ...]
    block: LayoutBlock  # its printed lines


class SectionContent(NamedTuple):
    """An optional heading, and the blocks between it and the next heading."""

    heading: Heading | None
    blocks: list[LayoutBlock]


class Outline(NamedTuple):
    title: str  # as printed, else from the metadata, else ""
    sections: list[SectionContent]
    styles: dict[Style, int]
    body: Style
    rejected_headings: tuple[RejectedHeading, ...] = ()
