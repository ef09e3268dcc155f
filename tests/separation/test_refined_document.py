import copy
import random
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pdfs import generate_text

from refinedoc_loaders import RefinedDocument

HEADER = "Harbour Trust Annual Review"
ROMAN = ["i", "ii", "iii", "iv", "v", "vi"]


def generate_body(seed, sentences=5):
    return textwrap.wrap(generate_text(seed, sentences), 70)


def assert_split(headers, bodies, footers, **options):
    pages = [[*header, *lines, *footer] for header, lines, footer in zip(headers, bodies, footers, strict=True)]
    assert RefinedDocument(pages, **options).content == (bodies, headers, footers)


def test_short_pages_with_multiline_furniture_are_split():
    numbers = range(1, 5)
    bodies = [["the tide was out", "gulls stood about"], ["nets dried on poles"], ["rain came at four"], ["we left"]]
    assert_split([[f"header {n}", f"subheader {n}"] for n in numbers], bodies, [[f"footer {n}"] for n in numbers])


@pytest.mark.parametrize(
    "page_numbers",
    [
        ROMAN,
        *([form.format(n) for n in range(8, 14)] for form in ("{}", "- {} -", "Page {} of 40", "A-{}", "{} | Page")),
        [f"第 {n} 页 共 6 页 港口信托" for n in range(1, 7)],
        list("١٢٣٤٥٦"),
        list("१२३४५६"),
        [f"Preface {n}" for n in ROMAN],
    ],
    ids=lambda page_numbers: page_numbers[0],
)
def test_page_number_formats_are_detected(page_numbers):
    assert_split([[]] * 6, [generate_body(n) for n in range(6)], [[page_number] for page_number in page_numbers])


def test_odd_and_even_headers_are_detected():
    headers = [[f"{n} Ann Bell"] if n % 2 else [f"A Short History of Tides {n}"] for n in range(11, 17)]
    assert_split(headers, [generate_body(n) for n in range(6)], [[]] * 6)


def test_two_page_header_is_removed_and_its_heading_is_kept():
    titles = ["Anchors", "Weather Lore", "Knots"]
    headers = [[] if n % 3 == 0 else [titles[n // 3].upper()] for n in range(9)]
    bodies = [([] if n % 3 else [f"Chapter {n // 3 + 1}: {titles[n // 3]}"]) + generate_body(n) for n in range(9)]
    assert_split(headers, bodies, [[str(n + 1)] for n in range(9)])


def test_heading_equal_to_header_is_kept():
    headers = [[]] * 4 + [["Preface"]] * 3
    bodies = [["Preface"] * (n == 3) + generate_body(n) for n in range(7)]
    assert_split(headers, bodies, [[str(n + 1)] for n in range(7)])


@pytest.mark.parametrize("heading", ["Article {}", "Статья {}", "第{}条", "§ {}", "Table {}", "Session {}"])
def test_numbered_heading_on_each_page_is_kept(heading):
    assert_split(
        [[]] * 5, [[heading.format(n + 7), *generate_body(n)] for n in range(5)], [[str(n + 1)] for n in range(5)]
    )


@pytest.mark.parametrize("last", ["{} Ibid.", "{} See Harbour Act, section {}.", "{1} {1} {0}"])
def test_footnotes_and_numeric_rows_are_kept(last):
    bodies = [[*generate_body(n), last.format(n + 1, 37 * n % 11)] for n in range(5)]
    assert_split([[f"{HEADER} {n + 1}"] for n in range(5)], bodies, [[]] * 5)


def test_body_line_equal_to_header_is_kept():
    assert_split([[HEADER]] * 4, [[*generate_body(n), HEADER, *generate_body(n + 9)] for n in range(4)], [[]] * 4)


def test_identical_forms_lose_only_page_numbers():
    fields = ["Basic pay", "Overtime", "Holiday pay", "Pension", "Income tax", "Insurance", "Net pay"]
    bodies = [["Payslip", *(f"{field} {n * 31 + len(field)}.50" for field in fields), "Thank you"] for n in range(5)]
    assert_split([[]] * 5, bodies, [[f"Page {n + 1}"] for n in range(5)])


def test_misspelled_header_is_detected_unless_ratio_speed_is_3():
    headers = [[HEADER]] * 3 + [["Harbonr Trust Annua1 Revlew"]] + [[HEADER]] * 3
    pages = [header + generate_body(n) for n, header in enumerate(headers)]
    assert RefinedDocument(pages).headers == RefinedDocument(pages, ratio_speed=2).headers == headers
    assert RefinedDocument(pages, ratio_speed=3).headers[3] == []


def test_win_limits_neighbor_pages():
    pages = [[HEADER, *generate_body(0)], [], [HEADER, *generate_body(1)]]
    assert RefinedDocument(pages, win=2).headers == [[HEADER], [], [HEADER]]
    assert RefinedDocument(pages, win=1).body == pages


def test_blank_lines_outside_furniture_are_furniture():
    assert_split(
        [[" ", HEADER]] * 3, [["", *generate_body(n), ""] for n in range(3)], [[str(n), ""] for n in range(1, 4)]
    )


@pytest.mark.parametrize("pages", [[], [[]], [[HEADER, *generate_body(0), "1"]], [[], [""], []]])
def test_input_without_neighbor_pages_is_unchanged(pages):
    assert RefinedDocument(pages).content == (pages, [[]] * len(pages), [[]] * len(pages))


def test_len_and_getitem_use_body():
    document = RefinedDocument(content=[[HEADER, *generate_body(n)] for n in range(3)])
    assert (len(document), document[-1], document[:1]) == (3, generate_body(2), [generate_body(0)])
    assert list(document) == document.body


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        (("text",), TypeError),
        ((["text"],), TypeError),
        (([[None]],), TypeError),
        (([], 0), ValueError),
        (([], 4), ValueError),
        (([], 1, -1), ValueError),
    ],
)
def test_invalid_arguments_raise(arguments, error):
    with pytest.raises(error):
        RefinedDocument(*arguments)


LINES = st.sampled_from([HEADER, HEADER + "s", "", " ", "1", "2", "3", "iv", "Page 2", "Article 1", "²", "9" * 5000])


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.lists(st.lists(LINES | st.text(max_size=6), max_size=6), max_size=8))
def test_parts_concatenate_to_input_and_higher_speed_never_removes_more(pages):
    original = copy.deepcopy(pages)
    contents = [RefinedDocument(pages, speed).content for speed in (1, 2, 3)]
    for bodies, headers, footers in contents:
        assert [h + b + f for h, b, f in zip(headers, bodies, footers, strict=True)] == pages == original
    for slow, quick, quickest in zip(*(content.body for content in contents), strict=True):
        assert len(slow) <= len(quick) <= len(quickest)


@pytest.mark.parametrize("seed", range(40))
def test_generated_furniture_is_detected_and_prose_is_unchanged(seed):
    rng = random.Random(seed)
    count, first = rng.randint(2, 30), rng.randint(1, 400)
    # Sentences, since a wrapped paragraph's last word may truly repeat.
    bodies = [[generate_text(rng.random(), 1) for _ in range(rng.randint(1, 15))] for _ in range(count)]
    header = rng.sample([HEADER, "Internal use only", "Edition of 3 May 2024"], rng.randint(0, 3))
    footer = rng.choice([["{}"], ["Printed at Westquay", "Page {}"], ["Westquay Press | {}"], []])
    assert_split([header] * count, bodies, [[line.format(first + n) for line in footer] for n in range(count)])
    assert_split([[]] * count, bodies, [[]] * count)


def test_result_is_independent_of_batch_boundaries():
    count = 610
    assert_split(
        [[HEADER]] * count, [[generate_text(n, 1)] for n in range(count)], [[str(n + 1)] for n in range(count)]
    )


def test_header_on_alternate_pages_is_detected():
    assert_split([[HEADER] * (n % 2) for n in range(10)], [generate_body(n) for n in range(10)], [[]] * 10)


def test_header_after_pleading_line_numbers_is_detected():
    line_numbers = [str(n) for n in range(1, 29)]
    bodies = [["The vessel sailed."], ["No pilot was aboard."], ["She ran aground."]]
    refined = RefinedDocument([[*line_numbers, "COMPLAINT", *generate_body] for generate_body in bodies])
    assert (refined.headers, refined.body) == ([[*line_numbers, "COMPLAINT"]] * 3, bodies)
