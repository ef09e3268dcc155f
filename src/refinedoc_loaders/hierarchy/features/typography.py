"""Features of a candidate's style and position, and of the lines around it. Distances are in ems of the body text."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import chain

import numpy as np

from refinedoc_loaders.hierarchy.candidates import Candidate
from refinedoc_loaders.hierarchy.features.table import Column, FeatureTable
from refinedoc_loaders.hierarchy.line_index import LineIndex
from refinedoc_loaders.model.geometry import Box
from refinedoc_loaders.model.lines import Line
from refinedoc_loaders.model.style import Style
from refinedoc_loaders.text.patterns import ends_sentence

# Stands for the white space at the top or the bottom of a page or column.
_EDGE_GAP_EM = 12.0
# Text smaller than this is a printer's mark, which takes no space.
_MAX_SPECK_HEIGHT_EM = 0.35
# A centered line keeps clear of its column's edge, with margins that are nearly equal.
_MIN_CENTERED_MARGIN_EM, _CENTERED_TOLERANCE_EM = 2.0, 1.5
# In points: a thicker shape is a fill, not a ruling.
_MAX_RULING_THICKNESS = 3.0
# The shapes near a line that are examined; more are a table or a drawing.
_MAX_DECORATION_COUNT = 12
_BLOCK_KIND_CODES = {"paragraph": 0, "list_item": 1, "table": 2, "code": 3, "caption": 4, "footnote": 5}


def add_style_features(table: FeatureTable, candidates: Sequence[Candidate], index: LineIndex, use_style: bool) -> None:
    """Describe the styles of each candidate and its neighboring lines. Without `use_style` all are the body's."""
    lines, body, last_line = index.lines, index.body_style, len(index.lines) - 1
    style_ids: dict[Style, int] = {}
    styles = chain.from_iterable(
        (
            c.style,
            lines[c.start - 1].style,
            lines[min(c.end, last_line)].style,
            index.body_style_by_page.get(c.page, body),
        )
        for c in candidates
    )
    ids = np.array([style_ids.setdefault(style if use_style else body, len(style_ids)) for style in styles])
    own, previous, following, page_body = ids.reshape(-1, 4).T
    total, prose_total = index.character_offsets[-1] or 1, index.prose_counts.total() or 1
    size, bold, italic, monospaced, other_font, is_body, style_ratio, prose_ratio = np.array(
        [
            (
                index.quantize_style(style)[0] / body.size if body.size and style.size else 1.0,
                style.bold - body.bold,
                style.italic - body.italic,
                style.monospaced - body.monospaced,
                style.font != body.font,
                style in index.body_styles,
                index.style_counts.get(style, 0) / total,
                index.prose_counts[style] / prose_total,
            )
            for style in style_ids
        ],
        np.float32,
    ).T
    color_index, uppercase = np.array([c.style_key[3:5] for c in candidates]).T
    table.update(
        size=size[own],
        size_to_page_body=size[own] / size[page_body],
        bold=bold[own],
        italic=italic[own],
        monospaced=monospaced[own],
        other_font=other_font[own],
        colored=color_index > 0,
        uppercase=uppercase,
        is_body_style=np.maximum(is_body[own], own == page_body),
        style_ratio=style_ratio[own],
        style_prose_ratio=prose_ratio[own],
        previous_same_style=own == previous,
        previous_size_ratio=size[previous] / size[own],
        previous_bold=bold[previous],
        previous_is_body_style=is_body[previous],
        next_same_style=own == following,
        next_size_ratio=size[following] / size[own],
        next_bold=bold[following],
        next_is_body_style=is_body[following],
        is_recognised=np.full(len(own), body.recognised),
        has_geometry=np.full(len(own), body.size > 0),
    )
    decorations = [_describe_decorations(c, index) if use_style else (0, 0, 0, 0) for c in candidates]
    table.update(zip(("underlined", "ruling_below", "ruling_above", "filled"), np.array(decorations).T, strict=True))
    table["emphasis"] = (table["size_to_page_body"] > 1.05) + (np.maximum(table["bold"], 0) + uppercase)
    table["emphasis"] += table["underlined"] + table["colored"] + (table["italic"] > 0)


def _describe_decorations(candidate: Candidate, index: LineIndex) -> tuple[int, int, int, int]:
    """Return whether `candidate` is underlined, has a wider ruling below it or above it, and lies on a fill."""
    shapes = index.pages[candidate.page].decorations
    if not shapes or index.get_block(candidate.start).angle:
        return 0, 0, 0, 0
    first, last = index.lines[candidate.start], index.lines[candidate.end - 1]
    em = candidate.style.size
    underlined = ruling_below = ruling_above = filled = 0
    nearby = shapes[
        bisect_left(shapes, first.top - 2 * em, key=_get_top) : bisect_left(shapes, last.bottom + em, key=_get_top)
    ]
    for x0, top, x1, bottom in nearby[:_MAX_DECORATION_COUNT]:
        if x1 < last.x0 + em or x0 > (last.x0 + last.x1) / 2:
            continue
        if bottom - top > _MAX_RULING_THICKNESS:
            filled |= top < first.top + em / 4 and last.bottom - em / 4 < bottom < last.bottom + 2 * em
        elif top < first.top + em / 4:
            ruling_above |= top > first.top - 1.5 * em
        elif top > last.bottom - em / 3:
            is_underline = top < last.bottom + em / 6 and last.x0 - em < x0 and x1 < last.x1 + em
            underlined |= is_underline and (candidate.title_end_offset > 0 or 2 * (x1 - x0) > last.x1 - last.x0)
            ruling_below |= not is_underline
    return underlined, ruling_below, ruling_above, filled


def _get_top(box: Box) -> float:
    return box.top


def add_position_features(table: FeatureTable, candidates: Sequence[Candidate], index: LineIndex) -> None:
    lines, em, last_line = index.lines, index.body_style.size or 1.0, len(index.lines) - 1
    starts, ends = table["start"], table["end"]
    rows = []
    for c in candidates:
        first, last, block, page = lines[c.start], lines[c.end - 1], index.get_block(c.start), index.pages[c.page]
        previous, following, page_lines = lines[c.start - 1], lines[min(c.end, last_line)], index.lines_by_page[c.page]
        rows.append(
            (
                *first[1:4],
                *last[3:5],
                *previous[1:5],
                *following[1:5],
                block.left,
                block.right,
                page.width or 1.0,
                page.height or 1.0,
                page_lines.start,
                page_lines.stop,
                len(first.cells),
                first.cells[-1].x0 - first.cells[-2].x1 if first.cells else 0.0,
                bool(first.runs) and _compute_other_style_ratio(first, c.style),
                ends_sentence(previous.text),
                previous.text[-1:] in ":：",
                following.text[:1].islower(),
                len(following.cells),
                _describe_run_in(last, c.title_end_offset) if c.title_end_offset else 0,
            )
        )
    columns = np.array(rows, np.float32).T
    x0, top, first_x1, x1, bottom = columns[:5] / em
    previous_x0, previous_top, previous_x1, previous_bottom, next_x0, next_top, next_x1, next_bottom = (
        columns[5:13] / em
    )
    left, right, width, height = columns[13:17] / em
    page_start, page_end = columns[17:19]
    names = (
        *("cell_count", "last_cell_gap", "other_style_ratio", "previous_ends_sentence", "previous_ends_with_colon"),
        *("next_starts_lowercase", "next_cell_count", "run_in"),
    )
    table.update(zip(names, columns[19:], strict=True))
    table["last_cell_gap"] = table["last_cell_gap"] / em

    opens_page, ends_page = starts == page_start, ends == page_end
    follows_speck = previous_bottom - previous_top < _MAX_SPECK_HEIGHT_EM * (index.body_style.size > 0)
    gap_above = np.where(opens_page | follows_speck | (bottom <= previous_top), _EDGE_GAP_EM, top - previous_bottom)
    gap_below = np.where(ends_page | (next_bottom <= top), _EDGE_GAP_EM, next_top - bottom)
    indent, column_width = x0 - left, np.maximum(right - left, 1)
    off_center = np.minimum(abs(x0 + first_x1 - left - right), abs(x0 + first_x1 - width))
    table.update(
        line_count=ends - starts,
        opens_page=opens_page,
        line_on_page=starts - page_start,
        lines_to_page_end=page_end - ends,
        page_line_count=page_end - page_start,
        top_ratio=top / height,
        x0=x0,
        x0_ratio=x0 / width,
        indent=indent,
        indent_to_next=x0 - next_x0,
        indent_to_previous=x0 - previous_x0,
        width_ratio=(x1 - left) / column_width,
        previous_width_ratio=(previous_x1 - left) / column_width,
        next_width_ratio=(next_x1 - left) / column_width,
        column_ratio=column_width / width,
        off_center=off_center,
        centered=(indent > _MIN_CENTERED_MARGIN_EM) & (off_center < _CENTERED_TOLERANCE_EM),
        gap_above=gap_above,
        gap_below=gap_below,
        gap_above_line_gap=gap_above - index.line_gap / em,
        gap_above_paragraph_gap=gap_above - index.paragraph_gap / em,
        gap_below_paragraph_gap=gap_below - index.paragraph_gap / em,
        gap_difference=gap_above - gap_below,
        page_aspect=width / height,
        page_height=height,
    )


def _compute_other_style_ratio(line: Line, style: Style) -> float:
    ends = [*(run.start for run in line.runs[1:]), len(line.text)]
    other = (end - run.start for run, end in zip(line.runs, ends, strict=True) if run.style[2:4] != style[2:4])
    return sum(other) / (len(line.text) or 1)


def _describe_run_in(line: Line, offset: int) -> int:
    """Return 1 if the sentence goes on after `offset`, 2 if a new one starts, 3 after punctuation, 4 after a tab."""
    text = line.text
    if line.cells and offset == len(line.cells[0].text) + 1:
        return 4
    following = text[offset:].lstrip()[:1]
    if text[:offset].rstrip()[-1:] in ".:：。—–-)）" or following in ":.—–-":
        return 3
    return 1 if following.islower() or following in ",(" else 2


def add_surrounding_features(table: FeatureTable, index: LineIndex) -> None:
    """Describe the blocks before and after each candidate: a heading is followed by text."""
    starts, ends = table["start"], table["end"]
    block_starts, offsets = np.array(index.block_starts), np.array(index.character_offsets)
    block_count = len(index.blocks)
    kinds = np.array([*(_BLOCK_KIND_CODES[block.kind] for block in index.blocks), -1])
    is_closed = np.array([*(ends_sentence(block.lines[-1].text) for block in index.blocks), False])
    is_prose = np.array([*index.is_prose, False])
    lengths = np.diff(offsets[block_starts], append=offsets[-1])
    is_text = is_prose | (kinds == _BLOCK_KIND_CODES["list_item"]) | (is_closed & (kinds == 0))
    prose_offsets = np.concatenate([[0], np.cumsum(lengths * is_prose)])
    own = np.searchsorted(block_starts, starts, "right") - 1
    following = np.searchsorted(block_starts, ends - (table["run_in"] > 0), "right") - 1
    previous = np.searchsorted(block_starts, starts - 1, "right") - 1
    text_blocks = np.append(np.flatnonzero(is_text), block_count)
    next_text = np.searchsorted(text_blocks, following)

    def count_prose(first_blocks: Column, end_blocks: Column) -> Column:
        count: Column = prose_offsets[np.minimum(end_blocks, block_count)] - prose_offsets[np.maximum(first_blocks, 0)]
        return count

    page_first = np.searchsorted(block_starts, starts - table["line_on_page"])
    page_end = np.searchsorted(block_starts, ends + table["lines_to_page_end"])
    page_length = offsets[block_starts[page_end]] - offsets[block_starts[page_first]]
    table.update(
        offset=offsets[starts],
        end_offset=offsets[ends],
        offset_ratio=offsets[starts] / (offsets[-1] or 1),
        block_kind=kinds[own],
        opens_block=block_starts[own] == starts,
        lines_to_block_end=np.where(
            block_starts[following] < ends, block_starts[np.minimum(following + 1, block_count)] - ends, 0
        ),
        next_block_kind=kinds[following],
        next_is_table=kinds[following] == _BLOCK_KIND_CODES["table"],
        next_is_prose=is_prose[following],
        next_is_text=is_text[following],
        next_block_length=lengths[following],
        next_block_ends_sentence=is_closed[following],
        blocks_to_text=np.where(text_blocks[next_text] < block_count, text_blocks[next_text] - following, 99),
        blocks_from_text=np.where(next_text > 0, own - text_blocks[next_text - 1], 99),
        previous_block_kind=kinds[previous],
        previous_is_prose=is_prose[previous],
        prose_in_next_3_blocks=count_prose(following, following + 3),
        prose_in_next_8_blocks=count_prose(following, following + 8),
        prose_in_previous_4_blocks=count_prose(own - 4, own),
        prose_before=prose_offsets[own],
        prose_before_on_page=count_prose(page_first, own),
        prose_after_on_page=count_prose(following, page_end),
        page_length=page_length,
        page_prose_ratio=count_prose(page_first, page_end) / np.maximum(page_length, 1),
        document_prose_ratio=np.full(len(starts), prose_offsets[-1] / (offsets[-1] or 1)),
    )
