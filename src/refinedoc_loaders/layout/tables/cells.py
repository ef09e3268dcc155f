"""Build a table's rows from printed lines whose text is already assigned to columns."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from refinedoc_loaders.model.lines import Cell, Line, compute_bbox, merge_cells
from refinedoc_loaders.model.tables import MAX_HEADER_ROW_COUNT

# A number, a dash that replaces one, or a check mark.
NUMERIC_CELL = re.compile(
    r"[-+–−(<>~$€£¥ ]{0,4}[.,]?\d[\d.,  ]*(?:[eE][-+]?\d+)?[ %)*]{0,4}|[$€£¥ ]{0,2}[-–—]+ ?%?|[☐☒✓✔✗]"
)
_PREFIXES = frozenset(("$", "€", "£", "¥", "US$", "($", "$(", "$ (", "("))
_SUFFIXES = frozenset(("%", ")", ")%", "%)", ") %"))
_new_tuple = tuple.__new__


class TableLine(NamedTuple):
    """One printed line of a table, with its text by column index."""

    line: Line
    texts: dict[int, str]
    spans_columns: bool = False  # whether a cell spans several columns

    @property
    def numeric_columns(self) -> set[int]:
        return {column for column, text in self.texts.items() if NUMERIC_CELL.fullmatch(text)}


def append_cell_text(texts: dict[int, str], column: int, text: str) -> None:
    texts[column] = f"{texts[column]} {text}" if column in texts else text


def attach_number_affixes(cells: Sequence[Cell]) -> list[Cell]:
    """Return `cells`, with each currency symbol, parenthesis and percent sign merged into the cell of its number."""
    merged_cells: list[Cell] = []
    pending_prefix: Cell | None = None
    for cell in cells:
        if pending_prefix:
            cell, pending_prefix = (Cell(f"{pending_prefix.text} {cell.text}", cell.x0, cell.x1), None)
        if cell.text in _PREFIXES:
            pending_prefix = cell
        elif merged_cells and cell.text in _SUFFIXES and NUMERIC_CELL.fullmatch(merged_cells[-1].text):
            merged_cells[-1] = merge_cells((merged_cells[-1], cell))
        elif cell.text[-2:] in (" $", " €", " £") and cell is not cells[-1] and NUMERIC_CELL.fullmatch(cell.text[:-2]):
            # The next column's currency symbol directly follows this column's number.
            prefix_width = (cell.x1 - cell.x0) * 2 / len(cell.text)
            merged_cells.append(Cell(cell.text[:-2], cell.x0, cell.x1 - prefix_width))
            pending_prefix = Cell(cell.text[-1], cell.x1, cell.x1)
        else:
            merged_cells.append(cell)
    return [*merged_cells, pending_prefix] if pending_prefix else merged_cells


def build_row_lines(rows: Sequence[Sequence[TableLine]], columns: Sequence[tuple[float, float]]) -> list[Line]:
    """Return one line per row, with one cell per non-empty column. Cells keep their line breaks."""
    column_mapping = _map_columns(rows, columns)
    output_columns = {column: columns[column] for column in sorted(set(column_mapping.values()))}
    lines = []
    for row in rows:
        cell_lines: dict[int, list[str]] = {}
        for table_line in row:
            for column, text in table_line.texts.items():
                cell_lines.setdefault(column_mapping[column], []).append(text)
        texts = ["\n".join(cell_lines[column]) if column in cell_lines else "" for column in output_columns]
        cells = tuple(
            [_new_tuple(Cell, (text, x0, x1)) for text, (x0, x1) in zip(texts, output_columns.values(), strict=True)]
        )
        first_line = row[0].line
        box = first_line[1:5] if len(row) == 1 else compute_bbox([table_line.line for table_line in row])
        lines.append(Line(" ".join(texts).replace("\n", " "), *box, first_line.style, cells, (), first_line.angle))
    return lines


def _map_columns(rows: Sequence[Sequence[TableLine]], columns: Sequence[tuple[float, float]]) -> dict[int, int]:
    """Map each column index to its output column. A header centered over right-aligned numbers joins their column."""
    filled_rows: dict[int, set[int]] = {}
    for index, row in enumerate(rows):
        for table_line in row:
            for column in table_line.texts:
                filled_rows.setdefault(column, set()).add(index)
    column_mapping = {column: column for column in filled_rows}
    for column, row_indexes in filled_rows.items():
        if column and max(row_indexes) < min(MAX_HEADER_ROW_COUNT, len(rows) - 1):
            target_columns = [
                neighbor
                for neighbor in (column + 1, column - 1)
                if neighbor
                and max(filled_rows.get(neighbor, (0,))) > max(row_indexes)
                and row_indexes.isdisjoint(filled_rows[neighbor])
            ]
            x0, x1 = columns[column]
            column_mapping[column] = min(
                target_columns, key=lambda target: max(columns[target][0] - x1, x0 - columns[target][1]), default=column
            )
    return column_mapping


def has_table_shape(rows: list[Line]) -> bool:
    """Return True if `rows` have a first column, and words as headers or row labels, unlike a chart's numbers."""
    if len(rows) < 2 or len(rows[0].cells) < 2 or not any(row.cells[0].text for row in rows[1:]):
        return False
    return (
        _has_letters(rows[0].text)
        or any(
            _has_letters(row.cells[0].text) and any(NUMERIC_CELL.fullmatch(cell.text) for cell in row.cells)
            for row in rows
        )
        or (len(rows) > MAX_HEADER_ROW_COUNT and all(cell.text for row in rows for cell in row.cells[1:]))
    )


def _has_letters(text: str) -> bool:
    return any(map(str.isalpha, text))
