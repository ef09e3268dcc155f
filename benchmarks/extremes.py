"""Parse extreme documents at two sizes. Four times the input should take about four times as long."""

import io
import time

from reportlab.pdfgen.canvas import Canvas

from refinedoc_loaders import parse

TEXT = "The tide turns twice a day, and the gates close behind it when the basin is full of water."


def draw_fragments(canvas, count):
    canvas.setPageSize((5000, 5000))
    canvas.setFont("Helvetica", 6)
    for index in range(count):
        canvas.drawString(10 + index % 200 * 24, 4990 - index // 200 * 19, f"W{index % 997}")


def draw_headings(canvas, count):
    for index in range(count):
        y, title = 740 - index % 14 * 50, f"{index // 100 + 1}.{index % 100 + 1} Gate {index:x}"
        canvas.setFont("Helvetica-Bold", 13)
        canvas.drawString(72, y, title)
        canvas.bookmarkHorizontal(str(index), 72, y + 13)
        canvas.addOutlineEntry(title, str(index))
        canvas.setFont("Helvetica", 10)
        canvas.drawString(72, y - 16, f"{TEXT} {index * 7919 % 1000} m.")
        if index % 14 == 13:
            canvas.showPage()


def draw_long_line(canvas, count):
    canvas.setFont("Helvetica", 0.001)
    text = canvas.beginText(10, 400)
    for _ in range(count // 1000):
        text.textOut("1. a-b. " * 125)
    canvas.drawText(text)


def measure_parse_seconds(draw, count):
    file = io.BytesIO()
    canvas = Canvas(file)
    draw(canvas, count)
    canvas.save()
    start_time = time.process_time()
    parse(file.getvalue(), workers=1, ocr="skip").to_records(chunk_size=1000)
    return time.process_time() - start_time


if __name__ == "__main__":
    for draw, count in ((draw_fragments, 50_000), (draw_headings, 20_000), (draw_long_line, 1_000_000)):
        quarter_seconds, full_seconds = measure_parse_seconds(draw, count // 4), measure_parse_seconds(draw, count)
        name, ratio = draw.__name__.removeprefix("draw_"), full_seconds / quarter_seconds
        print(f"{name:10}{count:>10,}: {full_seconds:5.1f} s, {ratio:.1f} times the time for a quarter of the size")
