"""Typeset sample.txt as sample.pdf, the handbook of a fictional power station. Needs ReportLab.

The PDF has no bookmarks or tags, so a loader can use only the page content.
"""

import re
from itertools import count
from pathlib import Path

from reportlab.lib.colors import HexColor, white
from reportlab.lib.enums import TA_JUSTIFY
from reportlab.lib.pagesizes import A5
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import (
    BaseDocTemplate,
    CondPageBreak,
    Frame,
    KeepTogether,
    PageBreak,
    PageTemplate,
    Paragraph,
    Spacer,
    Table,
)
from reportlab.platypus.tableofcontents import TableOfContents

EXAMPLES_DIRECTORY = Path(__file__).parent
STATION, TITLE = "Skerrow Sound Tidal Station", "Operations Handbook"
WIDTH, HEIGHT = A5
MARGIN, TOP_MARGIN, BOTTOM_MARGIN = 52, 68, 88
TEXT_WIDTH = WIDTH - 2 * MARGIN
NAVY, GREY, LIGHT_BLUE = HexColor("#17405c"), HexColor("#5c6770"), HexColor("#e6eef3")

BODY = ParagraphStyle("body", fontName="Times-Roman", fontSize=11, leading=15.5, spaceAfter=8, alignment=TA_JUSTIFY)
ITEM = ParagraphStyle("item", BODY, leftIndent=24, bulletIndent=9, bulletFontName="Times-Roman", bulletFontSize=11)
NOTE = ParagraphStyle("note", fontName="Times-Roman", fontSize=8.5, leading=10.5)
CAPTION = ParagraphStyle("caption", fontName="Helvetica-Oblique", fontSize=9, spaceBefore=6, spaceAfter=6)


def make_heading_style(size, **style_options):
    return ParagraphStyle(
        "", fontName="Helvetica-Bold", fontSize=size, leading=1.25 * size, textColor=NAVY, **style_options
    )


HEADINGS = [make_heading_style(size, spaceBefore=1.2 * size, spaceAfter=0.5 * size) for size in (19, 13, 11)]


class Handbook(BaseDocTemplate):
    """Records each page's chapter and footnotes during layout, and draws them in its margins."""

    def __init__(self, path, notes):
        super().__init__(str(path), pagesize=A5, invariant=True, title=f"{STATION}: {TITLE}", author=STATION)
        frame = Frame(MARGIN, BOTTOM_MARGIN, TEXT_WIDTH, HEIGHT - TOP_MARGIN - BOTTOM_MARGIN, 0, 0, 0, 0)
        self.addPageTemplates(PageTemplate(frames=[frame], onPageEnd=self.draw_margins))
        self.notes, self.cited_note_numbers = notes, []

    def beforeDocument(self):
        self.chapter = "Contents"
        self.canv.setNamedCB("cite", lambda canvas, kind, number: self.cited_note_numbers.append(int(number)))

    def afterFlowable(self, flowable):
        if getattr(flowable, "style", None) in HEADINGS:
            level = HEADINGS.index(flowable.style)
            self.notify("TOCEntry", (level, flowable.text, self.page))
            if level == 0:
                self.chapter = flowable.text.split(maxsplit=1)[1]

    def draw_margins(self, canvas, _):
        canvas.setFillColor(NAVY)
        if self.page == 1:
            canvas.rect(0, 0, WIDTH, 110, stroke=0, fill=1)
            return
        canvas.setFillColor(GREY)
        canvas.setStrokeColor(GREY)
        canvas.setLineWidth(0.4)
        canvas.setFont("Helvetica", 8)
        if self.page % 2:
            draw, x, header = canvas.drawRightString, WIDTH - MARGIN, self.chapter
        else:
            draw, x, header = canvas.drawString, MARGIN, f"{STATION} · {TITLE}"
        draw(x, HEIGHT - 38, header)
        canvas.line(MARGIN, HEIGHT - 44, WIDTH - MARGIN, HEIGHT - 44)
        y = BOTTOM_MARGIN - 8
        if self.cited_note_numbers:
            canvas.line(MARGIN, y + 3, MARGIN + 70, y + 3)
        for number in self.cited_note_numbers:
            note = Paragraph(f"<super>{number}</super> {self.notes[number - 1]}", NOTE)
            y -= note.wrap(TEXT_WIDTH, BOTTOM_MARGIN)[1]
            note.drawOn(canvas, MARGIN, y)
        self.cited_note_numbers.clear()
        draw(x, 30, str(self.page))


def build_front_matter():
    entry_styles = [
        ParagraphStyle(
            "", fontName=font, fontSize=9.5, leading=11.5, leftIndent=14 * level, spaceBefore=0 if level else 4
        )
        for level, font in enumerate(["Times-Bold", "Times-Roman", "Times-Roman"])
    ]
    zero_padding = [(f"{side}PADDING", (0, 0), (-1, -1), 0) for side in ("LEFT", "RIGHT", "TOP", "BOTTOM")]
    return [
        Spacer(0, 110),
        Paragraph(f"{STATION} {TITLE}", make_heading_style(23, spaceAfter=18)),
        Paragraph("Fourth edition, for control room and maintenance crews", BODY),
        Paragraph("<i>The station and all its figures are fictional.</i>", BODY),
        PageBreak(),
        Paragraph("Contents", make_heading_style(19, spaceAfter=4)),
        TableOfContents(levelStyles=entry_styles, dotsMinLevel=0, tableStyle=zero_padding),
        PageBreak(),
    ]


def build_table(caption, *rows):
    style = [
        ("FONT", (0, 0), (-1, -1), "Helvetica", 9),
        ("FONT", (0, 0), (-1, 0), "Helvetica-Bold", 9),
        ("ROWBACKGROUNDS", (0, 0), (-1, -1), [LIGHT_BLUE, *[white] * len(rows)]),
        ("LINEBELOW", (0, 0), (-1, -1), 0.4, GREY),
        ("LINEABOVE", (0, 0), (-1, 0), 0.8, NAVY),
    ]
    grid = Table([row.split(" | ") for row in rows], [58, 60, 54, 64, TEXT_WIDTH - 236], style=style, spaceAfter=8)
    return KeepTogether([Paragraph(caption, CAPTION), grid])


def build_chapters(text):
    """Blocks are separated by blank lines: `#` headings, lists, tables under their captions, and paragraphs."""
    numbers = []
    for block in text.strip().split("\n\n"):
        lines = block.splitlines()
        marker, rest = block.split(" ", 1)
        if marker.startswith("#"):
            *parents, last = [*numbers, 0][: len(marker)]
            numbers = [*parents, last + 1]
            yield CondPageBreak(70 if parents else 140)
            yield Paragraph(f"{'.'.join(map(str, numbers))} {rest}", HEADINGS[len(parents)])
        elif marker in ("-", "1."):
            for bullet, item in (line.split(" ", 1) for line in lines):
                yield Paragraph(item, ITEM, bulletText=bullet.replace("-", "–"))
        elif " | " in block:
            yield build_table(*lines)
        else:
            yield Paragraph(block, BODY)


def main():
    text = (EXAMPLES_DIRECTORY / "sample.txt").read_text(encoding="utf-8")
    footnote, numbers = re.compile(r"\[\[(.+?)\]\]"), count(1)
    annotated_text = footnote.sub(
        lambda _: '<super>{0}</super><onDraw name="cite" label="{0}"/>'.format(next(numbers)), text
    )
    Handbook(EXAMPLES_DIRECTORY / "sample.pdf", footnote.findall(text)).multiBuild(
        [*build_front_matter(), *build_chapters(annotated_text)]
    )


if __name__ == "__main__":
    main()
