import textwrap

import pytest
from pdfs import HEIGHT, PdfBuilder, generate_text

from refinedoc_loaders import parse

# Every line but the first starts in mid-sentence.
PROSE = textwrap.wrap(generate_text(0, 90).lower().replace(".", ""), 70)


def get_removed_texts(builder):
    return [item.text for page in parse(builder.to_bytes()).pages for item in page.furniture]


def draw_numbered_rows(rows, spacing=24):
    """Each row is a list of (x, y offset, text)."""
    builder = PdfBuilder()
    for index, cells in enumerate(rows):
        builder.draw_text(75, 100 + spacing * index, str(index + 1))
        for x, offset, text in cells:
            builder.draw_text(x, 100 + spacing * index + offset, text)
    return builder


def test_numbers_beside_running_text_are_removed():
    builder = draw_numbered_rows([[(110, 0, line)] for line in PROSE[:20]])
    assert get_removed_texts(builder) == [str(n) for n in range(1, 21)]


def test_numbers_separated_by_rulings_are_kept():
    rows = [[(110, 0, line), (480, 0, "done")][: 1 + index % 2] for index, line in enumerate(PROSE[:20])]
    builder = draw_numbered_rows(rows)
    builder.canvas.grid([70, 100, 470, 540], [HEIGHT - 85 - 24 * index for index in range(21)])
    assert get_removed_texts(builder) == []


def test_numbers_of_unruled_table_with_value_column_are_kept():
    builder = draw_numbered_rows([[(110, 0, line), (480, 0, f"{len(line)}.50")] for line in PROSE[:20]])
    assert get_removed_texts(builder) == []


def test_numbers_of_table_drawn_by_column_are_kept():
    builder = PdfBuilder()
    for x, template in ((75, "{}"), (120, "Berth B{}"), (300, "vacant")):
        for index in range(28):
            builder.draw_text(x, 80 + 23 * index, template.format(index + 1))
    assert get_removed_texts(builder) == []


def test_numbers_of_list_with_wrapped_items_are_kept():
    rows = [[(110, 0, PROSE[n].capitalize()), (110, 12, PROSE[n + 15]), (110, 24, PROSE[n + 30])] for n in range(12)]
    assert get_removed_texts(draw_numbered_rows(rows, spacing=42)) == []


@pytest.mark.parametrize(
    "items",
    [
        [f"{line};" for line in PROSE[:20]],
        [line if n % 5 == 0 else " ".join(line.split()[:7]) for n, line in enumerate(PROSE[:20])],
    ],
    ids=["semicolons", "short lines"],
)
def test_numbers_of_list_with_lowercase_items_are_kept(items):
    assert get_removed_texts(draw_numbered_rows([[(110, 0, item)] for item in items])) == []
