"""The interface of a PDF backend. All code that builds on it is shared by both engines.

A backend returns the file's data unnormalized. Shared code normalizes characters, dates and keys, orders right-to-left
text, removes overprinted and off-page text, detects superscripts, and checks the limits on pages and bookmarks.
"""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from typing import NamedTuple, Protocol

from refinedoc_loaders.model.geometry import Box
from refinedoc_loaders.model.style import Style

# An /Artifact mark is reported if its /Type or /Subtype is one of these. Others hold body text too often.
PAGINATION_TYPES = frozenset({"Pagination", "Header", "Footer", "Watermark"})

Rectangle = tuple[float, float, float, float]  # left, bottom, right and top in PDF space


class DamagedPageError(Exception):
    """Raised by `PdfBackend.open_page` or a `TextPage` query. The page is then reported as unreadable."""


class TextState(NamedTuple):
    """Create one with `fonts.make_text_state`."""

    style: Style
    angle: int  # the direction of writing, in degrees anticlockwise in PDF space; 270 in a vertical font
    mirrored: bool = False


class FormField(NamedTuple):
    """A form field's visible widget. Push buttons, signatures and password fields are left out."""

    box: Rectangle
    value: str | bool  # the entered or selected text; for a check box or radio button, whether this widget is on


class PageGraphics(NamedTuple):
    """The non-text content of a page, including its form XObjects."""

    images: list[Rectangle]
    filled_segments: int  # the lines and curves of all filled paths: letters drawn as outlines have many


class Destination(NamedTuple):
    """A bookmark as stored in the file."""

    title: str
    level: int  # from 1
    page: int | None  # from 1; None if it has no destination in this file
    x: float | None = None  # in PDF space; None if the destination does not specify it
    y: float | None = None


class TextPage(Protocol):
    """A page's characters, in PDF space: unrotated, with y pointing up.

    Each query takes many indexes into `text` at once, since a call per character would cost more than the parsing.
    Spaces and line ends are never queried. The characters of one glyph (a ligature) share its origin and box, and
    come in the order that the font's map gives. Right-to-left lines may otherwise come in any order.
    """

    text: str  # in drawing order; lines end in "\r\n", and words in " "
    crop: Rectangle  # the displayed area
    rotation: int  # /Rotate: 0, 90, 180 or 270
    label: str
    tagged: bool  # whether any of its text may have a tag
    may_hide_spaces: bool  # whether `text` may lack spaces that are set as character spacing

    def get_origins(self, indexes: Sequence[int]) -> Sequence[float]:
        """Return x and y of each character's origin on its baseline, in one flat sequence."""

    def get_boxes(self, indexes: Sequence[int]) -> Sequence[float]:
        """Return left, top, right and bottom of each character's advance, in one flat sequence."""

    def get_text_states(self, indexes: Sequence[int]) -> list[TextState]: ...

    def get_unmapped_flags(self, indexes: Sequence[int]) -> list[bool]:
        """Return, for each character, whether its font lacks a Unicode mapping. `text` then has its raw code."""

    def get_tags(self, indexes: Sequence[int]) -> list[str]:
        """Return, for each character, "Artifact" (see `PAGINATION_TYPES`), "Title", "H1" to "H6", or "".

        An H element has the level of its section, or is "H" without a structure tree. Called only if `tagged`.
        """

    def get_rulings(self) -> list[Box]:
        """Return left, bottom, right and top of each drawn line and box, including those in form XObjects.

        A path gives one box for each rectangle or straight stroke. Called only if the page may have a table.
        """

    def get_form_fields(self) -> list[FormField]: ...

    def get_graphics(self) -> PageGraphics:
        """Called only for pages with a large area that has no text."""


class PdfBackend(Protocol):
    """Constructed with `(source: Source, password: str | None, limits: Limits)`.

    A file that does not open raises an error from `open_errors`. The backend checks `stream_bytes`, `page_characters`,
    `page_objects` and `form_depth` with `Limits.check`. Bad input raises only those errors and `DamagedPageError`.
    """

    page_count: int

    def read_metadata(self) -> dict[str, str]:
        """Return the Info dictionary, with keys that lack the slash. An empty Title or Author comes from XMP."""

    def iterate_bookmarks(self) -> Iterator[Destination]:
        """Yield bookmarks depth first, without recursion, and each once even if the outline has a cycle."""

    def get_page_view(self, page_number: int) -> tuple[Rectangle, int]:
        """Return a page's `crop` and `rotation`, without reading its content."""

    def read_members(self) -> list[tuple[str, bytes]]:
        """Return the name and content of each embedded file of a portfolio (a file with /Collection), else []."""

    def open_page(self, page_number: int) -> AbstractContextManager[TextPage]: ...

    def close(self) -> None: ...
