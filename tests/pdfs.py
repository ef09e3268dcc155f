"""Small PDFs for tests, generated with ReportLab."""

import io
import random
import textwrap

from reportlab.pdfgen.canvas import Canvas

WIDTH, HEIGHT, MARGIN = 612, 792, 72
WORDS = (  # noqa: SIM905
    "anchor bridge candle harbour meadow lantern orchard pebble river saddle timber valley window basket copper "
    "drifts gathers follows carries shelters crosses mends weighs quiet narrow early distant heavy bright the a of "
    "and beside under toward through"
).split()


def generate_text(seed, sentences=4):
    """Return `sentences` random sentences, determined by `seed`."""
    rng = random.Random(seed)
    return " ".join(" ".join(rng.choices(WORDS, k=rng.randint(8, 14))).capitalize() + "." for _ in range(sentences))


class PdfBuilder:
    """Lays out text from top to bottom, with automatic page breaks. Use `canvas` for other drawing."""

    def __init__(self, header=None, footer=None, size=(WIDTH, HEIGHT), **canvas_options):
        """`header` and `footer` are format strings that receive the page number."""
        self._buffer = io.BytesIO()
        self.canvas = Canvas(self._buffer, pagesize=size, invariant=True, **canvas_options)
        self.header, self.footer, self.width, self.height = header, footer, *size
        self.number, self.y = 1, MARGIN

    def draw_text(self, x, y, text, font="Helvetica", size=10):
        """Draw `text` with its baseline `y` points from the top of the page."""
        self.canvas.setFont(font, size)
        self.canvas.drawString(x, self.height - y, text)
        return self

    def line(self, text, font="Helvetica", size=10, indent=0, above=0):
        if self.y + above + size > self.height - MARGIN:
            self.new_page()
        self.y += above + 1.2 * size
        return self.draw_text(MARGIN + indent, self.y, text, font, size)

    def heading(self, text, size=14, font="Helvetica-Bold", bookmark_level=None):
        if self.y + 6 * size > self.height - MARGIN:
            self.new_page()
        self.line(text, font, size, above=size)
        if bookmark_level:
            key = f"{self.number}-{self.y}"
            self.canvas.bookmarkHorizontal(key, MARGIN, self.height - self.y + size)
            self.canvas.addOutlineEntry(text, key, bookmark_level - 1)
        return self

    def paragraph(self, text, font="Helvetica", size=10):
        for index, line in enumerate(textwrap.wrap(text, 95)):
            self.line(line, font, size, above=0 if index else 7)
        return self

    def new_page(self):
        for template, y in ((self.header, 40), (self.footer, self.height - 36)):
            if template:
                self.draw_text(MARGIN, y, template.format(self.number), size=8)
        self.canvas.showPage()
        self.number, self.y = self.number + 1, MARGIN
        return self

    def to_bytes(self):
        self.new_page()
        self.canvas.save()
        return self._buffer.getvalue()
