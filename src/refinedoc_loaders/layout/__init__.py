"""Group the body lines of one page into blocks, in reading order."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import cast

from refinedoc_loaders.layout.columns import Column, detect_columns
from refinedoc_loaders.layout.footnotes import mark_footnotes
from refinedoc_loaders.layout.items import DetectedTable, LayoutItem
from refinedoc_loaders.layout.paragraphs import PageTextMetrics, compute_text_metrics, group_paragraphs
from refinedoc_loaders.layout.reading_order import is_top_to_bottom, sort_in_reading_order
from refinedoc_loaders.layout.tables.lattice import detect_lattice_tables
from refinedoc_loaders.layout.tables.rulings import Grid, Ruling, extract_rulings
from refinedoc_loaders.layout.tables.stream import detect_stream_tables
from refinedoc_loaders.layout.text_only import group_text_only_lines
from refinedoc_loaders.model.layout import BlockKind, LayoutBlock
from refinedoc_loaders.model.lines import ANGLE, CELLS, TEXT, Line, compute_bbox, mirror_line
from refinedoc_loaders.model.page import ExtractedPage
from refinedoc_loaders.text.scripts import is_right_to_left

# In points, for lines that have a position but no font size.
_DEFAULT_FONT_SIZE = 10.0
_new_tuple = tuple.__new__


def analyze_layout(page: ExtractedPage) -> list[LayoutBlock]:
    """Return the blocks of `page`. Text in a minority direction is analyzed separately, and precedes what is below."""
    if page.lines and not page.width:
        return group_text_only_lines(page)
    lines = [line for line in page.lines if line.text.strip()]
    if not any(map(ANGLE, lines)):
        return _analyze_direction(page, lines, 0) if lines else []
    lines_by_angle: dict[int, list[Line]] = {}
    for line in lines:
        lines_by_angle.setdefault((line.angle + 45) // 90 % 4 * 90, []).append(line)
    main_angle, *other_angles = sorted(lines_by_angle, key=lambda a: -sum(len(line.text) for line in lines_by_angle[a]))
    blocks = _analyze_direction(page, lines_by_angle[main_angle], main_angle)
    for angle in other_angles:
        x0, _, x1, bottom = compute_bbox(lines_by_angle[angle]).rotate(main_angle, page.width, page.height)
        indexes_below = (
            index
            for index, block in enumerate(blocks)
            if block.angle == main_angle and block.lines[0].top > bottom and block.left < x1 and x0 < block.right
        )
        insertion_index = next(indexes_below, len(blocks))
        blocks[insertion_index:insertion_index] = _analyze_direction(page, lines_by_angle[angle], angle)
    return blocks


def _analyze_direction(page: ExtractedPage, lines: list[Line], angle: int) -> list[LayoutBlock]:
    """Analyze the `lines` whose direction is `angle`. Each is rotated upright once, and stays so in the result."""
    width, height = page.width, page.height
    page = page._replace(lines=lines)
    if angle:
        page = page._replace(
            lines=[line._replace(**line.box.rotate(angle, width, height)._asdict()) for line in lines],
            rulings=tuple(box.rotate(angle, width, height) for box in page.rulings),
            height=width if angle % 180 else height,
        )
    if not is_right_to_left("".join(map(TEXT, lines))):
        return _analyze_upright_page(page, angle)
    mirrored_page = page._replace(
        lines=list(map(mirror_line, page.lines)),
        rulings=tuple(box._replace(x0=-box.x1, x1=-box.x0) for box in page.rulings),
    )
    return [
        block._replace(lines=list(map(mirror_line, block.lines)), left=-block.right, right=-block.left)
        for block in _analyze_upright_page(mirrored_page, angle)
    ]


def _analyze_upright_page(page: ExtractedPage, angle: int) -> list[LayoutBlock]:
    metrics = compute_text_metrics(page.lines)
    rulings = extract_rulings(page.rulings) if page.rulings else Grid([], [])
    items = detect_lattice_tables(page, rulings) if page.rulings else page.lines
    blocks: list[LayoutBlock] = []
    for column in detect_columns(items, metrics.body_style.size or _DEFAULT_FONT_SIZE):
        column_blocks = [
            _new_tuple(LayoutBlock, (kind, page.number, lines, column.left, column.right, angle))
            for kind, lines in _analyze_column(column, rulings.horizontal_rulings, metrics)
        ]
        blocks += mark_footnotes(column_blocks, items, metrics.body_style, page.height)
    return sorted(blocks, key=lambda block: block.kind == "footnote")


def _analyze_column(
    column: Column, horizontal_rulings: list[Ruling], metrics: PageTextMetrics
) -> Iterator[tuple[BlockKind, list[Line]]]:
    """Yield the kind and the lines of each block of `column`."""
    items: Sequence[LayoutItem] = column.items
    if sum(map(bool, map(CELLS, items))) > 1 or not is_top_to_bottom(items):
        items = sort_in_reading_order(detect_stream_tables(items, horizontal_rulings, metrics))
    for item_type, group in groupby(items, type):
        if item_type is DetectedTable:
            for table in cast("Iterator[DetectedTable]", group):
                yield "table", table.rows
        else:
            yield from group_paragraphs(cast("list[Line]", list(group)), column.right, metrics)
