"""Seeded property tests on arbitrary lines."""

import random
import re
from collections import Counter

import pytest

from refinedoc_loaders import Line, Style, parse_lines

TEXTS = (
    *(
        "1.",
        "I.",
        "(a)",
        "Chapter 2",
        "Article 1¹",
        "¹",
        "A1.b Roles",
        "Gobo 1",
        "Gobo 2",
        "第一条（目的）本法",
        "§",
        "CHAPTER",
    ),
    *(
        "Contents",
        "Scope ..... 3",
        "Scope",
        "SCOPE OF WORK",
        "•",
        "• Item",
        "-",
        "2.1 Terms. The rest follows.",
        "Note:",
    ),
    "The harbour master decides on every berth in the inner basin, and tells the owner of the vessel.",
)
EVIDENCE = ("bookmarks", "tags", "contents", "numbering", "style", "running_heads")


def generate_line(rng, row):
    text = rng.choice(TEXTS)
    if rng.random() < 0.15:
        return Line(text)
    style = Style("Sans", rng.choice((0, 0.01, 8, 10, 10, 10, 14, 300)), rng.random() < 0.3, rng.random() < 0.1)
    x, y = rng.choice((0, 72, 72, 300)), 40 + 16 * row + rng.choice((0, 0, -30))
    return Line(text, x, y, x + 5 * len(text), y + style.size, style, tag=rng.choice(("", "", "", "H1", "H2", "Title")))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(6))
def test_arbitrary_lines_keep_their_letters_and_raise_nothing(seed):
    rng = random.Random(seed)
    for _ in range(60):
        pages = [
            [generate_line(rng, row) for row in range(rng.choice((0, 1, 2, 8, 25)))] for _ in range(rng.randint(1, 4))
        ]
        if rng.random() < 0.25:
            pages = [[line.text for line in page] for page in pages]
        document = parse_lines(
            pages,
            keep_furniture=True,
            evidence=rng.sample(EVIDENCE, rng.choice((0, 2, 6, 6))),
            judge_heading=rng.choice((None, lambda candidate: rng.choice((None, True, False, 2)))),
        )
        input_text = "".join(line if isinstance(line, str) else line.text for page in pages for line in page)
        assert not Counter(re.findall("[A-Za-z]", input_text)) - Counter(document.text)
        assert all(section.title for section in document.walk() if section.level)
