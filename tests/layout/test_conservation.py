"""Every drawn word is in exactly one section and on the correct page, for any layout."""

import random
import re
from itertools import count

import pytest
from pdfs import PdfBuilder

from refinedoc_loaders import parse

WORD = re.compile(r"w[a-j]+z")


class RandomDocumentBuilder:
    """Draws a document with a random layout, in which each word is unique."""

    def __init__(self, seed):
        self.rng, self.word_ids = random.Random(seed), count()
        self.builder, self.page_by_word = PdfBuilder(header="Harbour survey", footer="Page {}"), {}

    def draw_words(self, x, y, word_count, prefix="", **style):
        words = ["w" + "".join("abcdefghij"[int(d)] for d in str(next(self.word_ids))) + "z" for _ in range(word_count)]
        self.page_by_word.update(dict.fromkeys(words, self.builder.number))
        self.builder.draw_text(x, y, prefix + " ".join(words), **style)

    def draw_heading(self, y):
        self.draw_words(72, y + 10, 2, font="Helvetica-Bold", size=self.rng.choice([12, 16]))

    def draw_columns(self, y):
        column_count = self.rng.choice([1, 2, 3])
        positions = [
            (72 + 480 // column_count * column, y + 12 * row) for column in range(column_count) for row in range(7)
        ]
        for position in sorted(positions, key=self.rng.choice([tuple, lambda p: p[::-1], lambda p: self.rng.random()])):
            self.draw_words(*position, 12 // column_count)

    def draw_list(self, y):
        for row in range(6):
            self.draw_words(
                72 + 18 * self.rng.randrange(3), y + 13 * row, 4, self.rng.choice(["• ", "1. ", "(b) ", ""])
            )

    def draw_code(self, y):
        for row in range(5):
            self.draw_words(72 + 24 * self.rng.randrange(3), y + 12 * row, 3, font="Courier")

    def draw_table(self, y):
        xs = [72, *sorted(self.rng.sample(range(160, 480, 80), self.rng.randint(1, 4))), 540]
        for row in range(5):
            for x in xs[:-1]:
                self.draw_words(x + 3, y + 16 * row, self.rng.choice([0, 1, 1, 2, 3]), size=9)
        if self.rng.random() < 0.5:
            self.builder.canvas.grid(xs, [self.builder.height - y + 11 - 16 * row for row in range(6)])

    def draw_labels(self, y):
        for _ in range(12):
            self.draw_words(self.rng.uniform(72, 500), y + self.rng.uniform(0, 70), 1, size=self.rng.choice([6, 9]))

    def to_bytes(self):
        draw_functions = [
            self.draw_heading,
            self.draw_columns,
            self.draw_columns,
            self.draw_list,
            self.draw_code,
            self.draw_table,
            self.draw_table,
            self.draw_labels,
        ]
        for page in range(4):
            if page:
                self.builder.new_page()
            for y in range(100, 650, 100):
                self.rng.choice(draw_functions)(y)
            if self.rng.random() < 0.5:
                self.draw_words(72, 705, 6, "1 ", size=7)
        return self.builder.to_bytes()


@pytest.mark.parametrize("seed", range(30))
def test_every_word_occurs_exactly_once(seed):
    generator = RandomDocumentBuilder(seed)
    document = parse(generator.to_bytes())
    words = WORD.findall(document.text)
    for section in document.sections:  # if each page is a section, a continued table repeats its header row
        first_table = next((block for block in section.blocks if block.kind == "table"), None)
        for word in WORD.findall(first_table.text.split("\n")[0]) if first_table and not section.title else ():
            if generator.page_by_word[word] < section.page_start:
                words.remove(word)
    assert sorted(words) == sorted(generator.page_by_word)
    for page in document.pages:
        drawn_words = {word for word, number in generator.page_by_word.items() if number == page.number}
        repeated_header_words = {
            word
            for block in page.blocks[:2]
            if block.kind == "table"
            for word in WORD.findall(block.text.split("\n")[0])
        }
        assert drawn_words <= set(WORD.findall(page.text)) <= drawn_words | repeated_header_words
        for block in page.blocks:
            starts = [span.start for span in block.spans]
            assert starts == sorted(starts) and starts[0] == 0 and starts[-1] < len(block.text)
