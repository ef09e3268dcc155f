"""Group a column's ordered lines into paragraphs, list items, captions and code."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from refinedoc_loaders.layout.code_blocks import find_code_baselines
from refinedoc_loaders.model.layout import BlockKind
from refinedoc_loaders.model.lines import (
    MIN_INDENT_EM,
    RAGGED_MARGIN_EM,
    Line,
    compute_dominant_style,
    get_font_size,
    is_short_line,
)
from refinedoc_loaders.model.style import Style, is_larger, is_same_size
from refinedoc_loaders.text.patterns import (
    BULLET,
    CAPTION,
    ENUMERATOR,
    ITEM_MARKER,
    PAGE_NUMBER,
    ends_sentence,
    has_dot_leader,
    is_list_marker,
    is_sentence_continuation,
)

# The distance between baselines, if the page has too few lines to measure it.
_DEFAULT_LINE_SPACING_EM = 1.45
# Double spacing is below this distance.
_MAX_LINE_SPACING_EM = 2.7
# This much more than the typical line spacing starts a paragraph.
_MIN_PARAGRAPH_GAP_EM = 0.25
# A narrower line that ends before the margin is a block by itself, such as a line of an address.
_SHORT_LINE_WIDTH_EM = 18
# Line spacing is measured only below longer lines, which are likely to have wrapped.
_MIN_WRAPPED_LINE_LENGTH = 18
# A code block may contain two consecutive blank lines.
_MAX_CODE_LINE_SPACING_EM = 4


class PageTextMetrics(NamedTuple):
    body_style: Style
    line_spacings: dict[float, float]  # the typical distance between baselines, by font size
    code_baselines: set[float]


def compute_text_metrics(lines: list[Line]) -> PageTextMetrics:
    spacings_by_size: defaultdict[float, list[float]] = defaultdict(list)
    for previous, line in pairwise(lines):
        font_size, spacing = line.style.size, line.bottom - previous.bottom
        if (
            font_size < spacing < _MAX_LINE_SPACING_EM * font_size
            and font_size == previous.style.size
            and len(previous.text) > _MIN_WRAPPED_LINE_LENGTH
        ):
            spacings_by_size[font_size].append(spacing)
    # The lower quartile excludes the larger spacings between paragraphs.
    line_spacings = {
        font_size: sorted(spacings)[len(spacings) // 4]
        for font_size, spacings in spacings_by_size.items()
        if len(spacings) > 1
    }
    code_ys = find_code_baselines(lines)
    prose_lines = [line for line in lines if line.bottom not in code_ys] if code_ys else lines
    return PageTextMetrics(compute_dominant_style(prose_lines or lines), line_spacings, code_ys)


def is_code(line: Line, metrics: PageTextMetrics) -> bool:
    style = line.style
    return (
        style.monospaced
        and line.bottom in metrics.code_baselines
        and not (is_larger(style, metrics.body_style) and style.bold)
        and (not line.runs or line.runs[0].style.monospaced)
    )


def classify_block(text: str) -> BlockKind:
    if BULLET.match(text) or ENUMERATOR.match(text):
        return "list_item"
    return "caption" if CAPTION.match(text) else "paragraph"


def group_paragraphs(
    lines: list[Line], right: float, metrics: PageTextMetrics
) -> Iterator[tuple[BlockKind, list[Line]]]:
    start = 0
    while start < len(lines):
        end = _find_code_end(lines, start, metrics) if lines[start].bottom in metrics.code_baselines else start
        kind = "code" if end > start else classify_block(lines[start].text)
        if end == start:
            end = _find_paragraph_end(lines, start, right, metrics)
        yield kind, lines[start:end]
        start = end


def _find_code_end(lines: list[Line], start: int, metrics: PageTextMetrics) -> int:
    end = start
    while end < len(lines) and is_code(line := lines[end], metrics):
        max_spacing = _MAX_CODE_LINE_SPACING_EM * get_font_size(line)
        if end > start and not 0 < line.bottom - lines[end - 1].bottom < max_spacing:
            break
        end += 1
    if end == start + 1 and (lines[start].style.bold or is_larger(lines[start].style, metrics.body_style)):
        return start  # a single bold or large line may be a heading that names a command
    return end


def _find_paragraph_end(lines: list[Line], start: int, right: float, metrics: PageTextMetrics) -> int:
    previous = lines[start]
    font_size = get_font_size(previous)
    typical_spacing = metrics.line_spacings.get(font_size, _DEFAULT_LINE_SPACING_EM * font_size)
    max_spacing = typical_spacing + _MIN_PARAGRAPH_GAP_EM * font_size
    min_indent, full_line_x, max_x = MIN_INDENT_EM * font_size, right - RAGGED_MARGIN_EM * font_size, previous.x1
    for index in range(start + 1, len(lines)):
        line = lines[index]
        spacing = line.bottom - previous.bottom
        if line.x1 > max_x:
            max_x = line.x1
        if spacing <= 0 or line.x0 > previous.x1 + font_size or line.x1 < previous.x0:
            return index
        if spacing > max_spacing and not (
            line.text[0].islower() and _is_continued_across_gap(previous, line, right, metrics)
        ):
            return index
        if (
            line.style is not previous.style
            and line.style != previous.style
            and _is_style_break(previous, line, right, metrics)
        ):
            return index
        may_end_in_page_number = previous.cells or (last_char := previous.text[-1]).isdigit() or last_char in "ivx"
        if may_end_in_page_number and _is_toc_entry(previous):
            return index
        if ITEM_MARKER.match(line.text) and _is_item_start(lines[start], previous, line, index == start + 1, right):
            return index
        if (previous.x1 < full_line_x or abs(line.x0 - previous.x0) > min_indent) and _is_geometric_break(
            previous, line, index == start + 1, right, max_x, metrics.body_style
        ):
            return index
        previous = line
    return len(lines)


def _is_continued_across_gap(previous: Line, line: Line, right: float, metrics: PageTextMetrics) -> bool:
    """Return True if a sentence continues across extra vertical space, as it does after a tall formula."""
    return (
        line.bottom - previous.bottom < _MAX_LINE_SPACING_EM * get_font_size(line)
        and is_sentence_continuation(previous.text, line.text)
        and not (is_short_line(previous, line, right) or ITEM_MARKER.match(line.text) or is_code(line, metrics))
    )


def _is_style_break(previous: Line, line: Line, right: float, metrics: PageTextMetrics) -> bool:
    """Return True if the style changes between entire lines, and not only for some words of a sentence."""
    previous_style, current_style = previous.style, line.style
    if previous_style.recognised:
        return not is_same_size(previous_style, current_style) or previous_style.bold != current_style.bold
    # A line has the style of most of its words, or of its leading bullet.
    has_mixed_styles = previous.runs or line.runs or BULLET.match(previous.text)
    if has_mixed_styles and is_sentence_continuation(previous.text, line.text) and not is_code(line, metrics):
        return False
    if (
        previous_style[2:] == current_style[2:]
        and is_same_size(previous_style, current_style)
        and (previous_style.font == current_style.font or not ends_sentence(previous.text))
    ):
        return previous_style.font != current_style.font and is_short_line(previous, line, right)
    if is_short_line(previous, line, right):
        return not (previous.runs and line.runs and previous.runs[-1].style == line.runs[0].style)
    ends_in_current_style = previous.runs and previous.runs[-1].style == current_style
    if ends_in_current_style or any(run.style == previous_style for run in line.runs):
        return ends_sentence(previous.text) and bool(line.runs) and line.runs[0].style.bold > previous_style.bold
    if not is_same_size(previous_style, current_style) and previous_style.monospaced == current_style.monospaced:
        return True
    return ends_sentence(previous.text) or (previous_style.bold != current_style.bold and not line.text[0].islower())


def _is_toc_entry(line: Line) -> bool:
    """Return True if `line` ends a table-of-contents entry."""
    if has_dot_leader(line.text):
        return True
    cells = line.cells
    return bool(
        cells
        and PAGE_NUMBER.fullmatch(cells[-1].text)
        and cells[-1].x0 - cells[-2].x1 > RAGGED_MARGIN_EM * get_font_size(line)
    )


def _is_item_start(first_line: Line, previous: Line, line: Line, is_second_line: bool, right: float) -> bool:
    """Return True if `line` starts with a list marker, and not with a dash or number that wrapped there."""
    text, min_indent = line.text, MIN_INDENT_EM * get_font_size(line)
    if (BULLET.match(text) and text[0] not in "-–—*") or (len(line.cells) == 2 and is_list_marker(line.cells[0].text)):
        return True
    is_in_list = bool(ITEM_MARKER.match(first_line.text))
    if is_in_list and line.x0 < previous.x0 - min_indent and not is_second_line:
        return True
    has_ended = ends_sentence(previous.text) or is_short_line(previous, line, right)
    number, _, item_text = text.partition(" ")
    if number.isdigit() or text[0] == "[":
        return (
            is_in_list
            and has_ended
            and line.x0 < first_line.x0 + min_indent
            and not is_sentence_continuation(previous.text, item_text)
        )
    is_next_item = bool(ITEM_MARKER.match(previous.text)) and abs(line.x0 - previous.x0) < min_indent
    return has_ended or is_next_item or previous.text.endswith((";", "; and", "; or"))


def _is_geometric_break(
    previous: Line, line: Line, is_second_line: bool, right: float, max_x: float, body_style: Style
) -> bool:
    """Return True if a short line or an indent ends the paragraph, whose lines extend to `max_x`."""
    font_size = get_font_size(line)
    x_offset, is_short = line.x0 - previous.x0, is_short_line(previous, line, right)
    is_offset = abs(x_offset) > MIN_INDENT_EM * font_size
    if not (is_short or is_offset) or is_list_marker(previous.text):
        return False
    if is_larger(line.style, body_style) or line.style.bold > body_style.bold:  # headings wrap at any width
        return is_short and ends_sentence(previous.text) and not previous.text.endswith(":")
    if is_offset and is_short and abs(x_offset + line.x1 - previous.x1) < MIN_INDENT_EM * font_size:  # centered
        return ends_sentence(previous.text)
    if is_sentence_continuation(previous.text, line.text):
        return (
            is_short
            and previous.x1 - previous.x0 < min(_SHORT_LINE_WIDTH_EM * font_size, (right - previous.x0) / 2)
            and (is_short_line(previous, line, max_x) or " " not in previous.text)
        )
    if is_offset and not is_second_line:
        return True
    if not is_short:
        return False
    if is_offset and x_offset > 0 and ends_sentence(previous.text) and not ITEM_MARKER.match(previous.text):
        return True
    is_narrow = previous.x1 - previous.x0 < _SHORT_LINE_WIDTH_EM * font_size
    return is_short_line(previous, line, max_x) or (is_second_line and (is_narrow or ends_sentence(previous.text)))
