"""Convert layout blocks to Markdown blocks, with the source position of each line."""

import re
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise, takewhile
from math import ceil, floor
from typing import NamedTuple

from refinedoc_loaders.assembly.dehyphenation import Dehyphenator
from refinedoc_loaders.model.blocks import Block, SourceSpan
from refinedoc_loaders.model.geometry import Box
from refinedoc_loaders.model.layout import Heading, LayoutBlock
from refinedoc_loaders.model.lines import (
    BLANK_LINE_SPACING_EM,
    MIN_INDENT_EM,
    Line,
    compute_bbox,
    get_cells,
    get_font_size,
)
from refinedoc_loaders.model.page import ExtractedPage
from refinedoc_loaders.model.tables import MAX_HEADER_ROW_COUNT, TableContent
from refinedoc_loaders.text.markdown import (
    find_block_escapes,
    find_inline_escapes,
    format_heading,
    format_table_rows,
    insert_backslashes,
)
from refinedoc_loaders.text.patterns import BULLET, is_list_marker
from refinedoc_loaders.text.scripts import is_right_to_left

_ORDERED_LIST_MARKER = re.compile(r"[0-9]{1,3}[.)] ")
_BACKTICK_RUN = re.compile("`{3,}")
_MAX_LIST_DEPTH = 9
# Bounds the indentation that an outlier coordinate produces in code.
_MAX_SPACE_COUNT = 120
_new_tuple = tuple.__new__


class _OpenListItem(NamedTuple):
    printed_indent: float  # in points
    content_indent: int  # in characters of Markdown


class MarkdownWriter:
    """Writes one document. A `group` is a list of layout blocks that form one output block."""

    def __init__(self, pages: Mapping[int, ExtractedPage], dehyphenator: Dehyphenator) -> None:
        self._pages, self._dehyphenator = pages, dehyphenator

    def write_heading(self, heading: Heading) -> Block:
        block = heading.block
        text = " ".join(" ".join([line.text for line in block.lines]).split())  # unlike the title, with footnote marks
        if len(block.lines) > 1:
            block = block._replace(lines=[Line(text, *compute_bbox(block.lines))])
        return Block("heading", format_heading(text, heading.level), self._build_spans([block], [0]))

    def write_body(self, groups: Sequence[list[LayoutBlock]]) -> list[Block]:
        blocks = []
        open_items: list[_OpenListItem] = []
        for group in groups:
            kind = group[0].kind
            if kind == "list_item" or (kind == "paragraph" and open_items):
                blocks.append(self._write_list_block(group, open_items))
            else:
                open_items.clear()
                write = (
                    self._write_table if kind == "table" else self._write_code if kind == "code" else self._write_text
                )
                blocks.append(write(group))
        return blocks

    def _write_list_block(self, group: list[LayoutBlock], open_items: list[_OpenListItem]) -> Block:
        """Write an item or a paragraph, nested under the last of `open_items` that has a smaller indent."""
        block = group[0]
        lines, text = block.lines, block.lines[0].text
        x0, _, x1, _ = compute_bbox(lines[:1] if block.kind == "list_item" else lines)
        indent = block.right - x1 if is_right_to_left(text) else x0 - block.left
        # Numbers are often right-aligned, so that "10." starts slightly left of "9.".
        while open_items and (
            indent < open_items[-1].printed_indent + MIN_INDENT_EM * get_font_size(lines[0])
            or len(open_items) >= _MAX_LIST_DEPTH
        ):
            open_items.pop()
        prefix = " " * (open_items[-1].content_indent if open_items else 0)
        number, bullet = _ORDERED_LIST_MARKER.match(text), BULLET.match(text)
        if block.kind == "paragraph" or (len(lines) == 1 and is_list_marker(text)):
            return self._write_text(group, prefix)._replace(kind="paragraph")
        prefix += number[0] if number else "- "
        open_items.append(_OpenListItem(indent, len(prefix)))
        return self._write_text(group, prefix, marker.end() if (marker := number or bullet) else 0)

    def _write_text(self, group: list[LayoutBlock], prefix: str = "", marker_length: int = 0) -> Block:
        """Reflow the lines, and replace their first `marker_length` characters with `prefix`."""
        texts = [line.text for block in group for line in block.lines]
        if len(texts) == 1:
            text, starts = texts[0][marker_length:].lstrip(), [0]
        else:
            parts = self._dehyphenator.resolve_line_breaks(texts)
            parts[0] = parts[0][marker_length:].lstrip()
            text, starts = "".join(parts), [0, *accumulate(map(len, parts[:-1]))]
        escape_offsets = find_block_escapes(text) + find_inline_escapes(text)
        if escape_offsets or prefix:
            escape_offsets = sorted(set(escape_offsets))
            starts[1:] = [start + len(prefix) + bisect_left(escape_offsets, start) for start in starts[1:]]
            text = prefix + insert_backslashes(text, escape_offsets)
        return _new_tuple(Block, (group[0].kind, text, self._build_spans(group, starts), None))

    def _write_code(self, group: list[LayoutBlock]) -> Block:
        lines = [line for block in group for line in block.lines]
        longest_cell = max([cell for line in lines for cell in line.cells or (line,)], key=lambda cell: len(cell.text))
        advance_width = (longest_cell.x1 - longest_cell.x0) / len(longest_cell.text) or 1.0
        # Facing pages have different margins, so indents are measured from each block's column.
        min_indent = min([line.x0 - block.left for block in group for line in block.lines])
        texts = [
            _format_code_line(line, block.left + min_indent, advance_width) for block in group for line in block.lines
        ]
        for index, (previous_line, line) in enumerate(pairwise(lines)):
            if line.bottom - previous_line.bottom > BLANK_LINE_SPACING_EM * get_font_size(line):
                texts[index] += "\n"
        code = "\n".join(texts)
        fence = max(_BACKTICK_RUN.findall(code), key=len) + "`" if "```" in code else "```"
        texts[0] = f"{fence}\n{texts[0]}"
        texts[-1] += f"\n{fence}"
        return self._write_lines(group, texts)

    def _write_table(self, group: list[LayoutBlock]) -> Block:
        parts = [group[0], *(_remove_repeated_header(block, group[0]) for block in group[1:])]
        rows = [self._reflow_cells(line) for block in parts for line in block.lines]
        return self._write_lines(parts, format_table_rows(rows), TableContent.from_rows(rows))

    def _reflow_cells(self, row: Line) -> list[str]:
        return [
            "".join(self._dehyphenator.resolve_line_breaks(cell.text.split("\n"))) if "\n" in cell.text else cell.text
            for cell in get_cells(row)
        ]

    def _write_lines(self, group: list[LayoutBlock], texts: list[str], table: TableContent | None = None) -> Block:
        """Join `texts`, one for each line of `group`, with newlines."""
        starts = list(accumulate([len(text) + 1 for text in texts[:-1]], initial=0))
        return Block(group[0].kind, "\n".join(texts), self._build_spans(group, starts), table)

    def _build_spans(self, group: list[LayoutBlock], starts: list[int]) -> tuple[SourceSpan, ...]:
        spans: list[SourceSpan] = []
        for block in group:
            page_number = block.page
            boxes: Sequence[Line | Box] = block.lines
            if block.angle:
                page = self._pages[page_number]
                boxes = [line.box.unrotate(block.angle, page.width, page.height) for line in block.lines]
            for box in boxes:
                span = (starts[len(spans)], page_number, floor(box.x0), floor(box.top), ceil(box.x1), ceil(box.bottom))
                spans.append(_new_tuple(SourceSpan, span))
        return tuple(spans)


def _format_code_line(line: Line, margin: float, advance_width: float) -> str:
    """Return the text of `line`, with its indent from `margin` and its gaps as spaces of `advance_width` points."""
    text, previous_x1 = "", margin
    for cell in line.cells or (line,):
        space_count = round((cell.x0 - previous_x1) / advance_width)
        text += " " * (min(space_count, _MAX_SPACE_COUNT) if space_count > 0 else bool(text))
        text += cell.text
        previous_x1 = cell.x1
    return text


def _remove_repeated_header(part: LayoutBlock, first_part: LayoutBlock) -> LayoutBlock:
    """Return `part` without the header rows that it repeats from `first_part`. Further equal rows are data."""
    row_pairs = zip(part.lines[:MAX_HEADER_ROW_COUNT], first_part.lines, strict=False)
    repeated_row_count = len(list(takewhile(lambda pair: pair[0].text == pair[1].text, row_pairs)))
    return part._replace(lines=part.lines[min(repeated_row_count, len(part.lines) - 1) :])
