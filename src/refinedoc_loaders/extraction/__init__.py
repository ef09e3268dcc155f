"""Extract pages of styled lines from a PDF file. No other stage depends on the PDF format."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, suppress
from functools import cached_property, partial
from typing import Self

from refinedoc_loaders.errors import InvalidPdfError
from refinedoc_loaders.extraction.backend import DamagedPageError
from refinedoc_loaders.extraction.backend_selection import load_backend_class
from refinedoc_loaders.extraction.lines.characters import normalize_phrase
from refinedoc_loaders.extraction.metadata import normalize_metadata
from refinedoc_loaders.extraction.ocr.engines import select_ocr_engine
from refinedoc_loaders.extraction.ocr.scan_detection import (
    ScanCandidate,
    TextAmount,
    choose_ocr_scale,
    find_scan_candidate,
    has_ocr_layer,
    measure_text,
)
from refinedoc_loaders.extraction.page_reader import compute_destination_top, read_page
from refinedoc_loaders.extraction.portfolio import PortfolioReader
from refinedoc_loaders.extraction.rendering import Renderer
from refinedoc_loaders.model.page import Bookmark, ExtractedPage
from refinedoc_loaders.options import Options
from refinedoc_loaders.sources.source import Source


class PdfExtractor:
    """An open PDF file. Close it, or use it in a `with` statement."""

    # The number of evenly spaced pages that decide whether a file has any extractable text, or OCR layers.
    _SAMPLE_PAGE_COUNT = 5

    def __init__(self, source: Source, options: Options) -> None:
        self._source, self._options = source.load_content(), options
        backend_class = load_backend_class(options.engine)
        self._reader = PortfolioReader(backend_class, self._source, options.password, options.limits)
        self._handles = ExitStack()
        self._handles.callback(self._reader.close)
        self.page_count = self._reader.page_count

    def read_metadata(self) -> dict[str, str]:
        return normalize_metadata(
            self._reader.root_backend.read_metadata() | {"skipped_members": ", ".join(self._reader.skipped_members)}
        )

    def read_bookmarks(self) -> list[Bookmark]:
        bookmarks: list[Bookmark] = []
        for backend, page_offset in zip(self._reader.backends, self._reader.page_offsets, strict=True):
            for destination in backend.iterate_bookmarks():
                self._options.limits.check(self._source.name, "bookmarks", len(bookmarks) + 1)
                self._options.limits.check(self._source.name, "bookmark_depth", destination.level)
                title = normalize_phrase(destination.title)
                if destination.page and destination.page <= backend.page_count:
                    top = compute_destination_top(destination, *backend.get_page_view(destination.page))
                    bookmarks.append(Bookmark(title, destination.level, page_offset + destination.page, top))
                else:
                    bookmarks.append(Bookmark(title, destination.level, None))
        return bookmarks

    def extract_pages(self, page_numbers: Iterable[int]) -> Iterator[ExtractedPage]:
        """Yield each page. One that needs OCR is recognized if `options.ocr` allows, and else marked unreadable."""
        for page_number in page_numbers:
            try:
                page, candidate = self._read_page(page_number)
            except DamagedPageError:
                yield ExtractedPage(page_number, 0, 0, [], unreadable=True)
                continue
            with suppress(DamagedPageError):
                if candidate:
                    # This is the result if the page cannot be rendered.
                    page = page._replace(unreadable=not candidate.is_beside_text)
                    page = page._replace(unreadable=self._is_scan(page, candidate))
                if page.unreadable or self._options.ocr == "force":
                    page = self._apply_ocr(page)
            yield page

    def close(self) -> None:
        self._handles.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _read_page(self, page_number: int) -> tuple[ExtractedPage, ScanCandidate | None]:
        backend, member_page_number = self._reader.locate_page(page_number)
        with backend.open_page(member_page_number) as text_page:
            page = read_page(page_number, text_page)
            return page, None if page.unreadable else find_scan_candidate(page, text_page)

    def _is_scan(self, page: ExtractedPage, candidate: ScanCandidate) -> bool:
        if page.lines and all(line.style.recognised for line in page.lines) and self._has_ocr_layers:
            return False  # an earlier OCR pass found text only in the margins of this page
        is_outer = page.number in (1, self.page_count)
        amount = measure_text(page, candidate, partial(self._renderer.render, page.number), is_outer)
        return amount is TextAmount.CONTENT or (amount is TextAmount.TITLE and not self._has_text_pages)

    def _apply_ocr(self, page: ExtractedPage) -> ExtractedPage:
        ocr_engine = select_ocr_engine(self._options.ocr)
        if ocr_engine is None or not page.width * page.height > 0:
            return page
        from refinedoc_loaders.extraction.ocr import postprocessing  # imports Pillow, which text pages do not need

        render = partial(self._renderer.render, page.number)
        image = render(choose_ocr_scale(page, render))
        if self._options.ocr == "force":
            return postprocessing.replace_with_recognized_lines(page, image, ocr_engine)
        return postprocessing.add_recognized_lines(page, image, ocr_engine)

    @cached_property
    def _has_text_pages(self) -> bool:
        return any(
            page.lines and (candidate is None or candidate.is_beside_text) for page, candidate in self._sample_pages()
        )

    @cached_property
    def _has_ocr_layers(self) -> bool:
        return any(has_ocr_layer(page) for page, _ in self._sample_pages())

    def _sample_pages(self) -> Iterator[tuple[ExtractedPage, ScanCandidate | None]]:
        step_count = self._SAMPLE_PAGE_COUNT - 1
        for page_number in {1 + (self.page_count - 1) * step // step_count for step in range(step_count + 1)}:
            with suppress(DamagedPageError):
                yield self._read_page(page_number)

    @cached_property
    def _renderer(self) -> Renderer:
        pdfium_reader = None if self._options.engine == "pypdf" else self._reader
        try:
            renderer = Renderer(self._source, self._options.password, self._options.limits, pdfium_reader)
        except InvalidPdfError:
            raise DamagedPageError from None  # pypdf opens a few files that PDFium does not
        return self._handles.enter_context(closing(renderer))
