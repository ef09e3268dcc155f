"""Page images. PDFium renders them, whichever engine extracts the text."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import TYPE_CHECKING, Any

from refinedoc_loaders.errors import InvalidPdfError
from refinedoc_loaders.extraction.backend import DamagedPageError
from refinedoc_loaders.extraction.portfolio import PortfolioReader
from refinedoc_loaders.limits import Limits
from refinedoc_loaders.model.geometry import Box
from refinedoc_loaders.sources.source import Source

if TYPE_CHECKING:
    from PIL.Image import Image


class Renderer:
    def __init__(
        self,
        source: Source,
        password: str | bytes | None,
        limits: Limits,
        pdfium_reader: PortfolioReader[Any] | None = None,
    ) -> None:
        """Pass `pdfium_reader` if PDFium has already opened `source`."""
        from refinedoc_loaders.extraction.pdfium.document import PdfiumBackend

        self._reader: PortfolioReader[PdfiumBackend] = pdfium_reader or PortfolioReader(
            PdfiumBackend, source, password, limits
        )
        self.close = self._reader.close

    def render(self, page_number: int, scale: float, box: Box | None = None, antialias: bool = True) -> "Image":
        backend, page_number = self._reader.locate_page(page_number)
        return backend.render(page_number, scale, box, antialias)


def render_pages(
    source: Source,
    numbers: Iterable[int],
    scale: float,
    password: str | bytes | None = None,
    limits: Limits | None = None,
) -> Iterator["Image"]:
    """Yield each page as displayed, at `scale` pixels per point, or fewer if the page is very large."""
    with closing(Renderer(source, password, limits or Limits())) as renderer:
        for page_number in numbers:
            try:
                yield renderer.render(page_number, scale)
            except DamagedPageError:
                raise InvalidPdfError(source.name, f"page {page_number} is damaged", "Get a new copy") from None
