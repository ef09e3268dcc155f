import textwrap

from layout_samples import (
    parse_builder,
)
from pdfs import PdfBuilder, generate_text


def test_monospaced_page_has_code_only_where_text_has_code_syntax():
    builder, text = PdfBuilder(), generate_text(1, 8).replace(" the ", " the_river ")
    for line in textwrap.wrap(text, 72):
        builder.line(line, "Courier")
    builder.line("struct {", "Courier", above=12).line("int boats;", "Courier", indent=24).line("} Quay;", "Courier")
    assert parse_builder(builder).text == text + "\n\n```\nstruct {\n    int boats;\n} Quay;\n```"
