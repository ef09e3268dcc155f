"""The rows and cells of a table block."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

# Header rows after the first, such as years under "Year ended", have no row label. A longer run of such rows is data.
MAX_HEADER_ROW_COUNT = 3


class TableContent(NamedTuple):
    """A table's cells as plain text, without Markdown escapes.

    The cells are packed into one string, because a `str` object per cell costs about 60 bytes more than its text.
    """

    packed_cells: str  # in row-major order, separated by newlines, which no cell contains
    column_count: int
    header_row_count: int

    @classmethod
    def from_rows(cls, rows: Sequence[Sequence[str]]) -> "TableContent":
        """Pack `rows`: at least one, all of the same length."""
        labeled_rows = (index for index, row in enumerate(rows[1 : MAX_HEADER_ROW_COUNT + 1], 1) if row[0].strip(" "))
        return cls("\n".join(chain.from_iterable(rows)), len(rows[0]), next(labeled_rows, 1))

    @property
    def rows(self) -> list[list[str]]:
        """The cell texts of each row, header rows included."""
        cells = self.packed_cells.split("\n")
        return [cells[start : start + self.column_count] for start in range(0, len(cells), self.column_count)]
