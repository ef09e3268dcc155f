"""Build a page's styled lines from a backend's characters."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from itertools import accumulate, compress, count, pairwise
from math import inf
from operator import not_
from typing import NamedTuple

from refinedoc_loaders.extraction.backend import TextPage
from refinedoc_loaders.extraction.decorations import may_have_decorated_heading
from refinedoc_loaders.extraction.lines.characters import map_dingbat, needs_normalization, normalize_text
from refinedoc_loaders.extraction.lines.column_separators import may_have_table, widen_ruled_gaps
from refinedoc_loaders.extraction.lines.deduplication import deduplicate_lines, sort_backtracking_words
from refinedoc_loaders.extraction.lines.glyph_order import reorder_glyphs
from refinedoc_loaders.extraction.lines.segmentation import ASCENT, LineSegmentation
from refinedoc_loaders.extraction.lines.spacing import (
    insert_hidden_spaces,
    remove_cjk_spaces,
    remove_letter_spacing,
)
from refinedoc_loaders.extraction.lines.structure_tags import tag_lines
from refinedoc_loaders.extraction.lines.style_runs import (
    build_style_runs,
    detect_monospace_fonts,
    find_mixed_style_lines,
    normalize_ocr_sizes,
)
from refinedoc_loaders.extraction.lines.superscripts import convert_superscripts
from refinedoc_loaders.extraction.lines.word_table import WordTable, quantize_rotation
from refinedoc_loaders.model.geometry import Box
from refinedoc_loaders.model.lines import CELL_GAP_EM, Cell, Line, StyleRun
from refinedoc_loaders.model.style import Style

# The words of an OCR layer have tight bounding boxes, so its word spaces measure wider.
_OCR_CELL_GAP_EM = 1.3
# Prefix of a word that follows the previous word without a space.
_NO_SPACE_MARKER = "\0"
_new = tuple.__new__


class ExtractedLines(NamedTuple):
    lines: list[Line]  # the visible ones, in drawing order
    rulings: list[Box]  # in PDF space; read only if the page may have a table or a decorated heading
    may_have_table: bool
    has_garbled_content: bool  # which was omitted


def read_lines(text_page: TextPage) -> ExtractedLines:
    words = WordTable(text_page)
    if not words.texts:
        return ExtractedLines([], [], False, words.garbled.is_content)
    segmentation = LineSegmentation(words)
    monospace_fonts = detect_monospace_fonts(words, segmentation)
    _repair_words(words, segmentation)
    visible_lines = _build_lines(words, segmentation)
    has_table = may_have_table(visible_lines.values())
    needs_rulings = has_table or may_have_decorated_heading(visible_lines.values(), segmentation.body_state.style.size)
    rulings = text_page.get_rulings() if needs_rulings else []
    if has_table and rulings and widen_ruled_gaps(words, segmentation, rulings):
        visible_lines = _build_lines(words, segmentation)
    if text_page.tagged:
        tag_lines(visible_lines, words, segmentation)
    lines = deduplicate_lines(list(visible_lines.values()))
    if monospace_fonts:
        lines = [_mark_monospaced(line, monospace_fonts) for line in lines]
    if segmentation.body_state.style.recognised:
        lines = normalize_ocr_sizes(lines)
    return ExtractedLines(lines, rulings, has_table, words.garbled.is_content)


def _repair_words(words: WordTable, segmentation: LineSegmentation) -> None:
    convert_superscripts(words, segmentation)
    if words.text_page.may_hide_spaces:
        insert_hidden_spaces(words, segmentation)
    remove_letter_spacing(words, segmentation)
    reorder_glyphs(words, segmentation)
    sort_backtracking_words(words, segmentation)
    if words.has_unspaced_text:
        remove_cjk_spaces(words, segmentation)
    texts = words.texts
    if needs_normalization(words.unusual_characters) or len(texts) > len(words.first_char_indexes):
        texts[:] = [
            normalize_text(text) if not text.isascii() and needs_normalization(text) else text for text in texts
        ]
        words.no_space_before.update(compress(count(), map(not_, texts)))
        for word in words.no_space_before:
            texts[word] = texts[word] or _NO_SPACE_MARKER
    if any("ingdings" in text_state.style.font for text_state in segmentation.state_counts):
        for (start, _), text_state in zip(segmentation.ranges, segmentation.text_states, strict=True):
            if "ingdings" in text_state.style.font and len(texts[start]) == 1 and texts[start] <= "\xff":
                texts[start] = map_dingbat(texts[start])


def _build_lines(words: WordTable, segmentation: LineSegmentation) -> dict[int, Line]:
    """Return the lines inside the crop box, keyed by their index in `segmentation`."""
    word_styles_by_line = find_mixed_style_lines(words, segmentation)
    texts, starts, ends, baselines, gaps = words.texts, words.starts, words.ends, words.baselines, words.gaps
    for word in words.no_space_before:
        texts[word] = _NO_SPACE_MARKER + texts[word].lstrip(_NO_SPACE_MARKER)
    join = _join_words if words.no_space_before else " ".join
    rotation, original_word_count = words.text_page.rotation, len(words.first_char_indexes)
    width, height = words.get_page_size(rotation)
    min_page_gap = CELL_GAP_EM * segmentation.min_font_size
    wide_gap_words = [word for word, gap in enumerate(gaps) if gap > min_page_gap] + [len(gaps)]
    upright_top = words.get_top_edge(rotation)
    lines = {}
    for line_index, (start, end), (style, angle, _) in zip(
        range(len(segmentation.text_states)), segmentation.ranges, segmentation.text_states, strict=True
    ):
        word_texts = texts[start:end]
        baseline = baselines[start]
        style_runs: tuple[StyleRun, ...] = ()
        if line_index in word_styles_by_line:
            style, style_runs = build_style_runs(
                _compute_word_offsets(word_texts, join is _join_words), word_styles_by_line[line_index]
            )
            baseline = baselines[start + word_styles_by_line[line_index].index(style)]
        size = style.size
        x0, x1 = (
            (starts[start], ends[end - 1])
            if start < original_word_count
            else (min(starts[start:end]), max(ends[start:end]))
        )
        cells: tuple[Cell, ...] = ()
        text = join(word_texts)
        if wide_gap_words[first := bisect_right(wide_gap_words, start)] < end:
            min_cell_gap = (_OCR_CELL_GAP_EM if style.recognised else CELL_GAP_EM) * size
            if cell_starts := [
                word for word in wide_gap_words[first : bisect_left(wide_gap_words, end)] if gaps[word] > min_cell_gap
            ]:
                cells = _build_cells(words, [start, *cell_starts, end], join)
                if join is _join_words and text != " ".join([cell.text for cell in cells]):
                    cells = ()  # a cell is empty after normalization
        if angle == rotation:
            top = upright_top - baseline - ASCENT * size
            bottom = top + size
        else:
            line_rotation = quantize_rotation(angle)
            top = words.get_top_edge(line_rotation) - baseline - ASCENT * size
            x0, top, x1, bottom = Box(x0, top, x1, top + size).rotate(
                (rotation - line_rotation) % 360, *words.get_page_size(line_rotation)
            )
        if x1 < x0:
            x0, x1 = x1, x0
        if text and x1 >= 0 and x0 <= width and bottom >= 0 and top <= height and x1 - x0 + bottom - top < inf:
            lines[line_index] = _new(
                Line, (text, x0, top, x1, bottom, style, cells, style_runs, (angle - rotation) % 360, "")
            )
    return lines


def _build_cells(words: WordTable, boundaries: list[int], join: Callable[[list[str]], str]) -> tuple[Cell, ...]:
    texts, starts, ends = words.texts, words.starts, words.ends
    if boundaries[0] < len(words.first_char_indexes):
        return tuple(
            [_new(Cell, (join(texts[start:end]), starts[start], ends[end - 1])) for start, end in pairwise(boundaries)]
        )
    # Words appended by a repair may be ordered from right to left.
    return tuple(
        [
            Cell(join(texts[start:end]), min(starts[start:end]), max(ends[start:end]))
            for start, end in pairwise(boundaries)
        ]
    )


def _join_words(texts: list[str]) -> str:
    return " ".join(texts).replace(f" {_NO_SPACE_MARKER}", "").lstrip(f"{_NO_SPACE_MARKER} ")


def _compute_word_offsets(texts: list[str], has_markers: bool) -> list[int]:
    """Return the start offset of each word in the joined text, followed by the end offset."""
    if not has_markers:
        return list(accumulate([len(text) + 1 for text in texts], initial=0))
    offsets, end = [], 0
    for text in texts:
        has_marker = text[0] == _NO_SPACE_MARKER
        offsets.append(end + (end > 0 and not has_marker))
        end = offsets[-1] + len(text) - has_marker
    return [*offsets, end]


def _mark_monospaced(line: Line, fonts: set[str]) -> Line:
    def correct_style(style: Style) -> Style:
        return style._replace(monospaced=True) if style.font in fonts else style

    return line._replace(
        style=correct_style(line.style), runs=tuple(StyleRun(start, correct_style(style)) for start, style in line.runs)
    )
