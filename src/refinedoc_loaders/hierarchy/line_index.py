"""The document's lines in reading order, and the style and spacing of its body text."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import accumulate, chain, count, groupby, repeat
from math import dist
from operator import attrgetter

from refinedoc_loaders.model.layout import LayoutBlock
from refinedoc_loaders.model.page import ExtractedPage
from refinedoc_loaders.model.style import SizeTolerance, Style, is_same_size

# A line of this many characters is prose, not a label or a cell.
_MIN_PROSE_LINE_LENGTH = 25
# A style that sets this ratio of the prose is also a body style.
_MIN_BODY_STYLE_RATIO = 0.12
# A page with this much prose in another style, and none in the main one, has its own body style, as annexes often do.
_MIN_PAGE_BODY_LENGTH = 500
# Enough blocks to measure the document's spacing.
_SPACING_SAMPLE_SIZE = 600
_DEFAULT_LINE_GAP_EM = 0.2
# Heading levels may be only half a point apart, or a step of the type scale in OCR output.
_SIZE_TOLERANCE = SizeTolerance(extracted=0.035, recognised=0.13)
# Colors this close in RGB look the same.
_COLOR_TOLERANCE = 60
# No document tells its headings apart by more sizes or colors than this.
_MAX_CLUSTER_COUNT = 40
# A line that fills this ratio of its column was wrapped, not ended.
_FULL_LINE_RATIO = 0.8


def is_same_style(a: Style, b: Style) -> bool:
    """Return True if `a` and `b` look alike, whatever their fonts are called."""
    return a == b or (
        a.bold == b.bold and a.italic == b.italic and a.color == b.color and is_same_size(a, b, _SIZE_TOLERANCE)
    )


class LineIndex:
    def __init__(self, blocks: Sequence[LayoutBlock], pages: Mapping[int, ExtractedPage]) -> None:
        self.blocks, self.pages = blocks, pages
        block_lines = [block.lines for block in blocks]
        self.lines = list(chain.from_iterable(block_lines))
        self.block_starts = list(accumulate(map(len, block_lines), initial=0))
        self.block_index_by_line = list(chain.from_iterable(map(repeat, count(), map(len, block_lines))))
        self.character_offsets = list(accumulate(map(len, map(attrgetter("text"), self.lines)), initial=0))
        self.lines_by_page: dict[int, range] = {}
        self.is_prose: list[bool] = []  # by block
        style_counts, prose_counts_by_page = self._count_styles()
        self.style_counts = dict(style_counts.most_common())
        self.prose_counts: Counter[Style] = Counter()
        for counts in prose_counts_by_page.values():
            self.prose_counts.update(counts)
        self.body_style, self.body_styles = _select_body_styles(self.prose_counts or style_counts)
        self.body_style_by_page = {
            page: style
            for page, counts in prose_counts_by_page.items()
            if self.body_style not in counts
            and counts[style := max(counts, key=counts.__getitem__)] > _MIN_PAGE_BODY_LENGTH
        }
        self.line_gap, self.paragraph_gap = self._measure_gaps()
        self._size_clusters, self._color_clusters = [self.body_style], [self.body_style.color]
        self._quantized_styles: dict[Style, tuple[float, int]] = {}

    def _count_styles(self) -> tuple[Counter[Style], dict[int, dict[Style, int]]]:
        """Fill `lines_by_page` and `is_prose`. Return the characters in each style, in all and in each page's prose."""
        offsets = self.character_offsets
        style_counts: dict[Style, int] = {}
        prose_counts_by_page: dict[int, dict[Style, int]] = {}
        end = 0
        for page, blocks in groupby(self.blocks, attrgetter("page")):
            page_start, prose_counts = end, dict[Style, int]()
            for block in blocks:
                lines = block.lines
                start, end = end, end + len(lines)
                length, style = offsets[end] - offsets[start], lines[len(lines) // 2].style
                style_counts[style] = style_counts.get(style, 0) + length
                is_prose = length > _MIN_PROSE_LINE_LENGTH * (len(lines) if len(lines) > 3 else 3)
                is_prose = is_prose and block.kind in ("paragraph", "list_item")
                self.is_prose.append(is_prose)
                if is_prose and not lines[-1].text[-1:].isdigit():  # contents entries end in a digit
                    prose_counts[style] = prose_counts.get(style, 0) + length
            self.lines_by_page[page] = range(page_start, end)
            if prose_counts:
                prose_counts_by_page[page] = prose_counts
        return Counter(style_counts), prose_counts_by_page

    def _measure_gaps(self) -> tuple[float, float]:
        """Return the median white space between the lines of body text, and between its paragraphs."""
        line_gaps, paragraph_gaps = [], []
        for index in range(1, len(self.blocks), len(self.blocks) // _SPACING_SAMPLE_SIZE + 1):
            lines = self.blocks[index].lines
            if self.is_prose[index] and lines[-1].style in self.body_styles:
                if len(lines) > 1:
                    line_gaps.append(lines[-1].top - lines[-2].bottom)
                if self.is_prose[index - 1] and (gap := self.get_gap_above(self.block_starts[index])) is not None:
                    paragraph_gaps.append(gap)
        line_gap = _compute_median(line_gaps or [_DEFAULT_LINE_GAP_EM * self.body_style.size])
        return line_gap, max(_compute_median(paragraph_gaps or [line_gap]), line_gap)

    def quantize_style(self, style: Style) -> tuple[float, int]:
        """Return the first size seen that looks like `style.size`, and an index for its color: 0 for the body's."""
        if style not in self._quantized_styles:
            sizes, colors = self._size_clusters, self._color_clusters
            size_cluster = next((other for other in sizes if is_same_size(style, other, _SIZE_TOLERANCE)), style)
            rgb = style.color.to_bytes(3)
            color_index = next(
                (index for index, color in enumerate(colors) if dist(rgb, color.to_bytes(3)) <= _COLOR_TOLERANCE),
                len(colors),
            )
            if size_cluster is style and len(sizes) < _MAX_CLUSTER_COUNT:
                sizes.append(style)
            if color_index == len(colors) < _MAX_CLUSTER_COUNT:
                colors.append(style.color)
            self._quantized_styles[style] = size_cluster.size, color_index
        return self._quantized_styles[style]

    def get_block(self, line_index: int) -> LayoutBlock:
        return self.blocks[self.block_index_by_line[line_index]]

    def get_block_end(self, line_index: int) -> int:
        """Return the index after the last line of the block that holds `line_index`."""
        return self.block_starts[self.block_index_by_line[line_index] + 1]

    def is_in_prose(self, line_index: int) -> bool:
        return self.is_prose[self.block_index_by_line[line_index]]

    def get_gap_above(self, line_index: int) -> float | None:
        """Return the white space above a line, or None at the top of a page or column."""
        if line_index == len(self.lines) or line_index == self.lines_by_page[self.get_block(line_index).page].start:
            return None
        previous_line, line = self.lines[line_index - 1], self.lines[line_index]
        return line.top - previous_line.bottom if line.bottom > previous_line.top else None

    def is_full_line(self, line_index: int, ratio: float = _FULL_LINE_RATIO) -> bool:
        block = self.blocks[self.block_index_by_line[line_index]]
        return self.lines[line_index].x1 - block.left >= ratio * (block.right - block.left)


def _select_body_styles(counts: Counter[Style]) -> tuple[Style, set[Style]]:
    """Return the style of the main text, and all styles that set much prose."""
    most_common = max(counts, key=counts.__getitem__, default=Style())
    min_count = _MIN_BODY_STYLE_RATIO * counts.total()
    common_styles = [style for style, length in counts.most_common() if length >= min_count]
    # Footnotes and references in small type may outweigh the main text.
    contenders = [style for style in common_styles if 2 * counts[style] >= counts[most_common] and not style.bold]
    body_style = max(contenders, key=lambda style: round(style.size), default=most_common)
    return body_style, {body_style, *common_styles}


def _compute_median(values: list[float]) -> float:
    return sorted(values)[len(values) // 2]  # importing `statistics` takes as long as parsing three pages
