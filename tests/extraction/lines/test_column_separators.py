"""Rulings and the cells that they separate, on both engines."""

import pytest
from raw_pdfs import build_form_xobject, build_pdf, build_text_object


def test_rulings_are_read_from_forms_and_compound_paths(read_pages):
    table = build_text_object("(a) Tj 100 0 Td (b) Tj -100 -20 Td (c) Tj 100 0 Td (d) Tj")
    grid = build_form_xobject("0 0 m 200 0 l 0 20 m 200 20 l 90 0 m 90 40 l S", "/Matrix [1 0 0 1 70 670]")
    (page,) = read_pages(build_pdf(f"{table} /X Do", grid, resources="/XObject << /X 6 0 R >>"))
    expected = [(70, 122, 270, 122), (70, 102, 270, 102), (160, 82, 160, 122)]
    assert list(page.rulings) == [pytest.approx(ruling, abs=1) for ruling in expected]


def test_vertical_ruling_splits_adjacent_cells(read_lines):
    row = "(aa) Tj 16 0 Td (bb cc) Tj 100 0 Td (dd) Tj -116 -20 Td "
    for ruling, expected in ("", ["aa bb cc", "dd"]), ("85 670 0.5 50 re f", ["aa", "bb cc", "dd"]):
        page_lines = read_lines(build_pdf(f"{build_text_object(row * 2)} {ruling}"))
        assert [[cell.text for cell in line.cells] for line in page_lines] == [expected] * 2
