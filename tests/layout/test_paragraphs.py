import textwrap

import pytest
from layout_samples import (
    FULL_LINE,
    parse_builder,
    start_section,
)
from pdfs import PdfBuilder, generate_text


def test_vertical_space_or_indent_starts_a_paragraph():
    texts = [generate_text(seed) for seed in range(4)]
    builder = PdfBuilder().paragraph(texts[0]).paragraph(texts[1])
    for text in texts[2:]:
        for index, line in enumerate(textwrap.wrap(text, 95, initial_indent="    ")):
            builder.line(line.strip(), indent=0 if index else 18)
    assert parse_builder(builder).text == "\n\n".join(texts)


def test_number_wrapped_to_line_start_is_not_a_list_marker():
    assert (
        parse_builder(PdfBuilder().line(FULL_LINE + " page").line("12. " + FULL_LINE).line("the sea.")).text
        == f"{FULL_LINE} page 12. {FULL_LINE} the sea."
    )


def test_each_toc_entry_is_a_separate_block():
    builder, titles = PdfBuilder(), ["Rivers of the north", "Bridges and fords", "Harbours", "Orchards"]
    for page, title in enumerate(titles, 3):
        builder.line(title).draw_text(520, builder.y, str(page))
    assert parse_builder(builder).text.split("\n\n") == [f"{title} {page}" for page, title in enumerate(titles, 3)]


@pytest.mark.parametrize(
    ("text", "expected_kind"),
    [
        ("Algorithm 1: Sort the cargo", "caption"),
        ("Table A.1: Cargo by quay", "caption"),
        ("Plate IV. The old basin", "caption"),
        ("Table A.1 lists the cargo", "paragraph"),
    ],
)
def test_label_and_number_before_a_title_start_a_caption(text, expected_kind):
    document = parse_builder(start_section().line(text, above=14).paragraph(generate_text(3)))
    assert [block.kind for section in document.walk() for block in section.blocks if block.text == text] == [
        expected_kind
    ]
