"""The output types of the extraction and separation stages."""

from typing import Literal, NamedTuple

from refinedoc_loaders.model.geometry import Box
from refinedoc_loaders.model.lines import Line

FurnitureKind = Literal["header", "footer", "margin", "watermark"]


class Furniture(NamedTuple):
    """Text that was removed from a page's body, with the reason."""

    kind: FurnitureKind
    text: str
    box: Box
    reason: str


class ExtractedPage(NamedTuple):
    """A page's lines in drawing order. A page without geometry has a width and height of 0."""

    number: int
    width: float
    height: float
    lines: list[Line]
    label: str = ""
    rulings: tuple[Box, ...] = ()  # drawn lines and filled boxes, extracted only if the page may have a table
    unreadable: bool = False
    furniture: tuple[Furniture, ...] = ()  # removed from `lines` by separation
    decorations: tuple[Box, ...] = ()  # horizontal rulings and fills that may mark a heading, sorted by `top`


class Bookmark(NamedTuple):
    title: str
    level: int  # from 1
    page: int | None
    top: float | None = None
