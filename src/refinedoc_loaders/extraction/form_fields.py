"""Insert form field values next to their labels."""

import re
from bisect import bisect_left

from refinedoc_loaders.extraction.lines.characters import normalize_phrase
from refinedoc_loaders.model.geometry import Box
from refinedoc_loaders.model.lines import Cell, Line, get_cells, replace_cells
from refinedoc_loaders.model.style import Style

_BLANK_PATTERN = re.compile(r"_{3,}|\.{5,}")
_CHECKBOX_SYMBOLS = {True: "☒", False: "☐"}
# A label is among this many lines above its field, in order of height.
_LABEL_WINDOW_SIZE = 40
_DEFAULT_STYLE = Style(size=10.0)


def insert_field_values(lines: list[Line], fields: list[tuple[Box, str | bool]]) -> list[Line]:
    """Merge each value into its label's line if they share a row; otherwise insert it after the line above."""
    if not any(value for _, value in fields):
        return lines
    lines = lines.copy()
    line_tops = sorted((line.top, index) for index, line in enumerate(lines) if not line.angle)
    value_lines_by_label: dict[int, list[Line]] = {}
    for box, value in sorted(fields, key=lambda field: field[0].x0):
        rows = (
            [_CHECKBOX_SYMBOLS[value]]
            if isinstance(value, bool)
            else list(filter(None, map(normalize_phrase, value.splitlines())))
        )
        end = bisect_left(line_tops, (box.bottom, 0))
        nearby_indexes = [index for _, index in line_tops[max(end - _LABEL_WINDOW_SIZE, 0) : end]]
        same_row_indexes = [
            index for index in nearby_indexes if box.top < (lines[index].top + lines[index].bottom) / 2 < box.bottom
        ]
        if same_row_indexes and len(rows) == 1:
            label_index = min(
                same_row_indexes, key=lambda index: _compute_label_distance(lines[index], box, isinstance(value, bool))
            )
            lines[label_index] = _insert_value(lines[label_index], box, rows[0], isinstance(value, bool))
        elif rows:
            label_index = min(
                nearby_indexes,
                key=lambda index: _compute_label_distance(lines[index], box, False) + box.bottom - lines[index].top,
                default=-1,
            )
            style = (
                _DEFAULT_STYLE
                if label_index < 0
                else Style(size=min(lines[label_index].style.size, _DEFAULT_STYLE.size))
            )
            line_spacing = min(1.2 * style.size, (box.bottom - box.top) / len(rows))
            value_lines_by_label.setdefault(label_index, []).extend(
                Line(
                    text, box.x0, box.top + row * line_spacing, box.x1, box.top + row * line_spacing + style.size, style
                )
                for row, text in enumerate(rows)
            )
    merged_lines = value_lines_by_label.get(-1, [])
    for index, line in enumerate(lines):
        merged_lines += [line, *sorted(value_lines_by_label.get(index, ()), key=lambda value: value.top)]
    return merged_lines


def _compute_label_distance(line: Line, box: Box, is_checkbox: bool) -> float:
    """Return the weighted gap between `line` and `box`. A checkbox precedes its label; a value follows it."""
    gap_before, gap_after = box.x0 - line.x1, line.x0 - box.x1
    return max(0.0, gap_before * (4 if is_checkbox else 1), gap_after * (1 if is_checkbox else 4))


def _insert_value(line: Line, box: Box, value: str, is_checkbox: bool) -> Line:
    cells = list(get_cells(line))
    cell_index = min(
        range(len(cells)),
        key=lambda index: _compute_label_distance(
            line._replace(x0=cells[index].x0, x1=cells[index].x1), box, is_checkbox
        ),
    )
    text, x0, x1 = cells[cell_index]
    field_offset = len(text) * (box.x0 - x0) / max(x1 - x0, 1)
    if x0 <= box.x0 < x1 and (
        blank := min(_BLANK_PATTERN.finditer(text), key=lambda match: abs(match.start() - field_offset), default=None)
    ):
        text = f"{text[: blank.start()].rstrip()} {value} {text[blank.end() :].lstrip()}".strip()
    else:
        text = f"{value} {text}" if box.x0 < x0 else f"{text} {value}"
    cells[cell_index] = Cell(text, min(x0, box.x0), max(x1, min(box.x1, box.x0 + len(value) * line.style.size / 2)))
    return replace_cells(line, cells)
