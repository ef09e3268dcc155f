"""Separate the body of each page from its headers, footers, page numbers and other furniture."""

import re
from collections.abc import Iterator, Sequence
from operator import attrgetter

from refinedoc_loaders.model.lines import Line
from refinedoc_loaders.model.page import ExtractedPage, Furniture, FurnitureKind
from refinedoc_loaders.options import Options, Patterns
from refinedoc_loaders.separation.classifier import RowScorer, classify_margins, load_scorer
from refinedoc_loaders.separation.embedded_page_numbers import find_embedded_page_numbers
from refinedoc_loaders.separation.labels import Evidence, FurnitureLabel, PageLabels
from refinedoc_loaders.separation.line_numbers import LineNumberColumn, remove_aligned_line_numbers, remove_line_numbers
from refinedoc_loaders.separation.margin_rows import (
    LOCAL_WINDOW_SIZE,
    SEARCH_ZONE_RATIO,
    UPRIGHT_ANGLES,
    MarginRow,
    PageMargins,
)
from refinedoc_loaders.separation.page_numbers import PageNumberIndex
from refinedoc_loaders.separation.patterns import is_body_text, starts_with_note_marker
from refinedoc_loaders.separation.watermarks import detect_watermarks_and_stamps

# The number of pages on each side of a page that are evidence about it.
NEIGHBOR_PAGE_COUNT = 8
# Rows are compared within this many pages, whose own candidates depend on the remaining neighbors.
WINDOW_SIZE = NEIGHBOR_PAGE_COUNT - LOCAL_WINDOW_SIZE
# A line that is tagged as a heading is furniture only if it is on this many neighbor pages too.
_MIN_TAGGED_COUNT = 4
# If more lines than this, and most of the page, are tagged as artifacts, the tags are on body text.
_MAX_ARTIFACT_COUNT = 8
_TAG = attrgetter("tag")


def detect_furniture(pages: Sequence[ExtractedPage], options: Options) -> list[ExtractedPage]:
    """Return `pages`, which must be in order, with their furniture moved from `lines` to `furniture`."""
    return separate_pages(pages, options, load_scorer())


def separate_pages(pages: Sequence[ExtractedPage], options: Options, scorer: RowScorer) -> list[ExtractedPage]:
    """`detect_furniture` with the given parameters, which cross-validation replaces."""
    pages = list(pages)
    columns: dict[int, list[LineNumberColumn]] = {}
    for index, page in enumerate(pages) if not options.keep_furniture else ():
        stripped, page_columns = remove_line_numbers(page)
        if page_columns:
            pages[index], columns[page.number] = _apply_keep_patterns(page, stripped, options), page_columns
    labels_by_page: dict[int, PageLabels] = {}
    with classify_margins(list(map(rotate_upright, pages)), WINDOW_SIZE, WINDOW_SIZE, scorer) as candidates:
        printed_numbers = {margins.number: _get_printed_page_number(margins) for margins in candidates.all_margins}
        if not options.keep_furniture:
            labels_by_page = detect_watermarks_and_stamps(candidates.all_margins, candidates.page_numbers)
            embedded_numbers = find_embedded_page_numbers(candidates.all_margins)
            for margins in candidates.all_margins:
                labels = labels_by_page.setdefault(margins.number, {})
                for index in embedded_numbers.get(margins.number, ()):
                    labels[index] = FurnitureLabel("footer", Evidence.EMBEDDED_PAGE_NUMBER)
                labels.update(_label_artifacts(margins))
                labels.update(_label_page_numbers_beside_body(margins, candidates.page_numbers))
                labels.update(_label_headers_and_footers(margins))
    for index, page in enumerate(pages):
        page = _apply_labels(page, labels_by_page.get(page.number, {}), printed_numbers.get(page.number, ""), options)
        if columns and page.number not in columns:
            window = range(page.number - NEIGHBOR_PAGE_COUNT, page.number + NEIGHBOR_PAGE_COUNT + 1)
            stripped = remove_aligned_line_numbers(page, [x for number in window for x in columns.get(number, ())])
            page = _apply_keep_patterns(page, stripped, options)
        furniture = sorted(page.furniture, key=lambda item: (round(item.box.bottom), item.box.x0))
        pages[index] = page._replace(furniture=tuple(furniture))
    return pages


def _apply_keep_patterns(page: ExtractedPage, stripped: ExtractedPage, options: Options) -> ExtractedPage:
    """Return `stripped`, which is `page` without its line numbers, unless `options.keep` matches one of them."""
    numbers = stripped.furniture[len(page.furniture) :]
    return page if any(_matches_any(options.keep, item.text) for item in numbers) else stripped


def rotate_upright(page: ExtractedPage) -> ExtractedPage:
    """Rotate a page whose lines all have one right angle, such as a sideways scan, so that its header is at the top."""
    angle = page.lines[0].angle if page.lines else 0
    if not angle or angle % 90 or any(line.angle != angle for line in page.lines):
        return page
    width, height = page.width, page.height
    lines = [line._replace(**line.box.rotate(angle, width, height)._asdict(), angle=0) for line in page.lines]
    return page._replace(lines=lines, width=height, height=width) if angle % 180 else page._replace(lines=lines)


def _label_headers_and_footers(margins: PageMargins) -> Iterator[tuple[int, FurnitureLabel]]:
    # On a short page both regions contain the same row, and the nearer edge determines its kind.
    for row in sorted(margins.rows, key=lambda row: -row.distance):
        if row.evidence:
            for index in row.line_indexes:
                if (
                    margins.page.lines[index].tag in ("", "Artifact")
                    or _count_occurrences(row, margins) >= _MIN_TAGGED_COUNT
                ):
                    yield index, FurnitureLabel("header" if row.is_header else "footer", row.evidence)


def _label_page_numbers_beside_body(
    margins: PageMargins, page_numbers: PageNumberIndex
) -> Iterator[tuple[int, FurnitureLabel]]:
    if any(row.printed_page_number for row in margins.rows):
        return
    for region in margins.regions:
        row = next((row for row in region.rows if not row.evidence), region.next_row)
        if row is not None and len(row.line_indexes) > 1:
            for index in row.line_indexes:
                if page_numbers.is_page_number_beside_body(margins.page.lines[index], row, margins.height):
                    yield index, FurnitureLabel("header" if row.is_header else "footer", Evidence.PAGE_NUMBER)


def _count_occurrences(row: MarginRow, margins: PageMargins) -> int:
    return sum(any(other.letters == row.letters for other in neighbor.rows) for neighbor in margins.neighbors)


def _label_artifacts(margins: PageMargins) -> Iterator[tuple[int, FurnitureLabel]]:
    if not any(map(_TAG, margins.page.lines)):
        return
    artifacts = [(index, line) for index, line in enumerate(margins.page.lines) if line.tag == "Artifact"]
    if len(artifacts) <= max(_MAX_ARTIFACT_COUNT, len(margins.page.lines) // 2):
        for index, line in artifacts:
            # Authors put one-off notes in a word processor's footer, which tags them too.
            if not (margins.neighbors and (starts_with_note_marker(line.text) or is_body_text(line.text))):
                yield index, FurnitureLabel(_classify_position(line, margins.page), Evidence.ARTIFACT_TAG)


def _classify_position(line: Line, page: ExtractedPage) -> FurnitureKind:
    if line.angle not in UPRIGHT_ANGLES:
        return "watermark" if line.angle % 90 else "margin"
    if not page.height:
        return "margin"
    if line.bottom <= SEARCH_ZONE_RATIO * page.height:
        return "header"
    return "footer" if line.top >= (1 - SEARCH_ZONE_RATIO) * page.height else "margin"


def _get_printed_page_number(margins: PageMargins) -> str:
    """Return the confirmed page number. Of several, the one in the shortest row is the page's own."""
    rows = [row for row in margins.rows if row.printed_page_number and row.evidence]
    return min(rows, key=lambda row: len(row.text)).printed_page_number if rows else ""


def _apply_labels(page: ExtractedPage, labels: PageLabels, printed_number: str, options: Options) -> ExtractedPage:
    if options.drop or options.keep:
        for index, line in enumerate(page.lines):
            if _matches_any(options.keep, line.text):
                labels.pop(index, None)
            elif _matches_any(options.drop, line.text):
                labels[index] = FurnitureLabel(_classify_position(line, page), Evidence.DROP_PATTERN)
    furniture = list(page.furniture)
    for index, (kind, evidence) in sorted(labels.items()):
        furniture.append(Furniture(kind, page.lines[index].text, page.lines[index].box, evidence.value))
    body = list(page.lines)
    for index in sorted(labels, reverse=True):
        del body[index]
    return page._replace(lines=body, furniture=tuple(furniture), label=page.label or printed_number)


def _matches_any(patterns: Patterns, text: str) -> bool:
    return any(re.search(pattern, text) for pattern in patterns)
