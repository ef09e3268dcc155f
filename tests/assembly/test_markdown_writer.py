from layout_samples import (
    FULL_LINE,
    HEADER_ROW,
    draw_table,
    parse_builder,
    start_section,
)
from pdfs import PdfBuilder, generate_text


def test_list_items_and_nesting_are_preserved():
    builder = PdfBuilder().paragraph(generate_text(1))
    items = [
        (0, "1.", FULL_LINE),
        (None, "", "the orchard."),
        (18, "•", "Pears"),
        (36, "(a)", "Early ones"),
        (18, "•", "Plums"),
        (0, "2.", "The mill."),
    ]
    for indent, marker, text in items:
        if marker:
            builder.line(marker, indent=indent, above=3).draw_text(72 + indent + 22, builder.y, text)
        else:
            builder.line(text, indent=22)
    assert parse_builder(builder).text.endswith(
        f"\n\n1. {FULL_LINE} the orchard.\n   - Pears\n     - (a) Early ones\n   - Plums\n2. The mill."
    )


def test_code_keeps_line_breaks_and_each_page_fragment_is_fenced():
    builder = start_section().line("def cross(river):", "Courier", above=8).line("x = '```'", "Courier", indent=24)
    builder.line("if x:", "Courier", indent=24, above=12).new_page()
    document = parse_builder(builder.line("return *x", "Courier", indent=48).paragraph(generate_text(2)))
    assert "````\ndef cross(river):\n    x = '```'\n\n    if x:\n        return *x\n````" in document.text
    assert document.pages[0].text.endswith("    if x:\n````")
    assert document.pages[1].text.startswith("````\n        return *x\n````")


def test_markup_in_document_text_is_escaped():
    document = parse_builder(PdfBuilder().line("# <script>x</script> is *not* a [link](here)."))
    assert document.text == r"\# \<script>x\</script> is \*not* a [link]\(here)."


def test_table_block_has_reflowed_unescaped_cells():
    rows = [HEADER_ROW, ["North quay and\nthe long pier", "", "12"], ["A | B", "<i>Timber", "3"]]
    (block,) = parse_builder(draw_table(PdfBuilder(), rows, is_ruled=True)).pages[0].blocks
    assert block.table.rows == [HEADER_ROW, ["North quay and the long pier", "", "12"], rows[2]]
    assert block.table.header_row_count == 1
