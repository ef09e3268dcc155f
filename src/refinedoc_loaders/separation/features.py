"""One feature row per candidate row. Values are relative to the page and its neighbors; none is a decision."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from refinedoc_loaders.model.style import SizeTolerance, compute_max_size_difference
from refinedoc_loaders.separation import patterns
from refinedoc_loaders.separation.margin_rows import MarginRegion, MarginRow, PageMargins
from refinedoc_loaders.separation.page_numbers import PageNumberSupport
from refinedoc_loaders.separation.patterns import TextFeatures
from refinedoc_loaders.separation.repetition import RepetitionFeatures, compare_with_neighbors

# Lines have the size of a row if they are within this ratio of it.
_SIZE_TOLERANCE = SizeTolerance(extracted=0.03, recognised=0.03)


class LayoutFeatures(NamedTuple):
    """Ems are of the body size. The inner row is the next one toward the body. All are 0 without geometry."""

    distance_ratio: float = 0
    gap_em: float = 0
    extra_gap_em: float = 0  # beyond the leading
    outer_gap_em: float = 0
    block_gap_em: float = 0  # the block ends at the first isolated row from this one on
    block_distance_ratio: float = 0
    block_row_count: int = 0  # from the edge
    wider_gap_count: int = 0  # gaps on the page that are as wide as that of the block
    size_em: float = 0
    size_to_page_body: float = 0
    size_to_page_height: float = 0
    same_size_ratio: float = 0  # of the lines of the page
    same_size_count: int = 0
    is_bold: bool = False
    is_italic: bool = False
    is_colored: bool = False
    has_body_font: bool = False
    left_ratio: float = 0
    width_ratio: float = 0
    center_offset_ratio: float = 0
    cell_count: int = 0
    max_cell_gap_em: float = 0
    is_landscape: bool = False
    page_left_ratio: float = 0  # a page may have no margins
    inner_size_ratio: float = 0
    inner_has_same_style: bool = False
    inner_is_bold: bool = False
    inner_indent_em: float = 0
    inner_cell_count: int = 0
    inner_column_count: int = 0  # cells that are aligned with a cell of the inner row


class ContextFeatures(NamedTuple):
    is_header: bool
    has_geometry: bool
    depth: int
    is_first_page: bool
    neighbor_count: int
    earlier_neighbor_count: int
    page_line_count: int
    max_line_count: int  # of the page and its neighbors
    aligned_number_count: int
    aligned_number_ratio: float
    total_number_count: int
    is_beside_bare_numbers: bool  # the row has letters, but most of the rows that support its number have none
    is_first_number: bool  # the supported number precedes another in the row
    counts_division: bool  # the supported number is that of "Article 7" or "Exhibit 31.2"
    other_number_count: int  # the highest `total_number_count` of another row of the page
    other_row_is_page_number: bool
    is_repeated: bool
    repeated_inner_count: int  # consecutive candidates after this one
    unique_outer_count: int  # candidates before this one that do not repeat
    inner_match_ratio: float
    outer_match_ratio: float
    inner_number_count: int  # the highest `aligned_number_count` of the following candidates
    outer_number_count: int
    inner_has_imprint: bool  # or a page number or a page label, in any following candidate
    outer_has_imprint: bool
    inner_starts_lowercase: bool
    inner_starts_with_note_marker: bool
    inner_length: int


class RowFeatures(NamedTuple):
    context: ContextFeatures
    layout: LayoutFeatures
    text: TextFeatures
    repetition: RepetitionFeatures
    page_number: PageNumberSupport  # not a model input

    def to_values(self) -> tuple[float, ...]:
        """Return the values of `FEATURE_NAMES`."""
        return self.context + self.layout + self.text + self.repetition


FEATURE_NAMES = ContextFeatures._fields + LayoutFeatures._fields + TextFeatures._fields + RepetitionFeatures._fields
_NO_LAYOUT = LayoutFeatures()


def compute_features(
    margins: PageMargins,
    regions: list[MarginRegion],
    supports: dict[MarginRow, PageNumberSupport],
    fuzzy_window_size: int,
) -> Iterator[RowFeatures]:
    """Yield the features of each row of `regions`, which are of one page. `supports` has every row of that page."""
    neighbors, neighbor_count = margins.neighbors, len(margins.neighbors)
    window = [margins, *neighbors]
    body_size = max(margins.size, sorted([other.size for other in window])[len(window) // 2]) or 1.0
    max_line_count = max([len(other.lines) for other in window])
    earlier_neighbor_count = sum([other.number < margins.number for other in neighbors])
    for region in regions:
        rows = region.rows
        texts = [patterns.compute_text_features(row.text, row.cells[0].text, row.cells[-1].text) for row in rows]
        repetitions = [compare_with_neighbors(row, margins, fuzzy_window_size) for row in rows]
        aligned_counts = [supports[row].aligned_count for row in rows]
        has_imprint = [text.has_imprint or text.has_page_label or text.has_page_number_cell for text in texts]
        for depth, row in enumerate(rows):
            support, is_last = supports[row], depth + 1 == len(rows)
            inner = region.next_row if is_last else rows[depth + 1]
            # On a short page both regions contain the same row.
            other_rows = [other for other in margins.rows if other.line_indexes[0] not in row.line_indexes]
            context = ContextFeatures(
                row.is_header,
                margins.height > 0,
                depth,
                margins.number == 1,
                neighbor_count,
                earlier_neighbor_count,
                len(margins.lines),
                max_line_count,
                support.aligned_count,
                support.aligned_count / (neighbor_count or 1),
                support.total_count,
                bool(row.letters) and 2 * support.bare_count > support.total_count,
                support.aligned_count > 0 and support.value != row.numbers[-1],
                support.aligned_count > 0
                and texts[depth].starts_with_division
                and _is_division_number(row, support.value),
                max([supports[other].total_count for other in other_rows], default=0),
                any(other.numbers and patterns.parse_page_number(other.text) for other in other_rows),
                row.is_repeated,
                next((other.depth for other in rows[depth + 1 :] if not other.is_repeated), len(rows)) - depth - 1,
                sum([not other.is_repeated for other in rows[:depth]]),
                0 if is_last else repetitions[depth + 1].match_ratio,
                repetitions[depth - 1].match_ratio if depth else 1,
                max(aligned_counts[depth + 1 :], default=0),
                max(aligned_counts[:depth], default=0),
                any(has_imprint[depth + 1 :]),
                any(has_imprint[:depth]),
                inner is not None and inner.text[:1].islower(),
                not is_last and texts[depth + 1].starts_with_note_marker,
                len(inner.text) if inner else 0,
            )
            layout = _compute_layout_features(row, inner, region, margins, body_size) if margins.height else _NO_LAYOUT
            yield RowFeatures(context, layout, texts[depth], repetitions[depth], support)


def _is_division_number(row: MarginRow, value: int) -> bool:
    """In "Chapter 3 ... 45" the second number is that of the page, but in "Exhibit 31.2" it is not."""
    return value == row.numbers[0] or f"{row.numbers[0]}.{value}" in row.text


def _compute_layout_features(
    row: MarginRow, inner: MarginRow | None, region: MarginRegion, margins: PageMargins, body_size: float
) -> LayoutFeatures:
    cells, style, size, sizes = row.cells, row.style, row.size or 1.0, margins.sizes
    width, x0, x1 = margins.page.width or 1.0, cells[0].x0, cells[-1].x1
    max_difference = compute_max_size_difference(size, style.recognised, _SIZE_TOLERANCE)
    same_size_count = bisect_right(sizes, size + max_difference) - bisect_left(sizes, size - max_difference)
    inner = inner or row
    last = next((other for other in region.rows[row.depth :] if other.is_isolated), region.rows[-1])
    return LayoutFeatures(
        row.distance / margins.height,
        row.gap / body_size,
        (row.gap - margins.leading) / body_size,
        region.rows[row.depth - 1].gap / body_size if row.depth else 0,
        last.gap / body_size,
        last.distance / margins.height,
        last.depth + 1,
        len(margins.spacings) - bisect_left(margins.spacings, last.gap + last.size),
        size / body_size,
        size / (margins.size or 1.0),
        size / margins.height,
        same_size_count / len(sizes),
        same_size_count - len(row.line_indexes),
        style.bold,
        style.italic,
        style.color != 0,
        style.font == margins.lines[len(margins.lines) // 2].style.font,
        x0 / width,
        (x1 - x0) / width,
        abs((x0 + x1) / 2 / width - 0.5),
        len(cells),
        max([b.x0 - a.x1 for a, b in pairwise(cells)]) / size if len(cells) > 1 else 0,
        width > margins.height,
        margins.left / width,
        inner.size / size,
        inner.style == style,
        inner.style.bold,
        abs(inner.cells[0].x0 - x0) / body_size,
        len(inner.cells),
        _count_shared_columns(row, inner),
    )


def _count_shared_columns(row: MarginRow, other: MarginRow) -> int:
    """Return how many cells of `row` start or end where a cell of `other` does, to within about one em."""
    if len(row.cells) == 1 or len(other.cells) == 1:
        return 0
    starts, ends = sorted([cell.x0 for cell in other.cells]), sorted([cell.x1 for cell in other.cells])
    return sum(
        any(
            bisect_left(edges, x - row.size) < bisect_right(edges, x + row.size)
            for edges, x in ((starts, cell.x0), (ends, cell.x1))
        )
        for cell in row.cells
    )
