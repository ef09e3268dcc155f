"""Page images, and PDFs that contain them."""

import random

from pdfs import PdfBuilder, generate_text
from PIL import Image, ImageFilter
from reportlab.lib.utils import ImageReader

from refinedoc_loaders.extraction.rendering import render_pages
from refinedoc_loaders.sources.reader import read_source


def render_image(builder, scale=1.4):
    return next(render_pages(read_source(builder.to_bytes()), [1], scale)).convert("L")


def draw_image(builder, image, box=None):
    """`box` is x, y from the bottom, width and height. The default is the whole page."""
    builder.canvas.drawImage(ImageReader(image), *(box or (0, 0, builder.width, builder.height)))
    return builder


def build_scanned_pdf(*images, **builder_options):
    """Return a PDF with one page for each image, and a page of text for each `None`."""
    builder = PdfBuilder(pageCompression=0, **builder_options)
    for index, image in enumerate(images):
        if index:
            builder.new_page()
        if image is None:
            builder.paragraph(generate_text(index))
        else:
            draw_image(builder, image)
    return builder.to_bytes()


SCAN = render_image(PdfBuilder().paragraph(generate_text(1, 30)))
PHOTO = Image.frombytes("L", (300, 400), random.Random(1).randbytes(120_000)).filter(ImageFilter.GaussianBlur(0.6))
