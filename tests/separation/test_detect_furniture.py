"""Tests of `detect_furniture` on constructed lines."""

import random

import pytest
from pdfs import HEIGHT, WIDTH, generate_text

from refinedoc_loaders.model.lines import Cell, Line, StyleRun
from refinedoc_loaders.model.page import ExtractedPage
from refinedoc_loaders.model.style import Style
from refinedoc_loaders.options import Options
from refinedoc_loaders.separation import detect_furniture

HEADER = "Harbour Trust Annual Review"
BODY = Style("Serif", 10)


def make_line(text, top, style=BODY, **fields):
    return Line(text, 72, top, 72 + 5 * len(text), top + (style.size or 10), style, **fields)


def make_page(number, *extra, style=BODY, lines=12):
    body = [make_line(generate_text(100 * number + row, 1), 100 + 12 * row, style) for row in range(lines)]
    return ExtractedPage(number, WIDTH, HEIGHT, [*body, *extra])


def get_removed_texts(pages):
    return [[item.text for item in result.furniture] for result in detect_furniture(pages, Options())]


def test_artifacts_are_removed_unless_body_is_tagged():
    assert get_removed_texts([make_page(1, make_line("For the harbour master", 400, tag="Artifact"))]) == [
        ["For the harbour master"]
    ]
    marked = [x._replace(tag="Artifact") for x in make_page(1).lines]
    assert get_removed_texts([ExtractedPage(1, WIDTH, HEIGHT, marked)]) == [[]]


@pytest.mark.parametrize(("tag", "expected"), [("", [HEADER]), ("H1", [])])
def test_tagged_heading_is_kept(tag, expected):
    assert get_removed_texts([make_page(1, make_line(HEADER, 30, Style("Serif", 8), tag=tag))]) == [expected]


def test_ocr_headers_match_despite_spelling_size_position_and_skew():
    headers = [HEADER, "Harbonr Trust Annual Revlew", HEADER, HEADER, "Harbour Trnst Annua1 Review", HEADER]
    pages = [
        make_page(n, make_line(header, 40 + 3 * (n % 3), Style(size=8 + n % 3, recognised=True), angle=(n - 3) % 360))
        for n, header in enumerate(headers, 1)
    ]
    assert get_removed_texts(pages) == [[header] for header in headers]


def test_missing_styles_or_boxes_are_supported():
    boxed = [make_page(n, make_line(HEADER, 40, Style()), style=Style()) for n in (1, 2, 3)]
    styled = [ExtractedPage(n, 0, 0, [Line(HEADER, style=BODY), Line(generate_text(n), style=BODY)]) for n in (1, 2, 3)]
    assert get_removed_texts(boxed) == get_removed_texts(styled) == [[HEADER]] * 3


def test_page_numbers_match_across_missing_pages_and_pdf_label_takes_precedence():
    pages = [make_page(n, make_line(str(n + 10), 750)) for n in (4, 5, 9)]
    pages[0] = pages[0]._replace(label="iv")
    assert [result.label for result in detect_furniture(pages, Options())] == ["iv", "15", "19"]


def test_line_is_rebuilt_without_its_number():
    small, bold, text = Style("Serif", 7), Style("Serif", 10, bold=True), "and the boats stayed in the harbour"

    def make_numbered_line(n):
        runs = (StyleRun(0, small), StyleRun(3, bold), StyleRun(7, BODY))
        cells = (Cell(str(n), 40, 50), Cell(text, 72, 300))
        return Line(f"{n} {text}", 40, 12 * n, 300, 12 * n + 10, BODY, cells, runs)

    (result,) = detect_furniture(
        [ExtractedPage(1, WIDTH, HEIGHT, list(map(make_numbered_line, range(10, 30))))], Options()
    )
    assert result.lines[0] == Line(text, 72, 120, 300, 130, BODY, (), (StyleRun(0, bold), StyleRun(4, BODY)))


@pytest.mark.parametrize("seed", range(30))
def test_every_line_is_kept_or_listed_and_input_is_unchanged(seed):
    rng = random.Random(seed)

    def generate_line(number):
        text = rng.choice([HEADER, str(number), "iv", "Article 1", "© 2024", "* note", "²", "", "x" * 5000])
        style = Style("Serif", rng.choice([0, 7, 10, 40]), color=rng.choice([0, 0xDDDDDD]))
        return make_line(text, rng.choice([-5, 30, 42, 400, 750]), style, angle=rng.choice([0, 0, 0, 45, 90, 180]))

    pages = [
        make_page(n, *(generate_line(n) for _ in range(rng.randint(0, 5))), lines=rng.choice([0, 12]))
        for n in range(1, rng.randint(2, 12))
    ]
    before = [list(given.lines) for given in pages]
    for given, lines, result in zip(pages, before, detect_furniture(pages, Options()), strict=True):
        assert given.lines == lines
        assert sorted(x.text for x in (*result.lines, *result.furniture)) == sorted(x.text for x in lines)


def test_one_line_object_is_classified_per_position():
    header = make_line(HEADER, 30)
    pages = [
        ExtractedPage(n, 0, 0, [header, *make_page(n).lines[:6], header, *make_page(n).lines[6:]]) for n in (1, 2, 3)
    ]
    assert get_removed_texts(pages) == [[HEADER]] * 3
