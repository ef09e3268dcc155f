import random

import pytest

from refinedoc_loaders.text.numbering import parse_section_number, parse_tentative_number


@pytest.mark.parametrize(
    ("title", "printed", "name", "values"),
    [
        ("2.1. Scope", "2.1", "Scope", (2, 1)),
        ("IV. Facts", "IV", "Facts", (4,)),
        ("Article 12: Dues", "Article 12", "Dues", (12,)),
        ("第十二章 总则", "第十二章", "总则", (12,)),
    ],
)
def test_section_numbers(title, printed, name, values):
    number = parse_section_number(title)
    assert (number.printed, title[number.length :], number.values) == (printed, name, values)


@pytest.mark.parametrize(
    ("title", "scheme", "values"),
    [
        ("Linha Temática 2 – Portos", "linhatemática", (2,)),
        ("Principle B2 Access", "principle", (1002, 2)),
        ("E-01 Emissions", "A1", (1005, 1)),
        ("Annexure-IV Checklist", "annexure", (4,)),
        ("C A P Í T U L O I I", "capítulo", (2,)),
        ("CLÁUSULA PRIMEIRA - OBJETO", "cláusula", ()),
        ("③ 适用范围", "①", (3,)),
        ("나. 적용", "α.", (2,)),
    ],
)
def test_tentative_numbers(title, scheme, values):
    assert parse_section_number(title) is None  # or the ids of such sections would change
    assert parse_tentative_number(title)[2:] == (scheme, values)


def test_arbitrary_text_parses_without_error():
    rng = random.Random(0)
    for _ in range(5000):
        text = "".join(rng.choices("1 20.-)(AIVxaß²½①第章条十٣é", k=rng.randint(1, 10)))
        for number in filter(None, (parse_section_number(text), parse_tentative_number(text))):
            assert 0 < number.length <= len(text)
