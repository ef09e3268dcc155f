"""A small typesetter on ReportLab: text flows down columns and over pages."""

import io
from typing import NamedTuple

from reportlab.lib.utils import simpleSplit
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas

# Regular, bold, italic and bold italic.
FONT_FAMILIES = {
    "sans": ("Helvetica", "Helvetica-Bold", "Helvetica-Oblique", "Helvetica-BoldOblique"),
    "serif": ("Times-Roman", "Times-Bold", "Times-Italic", "Times-BoldItalic"),
    "mono": ("Courier", "Courier-Bold", "Courier-Oblique", "Courier-BoldOblique"),
}
_GUTTER = 22


class TextStyle(NamedTuple):
    family: str
    size: float
    bold: bool = False
    italic: bool = False
    color: int = 0
    uppercase: bool = False
    centered: bool = False
    decoration: str = ""  # "underline", "ruling" or "fill"
    indent: float = 0.0
    hangs: bool = False  # as a prefix, it stands in a column of its own

    @property
    def font(self) -> str:
        return FONT_FAMILIES[self.family][self.bold + 2 * self.italic]


class Typesetter:
    def __init__(self, page_size: tuple[float, float], margin: float, leading: float) -> None:
        self._buffer = io.BytesIO()
        self.canvas = Canvas(self._buffer, pagesize=page_size, invariant=True)
        self.width, self.height = page_size
        self.margin, self.leading = margin, leading
        self.page, self.y = 1, margin
        self.page_number_offset: int | None = 0  # None prints no page numbers
        self.header = ""
        self._column_count, self._column, self._column_top = 1, 0, margin

    @property
    def column_width(self) -> float:
        return (self.width - 2 * self.margin - _GUTTER * (self._column_count - 1)) / self._column_count

    @property
    def left(self) -> float:
        return self.margin + self._column * (self.column_width + _GUTTER)

    def set_column_count(self, count: int) -> None:
        self._column_count, self._column, self._column_top = count, 0, self.y

    def start_page(self) -> None:
        """End the page, unless it is empty."""
        if self.y == self.margin and not self._column:
            return
        style = TextStyle("sans", 8)
        if self.header:
            self.draw_text(self.margin, self.margin / 2, self.header, style)
        if self.page_number_offset is not None:
            self.draw_text(
                self.width / 2, self.height - self.margin / 2, str(self.page - self.page_number_offset), style
            )
        self.canvas.showPage()
        self.page, self.y, self._column, self._column_top = self.page + 1, self.margin, 0, self.margin

    def reserve_space(self, height: float) -> None:
        """Move to the next column or page unless `height` points remain."""
        if self.y + height <= self.height - self.margin:
            return
        if self._column + 1 < self._column_count:
            self._column, self.y = self._column + 1, self._column_top
        else:
            self.start_page()

    def add_space(self, height: float) -> None:
        if self.y > self._column_top:
            self.y += height

    def draw_text(self, x: float, baseline: float, text: str, style: TextStyle) -> float:
        """Draw one line, with `baseline` measured from the top. Return where it ends."""
        canvas, y, end = self.canvas, self.height - baseline, x + stringWidth(text, style.font, style.size)
        if style.decoration == "fill":
            canvas.setFillGray(0.85)
            canvas.rect(self.left - 3, y - 0.4 * style.size, self.column_width + 6, 1.5 * style.size, 0, 1)
        canvas.setFillColor(f"#{style.color:06x}")
        canvas.setFont(style.font, style.size)
        canvas.drawString(x, y, text)
        if style.decoration == "underline":
            canvas.rect(x, y - 0.16 * style.size, end - x, 0.6, 0, 1)
        return end

    def write_text(self, text: str, style: TextStyle, prefix: tuple[str, TextStyle] | None = None) -> None:
        """Write a paragraph. `prefix` opens its first line in another style."""
        side_heading = prefix if prefix and prefix[1].hangs else None
        if side_heading:
            style, prefix = style._replace(indent=0.35 * self.column_width), None
        width = self.column_width - style.indent
        text = text.upper() if style.uppercase else text
        prefix_width = stringWidth(f"{prefix[0]} ", prefix[1].font, prefix[1].size) if prefix else 0
        first_line = simpleSplit(text, style.font, style.size, max(width - prefix_width, 1))[0]
        lines = [first_line, *simpleSplit(text[len(first_line) :].strip(), style.font, style.size, width)]
        for line in filter(None, lines):
            self.reserve_space(self.leading * style.size)
            self.y += self.leading * style.size
            x = self.left + style.indent
            if style.centered:
                x = self.left + (self.column_width - stringWidth(line, style.font, style.size)) / 2
            if side_heading:
                self.draw_text(self.left, self.y, *side_heading)
                side_heading = None
            if prefix:
                self.draw_text(x, self.y, *prefix)
                x, prefix = x + prefix_width, None
            self.draw_text(x, self.y, line, style)
        if style.decoration == "ruling":
            self.canvas.rect(self.left, self.height - self.y - 0.5 * style.size, self.column_width, 0.8, 0, 1)

    def write_row(self, cells: list[str], style: TextStyle, is_ruled: bool) -> None:
        height, cell_width = 1.6 * style.size, self.column_width / len(cells)
        self.reserve_space(height)
        self.y += height
        for index, cell in enumerate(cells):
            x = self.left + index * cell_width
            self.draw_text(x + 3, self.y - 0.45 * style.size, cell, style)
            if is_ruled:
                self.canvas.rect(x, self.height - self.y, cell_width, height)

    def to_bytes(self) -> bytes:
        self.start_page()
        self.canvas.save()
        return self._buffer.getvalue()
