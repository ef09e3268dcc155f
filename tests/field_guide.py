"""One small bookmarked PDF, shared by the tests of the exports, the agent tools and the command."""

import io
from functools import cache

from pdfs import PdfBuilder, generate_text
from pypdf import PdfWriter
from pypdf.generic import NullObject

HEADER = "Field Guide to the Marsh"
MARKUP = '<script>document.title="ran"</script>'
TITLES = ["1 Birds", "1.1 Habitat", "1.2 Herons", "2 Plants", "2.1 Habitat", "2.2 Reeds", f"3 {MARKUP}"]
HERON = "The grey heron was calibrated against a painted decoy."


@cache
def build_field_guide(password=None):
    """Four pages. "2.2 Reeds" is long, and spans pages 2 and 3."""
    builder = PdfBuilder(header=HEADER, footer="{}", encrypt=password)
    for seed, title in enumerate(TITLES):
        level = title.split()[0].count(".") + 1
        if level == 1 and seed:
            builder.new_page()
        builder.heading(title, size=18 if level == 1 else 14, bookmark_level=level).paragraph(generate_text(seed))
        if title == "1.2 Herons":
            builder.paragraph(HERON)
        if title == "2.2 Reeds":
            for index in range(14):
                builder.paragraph(generate_text(100 + index))
    return builder.to_bytes()


def build_guide_with_damaged_page():
    """The guide, with a null object in place of its second page."""
    writer = PdfWriter(clone_from=io.BytesIO(build_field_guide()))
    writer.root_object["/Pages"]["/Kids"][1] = NullObject()
    writer.write(buffer := io.BytesIO())
    return buffer.getvalue()


def build_paragraph_pdf(text):
    return PdfBuilder().paragraph(text).to_bytes()
