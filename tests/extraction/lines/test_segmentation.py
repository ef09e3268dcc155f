"""Grouping of words into lines, on both engines."""

import pytest
from raw_pdfs import build_composite_font, build_pdf, build_text_object

BODY = "0 -14 Td /F 10 Tf (and the usual text of the page goes on for a good while) Tj " * 3


@pytest.mark.parametrize("operations", ["0 -25 Td (O) Tj 30 25 Td", "0 -25 Td (O) Tj 28.1 25 Td"])
def test_drop_cap_joins_its_word(read_lines, operations):
    first = read_lines(build_pdf(build_text_object(f"/F 36 Tf {operations} /F 10 Tf (nce upon a time) Tj {BODY}")))[0]
    assert (first.text, first.style.size, first.runs, round(first.top)) == ("Once upon a time", 10, (), 84)


@pytest.mark.parametrize("rotate", [0, 90, 180, 270])
@pytest.mark.parametrize("matrix", ["1 0 0 1", "0 1 -1 0", "-1 0 0 -1", "0 -1 1 0", "-1 0 0 1", "1 0 0 -1"])
def test_rotated_and_mirrored_text_is_in_reading_order(read_pages, matrix, rotate):
    operations = f"{matrix} 300 400 Tm (one two) Tj 39 0 Td (three) Tj -39 -14 Td (four five) Tj 0 -14 Td (six) Tj"
    (page,) = read_pages(build_pdf(build_text_object(operations), page=f"/Rotate {rotate}"))
    assert [line.text for line in page.lines] == ["one two three", "four five", "six"]
    tops = [line.box.rotate(line.angle, page.width, page.height).top for line in page.lines]
    assert tops == sorted(tops)


def test_vertical_lines_are_ordered_from_the_right(read_lines):
    operations = "200 0 Td <30423044> Tj -20 0 Td <65E5672C8A9E> Tj -20 0 Td <30463048> Tj"
    page_lines = read_lines(
        build_pdf(build_text_object(operations), font=build_composite_font("/UniJIS-UCS2-V", "Japan1"))
    )
    assert [(line.text, line.angle) for line in page_lines] == [("あい", 270), ("日本語", 270), ("うえ", 270)]


def test_slanted_watermark_is_a_separate_line(read_lines):
    page_lines = read_lines(
        build_pdf(build_text_object("(see above.) Tj /F 60 Tf 0.7 0.7 -0.7 0.7 150 703 Tm (Draft) Tj"))
    )
    assert [(line.text, line.angle) for line in page_lines] == [("see above.", 0), ("Draft", 45)]
