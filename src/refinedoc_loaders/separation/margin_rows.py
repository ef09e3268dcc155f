"""The rows of text nearest to the top and bottom edges of each page: the candidates for headers and footers."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cached_property
from itertools import chain, compress
from math import inf
from operator import attrgetter, sub
from typing import NamedTuple

from refinedoc_loaders.model.lines import ANGLE, TEXT, TOP, X0, Cell, Line
from refinedoc_loaders.model.page import ExtractedPage
from refinedoc_loaders.separation import patterns
from refinedoc_loaders.separation.labels import Evidence

# The candidates of a page depend only on pages within this distance: the facing page and the next on the same side.
LOCAL_WINDOW_SIZE = 2
# Distances from the edge, as ratios of the page height. Body text seldom enters the margin.
MARGIN_RATIO, SEARCH_ZONE_RATIO = 0.085, 0.25
# Scans are skewed by a few degrees.
UPRIGHT_ANGLES = frozenset(angle % 360 for angle in range(-5, 6))
# No header or footer has more rows, or more lines.
_MAX_ROW_COUNT, _MAX_LINE_COUNT = 10, 16
# Where repetition cannot be expected, this many rows are candidates even outside the margin.
_MAX_UNIQUE_ROW_COUNT = 5
# The length of "Page 100 of 200".
_MAX_PAGE_NUMBER_LENGTH = 16
# A row with at least this many characters may be a full line of a paragraph.
_MIN_PROSE_LENGTH = 45
# A row is isolated if its gap exceeds both this many ems and this multiple of the leading.
_MIN_GAP_EM, _MIN_GAP_LEADING_RATIO = 0.7, 1.3
# Double spacing, in ems. Wider gaps are no leading, however frequent they are on a sparse page.
_MAX_LEADING_EM = 1.4
# Lines are at least this many ems apart; what is closer is a superscript or a part of the same row.
_MIN_LINE_SPACING_EM = 0.9
# Text smaller than this ratio of the body size is small print.
_SMALL_SIZE_RATIO = 0.93
# The body size is the largest that a quarter of the lines have, and at least this many lines: footnotes are smaller.
_MIN_BODY_LINE_COUNT = 8
# Two pages are the same form if this ratio of their inner lines, and this many, have equal prefixes of this length.
_MIN_SHARED_LINE_RATIO, _MIN_SHARED_LINE_COUNT, _PREFIX_LENGTH = 0.6, 3, 14
_SIZE, _ROWS = attrgetter("style.size"), attrgetter("rows")
_CONTENT_DISTANCE, _BODY_DISTANCE = attrgetter("content_distance"), attrgetter("body_distance")
_NUMERIC_BYTES = b"0123456789., "


class MarginRow:
    """The lines at one height. Without geometry it is one line, `size` and `gap` are 0, and `distance` is `depth`."""

    __slots__ = (
        "cell_keys", "cells", "depth", "distance", "evidence", "gap", "is_header", "is_isolated", "is_repeated",
        "letters", "line_indexes", "number", "numbers", "printed_page_number", "size", "style", "text",
    )  # fmt: skip

    def __init__(self, region: "MarginRegion", line_indexes: list[int], distance: float, gap: float) -> None:
        lines = list(map(region.page.lines.__getitem__, line_indexes))
        self.line_indexes = line_indexes  # into the page's `lines`
        self.number, self.is_header, self.depth = region.page.number, region.is_header, len(region.rows)
        self.distance, self.gap = (
            distance,
            gap,
        )  # from the page edge to the row's inner side; from there to the next row
        longest = lines[0]
        self.cells: Sequence[Cell | Line] = longest.cells or lines
        if len(lines) > 1:
            lines.sort(key=X0)
            longest = max(lines, key=lambda line: len(line.text))
            self.cells = [cell for line in lines for cell in line.cells or (line,)]
        self.style = longest.style
        self.size = (longest.style.size or longest.bottom - longest.top) if region.page.height else 0.0
        self.text = " ".join(map(TEXT, self.cells))[: patterns.MAX_TEXT_LENGTH].strip()
        self.is_isolated = self.is_repeated = False  # by a gap; within `LOCAL_WINDOW_SIZE` pages
        self.printed_page_number = ""  # set if neighbor pages confirm it
        self.evidence: Evidence | None = None  # set if the row is furniture

    def split_text(self) -> None:
        """Set `letters`, `numbers` and `cell_keys`, which only candidates need."""
        keys = list(map(patterns.split_text, map(TEXT, self.cells)))
        self.letters, self.numbers = keys[0]
        if len(keys) > 1:
            # Sorted, since facing pages have the same cells in mirrored order.
            self.letters = "".join(sorted([key.letters for key in keys]))
            self.numbers = tuple([number for key in keys for number in key.numbers])
        self.cell_keys = {key.letters for key in keys if len(key.letters) >= patterns.MIN_LETTER_COUNT}

    def is_aligned_with(self, other: "MarginRow") -> bool:
        return self.is_header == other.is_header and abs(self.distance - other.distance) <= self.size


class MarginRegion:
    """The top or bottom of a page."""

    def __init__(self, page: ExtractedPage, line_indexes: list[int], is_header: bool) -> None:
        self.page, self.is_header = page, is_header
        self._line_indexes = line_indexes  # from the edge inward
        self.rows: list[MarginRow] = []  # the candidates
        self.next_row: MarginRow | None = None  # the first row that is no candidate
        self.body_distance = inf  # the `distance` of `next_row`
        self.content_distance = inf  # the `distance` of the first row that does not repeat
        outer_lines = list(map(page.lines.__getitem__, line_indexes[_MAX_LINE_COUNT - 1 :: -1]))
        keys = _strip_numbers("\n".join(map(TEXT, outer_lines))).split(b"\n")
        self._line_by_key = dict(zip(keys, outer_lines, strict=False))

    def collect_rows(self, margins: "PageMargins", local_regions: "list[MarginRegion]") -> None:
        """Add rows from the edge inward, up to the last that may be furniture."""
        height, rows, start = self.page.height, self.rows, 0
        expects_repetition = not height or (margins.number > 1 and len(local_regions) >= LOCAL_WINDOW_SIZE)
        while start < len(self._line_indexes):
            row = self._build_row(start)
            start += len(row.line_indexes)
            row.is_isolated = row.gap > max(
                _MIN_GAP_LEADING_RATIO * margins.leading, _MIN_GAP_EM * min(row.size, margins.size)
            )
            row.is_repeated = self._is_repeated(row, local_regions)
            if not self._may_be_furniture(row, margins, expects_repetition):
                self.next_row = row
                break
            rows.append(row)
        content = next((row for row in rows if not row.is_repeated), self.next_row)
        self.content_distance = content.distance if content else inf
        while height and rows and not self._may_end_furniture(rows[-1], margins, expects_repetition):
            self.next_row = rows.pop()
        self.body_distance = self.next_row.distance if self.next_row else inf
        for row in rows:
            row.split_text()

    def _may_be_furniture(self, row: MarginRow, margins: "PageMargins", expects_repetition: bool) -> bool:
        height = self.page.height
        if not row.depth:
            # A footer may follow the text of a short page, but a header is always near the top.
            return not self.is_header or row.distance <= SEARCH_ZONE_RATIO * height
        if row.depth == _MAX_ROW_COUNT or (height and row.distance > SEARCH_ZONE_RATIO * height):
            return False
        previous, is_short = self.rows[-1], len(row.text) <= _MAX_PAGE_NUMBER_LENGTH
        if row.is_repeated:
            return True
        if not height:
            return (previous.is_repeated and len(row.text) < _MIN_PROSE_LENGTH) or (is_short and row.depth == 1)
        if not expects_repetition:
            is_prose = len(row.text) >= _MIN_PROSE_LENGTH and len(row.cells) == 1 and not row.is_isolated
            is_body_size = row.size >= _SMALL_SIZE_RATIO * margins.size
            return row.distance < MARGIN_RATIO * height or (
                row.depth < _MAX_UNIQUE_ROW_COUNT and not (is_prose and is_body_size)
            )
        if is_short and patterns.parse_page_number(row.text):
            return True
        if row.distance < MARGIN_RATIO * height and previous.is_repeated:
            return True
        return not previous.is_isolated and (previous.is_repeated or previous.distance < MARGIN_RATIO * height)

    def _may_end_furniture(self, row: MarginRow, margins: "PageMargins", expects_repetition: bool) -> bool:
        """Return True if the body may start directly after `row`. That usually requires a gap."""
        if row.is_isolated or (row.size < _SMALL_SIZE_RATIO * margins.size and row.gap > row.size):
            return True
        if row.distance < MARGIN_RATIO * self.page.height and (
            row.is_repeated or not row.depth or not expects_repetition
        ):
            return True
        return (row.is_repeated and not row.depth) or (
            len(row.text) <= _MAX_PAGE_NUMBER_LENGTH and bool(patterns.parse_page_number(row.text))
        )

    def _is_repeated(self, row: MarginRow, local_regions: "list[MarginRegion]") -> bool:
        for index in row.line_indexes:
            line = self.page.lines[index]
            key = _strip_numbers(line.text)
            for region in local_regions:
                other = region._line_by_key.get(key)
                if other is not None and abs(region._get_distance(other) - self._get_distance(line)) <= 2 * row.size:
                    return True
        return False

    def _get_distance(self, line: Line) -> float:
        height = self.page.height
        return (line.bottom if self.is_header else height - line.top) if height else 0.0

    def _build_row(self, start: int) -> MarginRow:
        lines, indexes, end = self.page.lines, self._line_indexes, start + 1
        if not self.page.height:
            return MarginRow(self, indexes[start:end], len(self.rows), 0.0)
        first = last = lines[indexes[start]]
        middle, gap = (first.top + first.bottom) / 2, self.page.height
        while end < len(indexes):
            line = lines[indexes[end]]
            # Two lines share a row if the middle of either is within the other.
            if not (line.top < middle < line.bottom or first.top < (line.top + line.bottom) / 2 < first.bottom):
                gap = line.top - last.bottom if self.is_header else last.top - line.bottom
                break
            last, end = line, end + 1
        return MarginRow(self, indexes[start:end], self._get_distance(last), gap)


class NeighborRegions(NamedTuple):
    """The top or the bottom regions of all neighbor pages."""

    rows: list[MarginRow]  # page by page, from the inside out
    content_distances: list[float]  # sorted
    body_distances: list[float]  # sorted
    same_side_count: int  # of the pages with the same parity


class PageMargins:
    """A page that has text, with its text metrics and its two margin regions."""

    def __init__(self, page: ExtractedPage) -> None:
        """`page` must have a line that is not blank."""
        lines, indexes = page.lines, list(compress(range(len(page.lines)), map(str.strip, map(TEXT, page.lines))))
        if len(indexes) < len(lines):
            lines = list(map(lines.__getitem__, indexes))
        self.page, self.number, self.height = page, page.number, page.height
        self.size = self.leading = self.left = 0.0  # of the body text
        self.sizes: list[float] = []  # of all lines, sorted
        self.spacings: list[float] = []  # between consecutive lines, sorted
        self.neighbors: list[PageMargins] = []
        self._summaries: dict[bool, NeighborRegions] = {}
        self.rows: list[MarginRow] = []  # of both regions
        if page.height:
            self.sizes = sorted(map(_SIZE, lines))
            if not self.sizes[0]:
                self.sizes = sorted([line.style.size or line.bottom - line.top for line in lines])
            self.size = self.sizes[-min(max(_MIN_BODY_LINE_COUNT, len(lines) // 4), len(lines) // 2 + 1)]
            self.left = min(map(X0, lines))
            if any(map(ANGLE, lines)):
                indexes = [index for index in indexes if page.lines[index].angle in UPRIGHT_ANGLES]
            all_tops = list(map(TOP, page.lines))
            tops = list(map(all_tops.__getitem__, indexes))  # in drawing order, which separates columns
            indexes.sort(key=all_tops.__getitem__)
            lines = list(map(page.lines.__getitem__, indexes))
            min_spacing = _MIN_LINE_SPACING_EM * self.size
            spacings = sorted(map(sub, tops[1:], tops))
            self.spacings = spacings = spacings[bisect_right(spacings, min_spacing) :]
            if spacings:
                self.leading = min(spacings[len(spacings) // 3] - self.size, _MAX_LEADING_EM * self.size)
        self.lines, self.line_indexes = lines, indexes  # the upright ones, from top to bottom
        self.regions = MarginRegion(page, indexes, is_header=True), MarginRegion(page, indexes[::-1], is_header=False)

    def summarize_neighbors(self, is_header: bool) -> NeighborRegions:
        """Return a summary of the top or bottom regions of `neighbors`, whose candidates must be complete."""
        if is_header not in self._summaries:
            regions = [other.regions[not is_header] for other in self.neighbors]
            self._summaries[is_header] = NeighborRegions(
                list(chain.from_iterable(map(reversed, map(_ROWS, regions)))),
                sorted(map(_CONTENT_DISTANCE, regions)),
                sorted(map(_BODY_DISTANCE, regions)),
                [(other.number - self.number) % 2 for other in self.neighbors].count(0),
            )
        return self._summaries[is_header]

    def get_neighbor(self, number: int) -> "PageMargins":
        return next(other for other in self.neighbors if other.number == number)

    @cached_property
    def lowercase_text(self) -> str:
        """The lines, each followed by a newline."""
        return "\n".join(map(TEXT, self.lines)).lower() + "\n"

    @cached_property
    def _inner_prefixes(self) -> tuple[set[bytes], int]:
        """The prefixes of the inner lines without digits, and the count of those lines."""
        margin_count = min(len(self.lines) // 4, _MAX_ROW_COUNT)
        inner = self.lines[margin_count : len(self.lines) - margin_count]
        return set(_strip_numbers("\n".join([line.text[:_PREFIX_LENGTH] for line in inner])).split(b"\n")), len(inner)

    def is_same_form(self, other: "PageMargins") -> bool:
        """Return True if both pages are copies of one form, so that repetition between them is no evidence."""
        (prefixes, count), (other_prefixes, other_count) = self._inner_prefixes, other._inner_prefixes
        min_count = max(_MIN_SHARED_LINE_COUNT, _MIN_SHARED_LINE_RATIO * max(count, other_count))
        return len(prefixes & other_prefixes) >= min_count


def build_page_margins(pages: Sequence[ExtractedPage], window_size: int) -> list[PageMargins]:
    """Return the pages that have text, with their candidate rows, each linked to those within `window_size` pages."""
    all_margins = [PageMargins(page) for page in pages if any(map(str.strip, map(TEXT, page.lines)))]
    numbers = [margins.number for margins in all_margins]
    for index, margins in enumerate(all_margins):
        start = bisect_left(numbers, margins.number - window_size)
        end = bisect_right(numbers, margins.number + window_size)
        margins.neighbors = all_margins[start:index] + all_margins[index + 1 : end]
        if not (margins.height or margins.neighbors):
            continue  # strings alone are no evidence
        if len(margins.lines) == 1 and all(len(other.lines) == 1 for other in _get_local_pages(margins)):
            continue  # where no page has a second line, the first is the body
        local_pages = _get_local_pages(margins)
        for region_index, region in enumerate(margins.regions):
            region.collect_rows(margins, [other.regions[region_index] for other in local_pages])
            margins.rows += region.rows
    return all_margins


def _get_local_pages(margins: PageMargins) -> list[PageMargins]:
    return [other for other in margins.neighbors if abs(other.number - margins.number) <= LOCAL_WINDOW_SIZE]


def _strip_numbers(text: str) -> bytes:
    return text.encode(errors="replace").translate(None, _NUMERIC_BYTES)
