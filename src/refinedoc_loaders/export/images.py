"""Page images with boxes drawn on them."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import Annotated, Any

import msgspec
from PIL import ImageColor, ImageDraw, ImageFont
from PIL.Image import Image

from refinedoc_loaders.errors import InvalidPdfError, SourceError
from refinedoc_loaders.export.overlays import OVERLAY_COLORS, Overlay, compute_padded_bbox, iter_overlays
from refinedoc_loaders.extraction.backend import DamagedPageError
from refinedoc_loaders.extraction.rendering import Renderer, render_pages
from refinedoc_loaders.limits import Limits
from refinedoc_loaders.model.document import Page
from refinedoc_loaders.model.geometry import Box
from refinedoc_loaders.sources.reader import read_source
from refinedoc_loaders.sources.source import Input, Source

# At this size footnotes are legible, and a poster costs no more than a Letter page.
_LONG_SIDE_PIXELS = 1200
# In pixels per point, so that a small page is not enlarged excessively.
_MAX_SCALE = 3.0
_OVERLAY_ALPHA = 22  # of 255
_HIGHLIGHT_COLOR = (255, 200, 0, 90)
_LABEL_FONT_PIXELS = 12


class _CitedPage(msgspec.Struct):
    page: Annotated[int, msgspec.Meta(ge=1)]
    width: Annotated[float, msgspec.Meta(gt=0)]
    height: Annotated[float, msgspec.Meta(gt=0)]
    boxes: list[Box]


def highlight(
    source: Input, boxes: str | Sequence[dict[str, Any]], page: int | None = None, password: str | bytes | None = None
) -> Image:
    """Return an image of `page` of `source` with a chunk's `boxes` highlighted. The default is its first page."""
    try:
        cited_pages = msgspec.convert(msgspec.json.decode(boxes) if isinstance(boxes, str) else boxes, list[_CitedPage])
    except msgspec.MsgspecError as error:
        raise ValueError(f"boxes must be the `boxes` metadata of a chunk of a PDF: {error}") from None
    cited_page = next((entry for entry in cited_pages if page in (None, entry.page)), None)
    if cited_page is None:
        detail = f" on page {page}, only on {[entry.page for entry in cited_pages]}" if cited_pages else ""
        raise ValueError(f"the chunk has no boxes{detail}")
    file = read_source(source)
    with closing(Renderer(file, password, Limits())) as renderer:
        try:
            canvas = _Canvas(renderer.render(cited_page.page, _compute_scale(cited_page)), cited_page.width)
        except DamagedPageError:
            cause = f"the boxes are on page {cited_page.page}, which does not exist or is damaged"
            raise SourceError(file.name, cause, "Pass the PDF that the chunk came from") from None
    for box in cited_page.boxes:
        canvas.fill_box(compute_padded_bbox([box]), _HIGHLIGHT_COLOR)
    return canvas.image


def render_annotated_page(page: Page) -> Image:
    if page.file is None:
        raise SourceError(
            f"page {page.number}", "there is no PDF to render it from", "Use a page that parse() returned"
        )
    (image,) = render_pages(page.file, [page.number], _compute_scale(page), page.file.password)
    canvas = _Canvas(image, page.width)
    for overlay in iter_overlays(page):
        canvas.draw_overlay(overlay)
    return canvas.image


def iter_page_images(file: Source | None, pages: Sequence[Page]) -> Iterator[Image | None]:
    """Yield None for each page that cannot be rendered, since a damaged file needs a report too."""
    try:
        renderer = Renderer(file, file.password, Limits()) if file else None
    except InvalidPdfError:  # pypdf opens a few files that PDFium does not
        renderer = None
    if renderer is None:
        yield from [None] * len(pages)
        return
    with closing(renderer):
        for page in pages:
            try:
                yield renderer.render(page.number, _compute_scale(page))
            except DamagedPageError:
                yield None


def _compute_scale(page: Page | _CitedPage) -> float:
    return _LONG_SIDE_PIXELS / max(page.width, page.height, _LONG_SIDE_PIXELS / _MAX_SCALE)


class _Canvas:
    """Draws on a page image, with coordinates in points."""

    def __init__(self, image: Image, page_width: float) -> None:
        self.image = image.convert("RGB")
        self._draw = ImageDraw.Draw(self.image, "RGBA")
        self._font = ImageFont.load_default(_LABEL_FONT_PIXELS)
        self._page_width = page_width

    def fill_box(self, box: Box, color: tuple[int, ...], outline: str | None = None) -> Box:
        pixel_box = Box(*(edge * self.image.width / self._page_width for edge in box))
        self._draw.rectangle(pixel_box, color, outline)
        return pixel_box

    def draw_overlay(self, overlay: Overlay) -> None:
        color = OVERLAY_COLORS[overlay.kind]
        pixel_box = self.fill_box(overlay.box, (*ImageColor.getrgb(color), _OVERLAY_ALPHA), color)
        if overlay.label:
            label_position = (max(pixel_box.x0 - 3, 2 * _LABEL_FONT_PIXELS), pixel_box.top)
            self._draw.text(
                label_position, overlay.label, color, self._font, anchor="ra", stroke_width=2, stroke_fill="white"
            )
