"""Header and footer detection for the lines of any extractor, with the interface of the refinedoc package."""

from functools import cached_property
from typing import NamedTuple, overload

from refinedoc_loaders.model.lines import Line
from refinedoc_loaders.model.page import ExtractedPage
from refinedoc_loaders.separation import NEIGHBOR_PAGE_COUNT
from refinedoc_loaders.separation.classifier import classify_margins
from refinedoc_loaders.separation.line_numbers import count_leading_line_numbers
from refinedoc_loaders.separation.margin_rows import LOCAL_WINDOW_SIZE

# At `ratio_speed=2`, misspelled headers are matched only on facing and alternate pages.
_REDUCED_FUZZY_WINDOW_SIZE = 2
# Pages per batch, which bounds the memory and the work of the garbage collector.
_PAGE_BATCH_SIZE = 300


class RefinedDocumentContent(NamedTuple):
    body: list[list[str]]
    headers: list[list[str]]
    footers: list[list[str]]


class RefinedDocument:
    """Splits each page's lines into headers, body and footers, which together give the page back.

    Args:
        content: One list of lines per page. It is never changed.
        ratio_speed: 1 matches misspelled headers on all nearby pages, 2 on the nearest, and 3 on none.
        win: How many pages on each side of a page count as nearby.
    """

    def __init__(self, content: list[list[str]], ratio_speed: int = 1, win: int = NEIGHBOR_PAGE_COUNT) -> None:
        _check_type(content, list)
        for page in content:
            _check_type(page, list)
            for line in page:
                _check_type(line, str)
        if ratio_speed not in (1, 2, 3):
            raise ValueError(f"Speed must be between 1 and 3: ratio_speed={ratio_speed!r}")
        if not isinstance(win, int) or win < 0:
            raise ValueError(f"win must be a non-negative integer, not {win!r}")
        self.ratio_speed, self.win = ratio_speed, win
        self._pages = [page.copy() for page in content]

    @cached_property
    def content(self) -> RefinedDocumentContent:
        content = RefinedDocumentContent([], [], [])
        overlap = self.win + LOCAL_WINDOW_SIZE
        for first in range(0, len(self), _PAGE_BATCH_SIZE):
            ranges = self._find_body_ranges(max(first - overlap, 0), first + _PAGE_BATCH_SIZE + overlap)
            for index, texts in enumerate(self._pages[first : first + _PAGE_BATCH_SIZE], first):
                start, end = ranges.get(index, (0, len(texts)))
                content.headers.append(texts[:start])
                content.body.append(texts[start:end])
                content.footers.append(texts[end:])
        return content

    def _find_body_ranges(self, start_index: int, end_index: int) -> dict[int, tuple[int, int]]:
        """Return the start and end of the body on each page of the range that has text, by page index."""
        batch = self._pages[start_index:end_index]
        offsets = count_leading_line_numbers(batch)
        pages = [
            ExtractedPage(start_index + index + 1, 0, 0, list(map(Line, texts[offsets[index] :])))
            for index, texts in enumerate(batch)
        ]
        fuzzy_window_size = {1: self.win, 2: _REDUCED_FUZZY_WINDOW_SIZE, 3: 0}[self.ratio_speed]
        ranges = {}
        with classify_margins(pages, self.win, fuzzy_window_size) as candidates:
            for margins in candidates.all_margins:
                header, footer = ([row.line_indexes[0] for row in x.rows if row.evidence] for x in margins.regions)
                end = min(footer, default=len(margins.page.lines))
                offset = offsets[margins.number - 1 - start_index]
                ranges[margins.number - 1] = offset + min(max(header, default=-1) + 1, end), offset + end
        return ranges

    @property
    def body(self) -> list[list[str]]:
        return self.content.body

    @property
    def headers(self) -> list[list[str]]:
        return self.content.headers

    @property
    def footers(self) -> list[list[str]]:
        return self.content.footers

    def __len__(self) -> int:
        return len(self._pages)

    @overload
    def __getitem__(self, item: int) -> list[str]: ...
    @overload
    def __getitem__(self, item: slice) -> list[list[str]]: ...
    def __getitem__(self, item: int | slice) -> list[str] | list[list[str]]:
        """Return the body of a page."""
        return self.body[item]


def _check_type(value: object, expected_type: type) -> None:
    if not isinstance(value, expected_type):
        raise TypeError(f"RefinedDocument content must be list[list[str]], actual type {type(value)}")
