"""The input of the stages: the selected pages of a PDF or of another extractor's lines, in batches."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from itertools import chain
from typing import NamedTuple, Self

from refinedoc_loaders.errors import LimitError, SourceError
from refinedoc_loaders.extraction import PdfExtractor
from refinedoc_loaders.extraction.lines.characters import normalize_text
from refinedoc_loaders.model.lines import Line
from refinedoc_loaders.model.page import Bookmark, ExtractedPage
from refinedoc_loaders.options import Options
from refinedoc_loaders.parallel.task_protocol import PageBatch
from refinedoc_loaders.separation import NEIGHBOR_PAGE_COUNT
from refinedoc_loaders.sources.source import Source, compute_sha256
from refinedoc_loaders.utils.gc_threshold import track_buffer_size
from refinedoc_loaders.utils.page_ranges import parse_ranges, select_pages

# Larger batches repeat less work on neighboring pages; smaller ones balance better between processes.
# It is no scheduling threshold: separation sees one batch at a time, so this value can affect the output.
PAGE_BATCH_SIZE = 64


class DocumentInfo(NamedTuple):
    """The properties of a file that belong to no page."""

    page_count: int
    metadata: dict[str, str]
    bookmarks: list[Bookmark]


class PageReader(ABC):
    """An open input. Close it, or use it in a `with` statement."""

    def __init__(self, source: Source, page_count: int, options: Options) -> None:
        self.source, self.page_count = source, page_count
        self.batches = _plan_page_batches(source.name, page_count, options)
        self.selected_page_numbers = set(chain.from_iterable(self.batches))
        self._window: dict[int, ExtractedPage] = {}

    @abstractmethod
    def read_info(self) -> DocumentInfo: ...

    def extract_window(self, batch: PageBatch) -> list[ExtractedPage]:
        """Return the consecutive pages that cover `batch` and its neighbors, reusing those of the previous call."""
        first_number = max(batch[0] - NEIGHBOR_PAGE_COUNT, 1)
        page_numbers = range(first_number, min(batch[-1] + NEIGHBOR_PAGE_COUNT, self.page_count) + 1)
        self._window = window = {number: self._window[number] for number in page_numbers if number in self._window}
        missing_numbers = [number for number in page_numbers if number not in window]
        window.update((page.number, page) for page in self._extract_pages(missing_numbers))
        return [window[number] for number in page_numbers]

    def close(self) -> None:
        self._window = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @abstractmethod
    def _extract_pages(self, page_numbers: list[int]) -> Iterable[ExtractedPage]: ...


class PdfReader(PageReader):
    def __init__(self, source: Source, options: Options) -> None:
        options.limits.check(source.name, "file_bytes", source.size)
        track_buffer_size(source.size)
        loaded_source = source.load_content()
        with ExitStack() as handles:
            self._extractor = self._neighbor_extractor = handles.enter_context(PdfExtractor(loaded_source, options))
            super().__init__(source, self._extractor.page_count, options)
            if len(self.selected_page_numbers) < self.page_count and options.ocr != "skip":
                self._neighbor_extractor = handles.enter_context(
                    PdfExtractor(loaded_source, replace(options, ocr="skip"))
                )
            self._handles = handles.pop_all()

    def read_info(self) -> DocumentInfo:
        return DocumentInfo(self.page_count, self._extractor.read_metadata(), self._extractor.read_bookmarks())

    def close(self) -> None:
        super().close()
        self._handles.close()

    def _extract_pages(self, page_numbers: list[int]) -> Iterator[ExtractedPage]:
        """An unselected page is only evidence for separation: it never goes to OCR, and cannot fail the file."""
        yield from self._extractor.extract_pages(
            [number for number in page_numbers if number in self.selected_page_numbers]
        )
        for page_number in set(page_numbers) - self.selected_page_numbers:
            try:
                yield from self._neighbor_extractor.extract_pages([page_number])
            except LimitError:
                yield ExtractedPage(page_number, 0, 0, [])


class LineReader(PageReader):
    """Reads the argument of `parse_lines`."""

    def __init__(self, pages_of_lines: Iterable[Iterable[str | Line]], name: str | None, options: Options) -> None:
        if isinstance(pages_of_lines, str | bytes):
            type_name = type(pages_of_lines).__name__
            raise TypeError(f"pages_of_lines must be a list of pages, each a list of lines, not {type_name}")
        pages = [_normalize_lines(page) for page in pages_of_lines]
        # All pages get one size. Otherwise the last line of a short page would be in the bottom margin.
        width, height = _compute_page_extent(pages, "x0", "x1"), _compute_page_extent(pages, "top", "bottom")
        self._pages = [ExtractedPage(number, width, height, lines) for number, lines in enumerate(pages, 1)]
        identity = name or compute_sha256(ascii([[line.text for line in lines] for lines in pages]).encode())
        super().__init__(Source(identity, identity, b""), len(pages), options)

    def read_info(self) -> DocumentInfo:
        return DocumentInfo(self.page_count, {}, [])

    def _extract_pages(self, page_numbers: list[int]) -> list[ExtractedPage]:
        return [self._pages[number - 1] for number in page_numbers]


def _plan_page_batches(source_name: str, page_count: int, options: Options) -> list[PageBatch]:
    """Group the selected pages. The groups depend only on `options.pages`, so scheduling cannot change the output."""
    page_numbers = select_pages(parse_ranges(options.pages or "1-"), page_count)
    if options.pages is not None and not page_numbers:
        cause = f"pages={options.pages!r:.80} selects none of its {page_count} pages"
        raise SourceError(source_name, cause, f"Select pages from 1 to {page_count}")
    batches: list[PageBatch] = []
    for number in page_numbers:
        if (
            batches
            and number - batches[-1][0] < PAGE_BATCH_SIZE
            and number - batches[-1][-1] <= 2 * NEIGHBOR_PAGE_COUNT
        ):
            batches[-1].append(number)
        else:
            batches.append([number])
    return batches


def _normalize_lines(page: Iterable[str | Line]) -> list[Line]:
    if isinstance(page, str | Line):
        raise TypeError(
            f"each page of pages_of_lines must be a list of lines, not {type(page).__name__}; "
            "split a page's text with str.splitlines"
        )
    lines = []
    for line in page:
        if isinstance(line, str):
            lines += [Line(_normalize_line_text(text)) for text in line.splitlines() or [""]]
        elif isinstance(line, Line):
            text = _normalize_line_text(line.text)
            # Always a copy, so that a Line that the caller passes twice is two distinct objects in the stages.
            lines.append(line._replace() if text == line.text else line._replace(text=text, cells=(), runs=()))
        else:
            raise TypeError(f"each line of pages_of_lines must be a string or a Line, not {type(line).__name__}")
    return lines


def _normalize_line_text(text: str) -> str:
    return normalize_text(" ".join(text.split()))


def _compute_page_extent(pages: list[list[Line]], start_edge: str, end_edge: str) -> float:
    """Return the page size along one axis: the extent of all lines, with equal margins on both sides."""
    positioned_lines = [line for lines in pages for line in lines if line.x1 > line.x0]
    margin: float = max(min((getattr(line, start_edge) for line in positioned_lines), default=0.0), 0.0)
    return margin + max((getattr(line, end_edge) for line in positioned_lines), default=0.0)
