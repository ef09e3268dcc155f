import textwrap

from layout_samples import (
    parse_builder,
    start_section,
)
from pdfs import PdfBuilder, generate_text


def test_rotated_text_is_read_upright_with_display_coordinates():
    builder, text = PdfBuilder(), generate_text(5)
    builder.canvas.translate(612, 0)
    builder.canvas.rotate(90)
    for index, line in enumerate(textwrap.wrap(text, 95)):
        builder.draw_text(72, 300 + 12 * index, line)
    (block,) = parse_builder(builder).pages[0].blocks
    assert block.text == text
    assert all(span.bottom - span.top > span.x1 - span.x0 and 110 < span.x0 < 170 for span in block.spans)


def test_rotated_label_stays_in_its_section():
    builder = start_section()
    builder.canvas.saveState()
    builder.canvas.rotate(90)
    builder.canvas.drawString(builder.height - builder.y - 90, -120, "Boats per day")
    builder.canvas.restoreState()
    builder.y += 100
    document = parse_builder(builder.heading("3 Bridges").paragraph(generate_text(3)))
    assert document.find("2").text.endswith("\n\nBoats per day")
