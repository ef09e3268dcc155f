"""The items that layout puts in reading order: lines and detected tables."""

from dataclasses import dataclass
from typing import ClassVar

from refinedoc_loaders.model.lines import Cell, Line, compute_bbox, get_font_size
from refinedoc_loaders.model.style import Style


@dataclass(frozen=True, slots=True)
class DetectedTable:
    """A table, which is ordered as one item. Its box is one line high, along the table's top edge."""

    rows: list[Line]  # each with one cell per column
    x0: float
    top: float
    x1: float
    bottom: float
    style: Style
    # A table's content is no evidence of text columns, and a gutter never splits it.
    text: ClassVar[str] = ""
    cells: ClassVar[tuple[Cell, ...]] = ()

    @classmethod
    def from_rows(cls, rows: list[Line]) -> "DetectedTable":
        x0, top, x1, _ = compute_bbox(rows)
        return cls(rows, x0, top, x1, top + get_font_size(rows[0]), rows[0].style)


LayoutItem = Line | DetectedTable
