import textwrap

import pytest
from layout_samples import (
    parse_builder,
)
from pdfs import PdfBuilder, generate_text

from refinedoc_loaders.layout import analyze_layout
from refinedoc_loaders.model.lines import Line
from refinedoc_loaders.model.page import ExtractedPage
from refinedoc_loaders.model.style import Style


def layout_columns(text, count, top=100):
    """Wrap `text` into `count` columns. Return the x, y and text of each line, in reading order."""
    lines = textwrap.wrap(text, 96 // count - 4)
    lines_per_column = -(-len(lines) // count)
    return [
        (72 + 480 // count * (i // lines_per_column), top + 12 * (i % lines_per_column), line)
        for i, line in enumerate(lines)
    ]


def draw_lines(builder, lines):
    for line in lines:
        builder.draw_text(*line)
    return builder


DRAWING_ORDERS = {
    "by column": lambda line: line[:2],
    "by row": lambda line: (line[1], line[0]),
    "last column first": lambda line: (-line[0], line[1]),
    "upwards": lambda line: (-line[1], line[0]),
}


@pytest.mark.parametrize("order", DRAWING_ORDERS)
@pytest.mark.parametrize("count", [2, 3])
def test_column_order_is_independent_of_drawing_order(count, order):
    text = generate_text(1, 24).replace(".", ",").lower()
    lines = sorted(layout_columns(text, count), key=DRAWING_ORDERS[order])
    assert parse_builder(draw_lines(PdfBuilder(), lines)).text == text


def test_full_width_paragraph_separates_column_regions():
    above, between, below = generate_text(1, 12), generate_text(2, 3), generate_text(3, 12)
    full_width_lines = [(72, 300 + 12 * i, line) for i, line in enumerate(textwrap.wrap(between, 95))]
    lines = [*layout_columns(below, 2, top=380), *full_width_lines, *layout_columns(above, 2)]
    assert parse_builder(draw_lines(PdfBuilder(), lines)).text.split() == f"{above} {between} {below}".split()


def test_inset_follows_the_columns_that_wrap_around_it():
    words, lines = iter(generate_text(4, 60).lower().replace(".", "").split()), []
    for x, inset_x in ((72, 72), (312, 400)):
        for row in range(20):
            is_beside_inset = 7 < row < 13
            lines.append(
                (
                    inset_x if is_beside_inset else x,
                    100 + 12 * row,
                    " ".join(next(words) for _ in range(3 if is_beside_inset else 6)),
                )
            )
    builder = (
        draw_lines(PdfBuilder(), lines)
        .draw_text(215, 212, "Words worth repeating", size=13)
        .draw_text(215, 228, "in the middle of it all.", size=13)
    )
    assert (
        parse_builder(builder).text.split()
        == " ".join([*(x[2] for x in lines), "Words worth repeating in the middle of it all."]).split()
    )


def test_right_to_left_columns_start_at_the_right():
    style, words = Style("Hebrew", 10), "שלום עולם ברוכים הבאים אל הספר"
    lines = [
        Line(f"{words} {mark}", x, 100 + 12 * row, x + 200, 110 + 12 * row, style)
        for x, mark in ((72, "שני"), (300, "ראשון"))
        for row in range(8)
    ]
    first, second = analyze_layout(ExtractedPage(1, 612, 792, lines))
    assert (first.lines, first.left, first.right) == (lines[8:], 300, 500)
    assert second.lines == lines[:8]


def test_scattered_fragments_are_all_preserved():
    style = Style("Helvetica", 2)
    lines = [Line(f"w{i}", x := i * 37 % 590, y := i * 101 % 780, x + 5, y + 2, style) for i in range(5000)]
    actual_words = [
        word
        for block in analyze_layout(ExtractedPage(1, 612, 792, lines))
        for line in block.lines
        for word in line.text.split()
    ]
    assert sorted(actual_words) == sorted(line.text for line in lines)
