"""Word repairs and line geometry, on both engines."""

import pytest
from raw_pdfs import build_pdf, build_text_object


@pytest.mark.parametrize(
    ("operations", "expected"),
    [
        ("(10) Tj /F 7 Tf 4 Ts (2) Tj /F 10 Tf 0 Ts ( metres) Tj", "10² metres"),
        ("(10) Tj /F 7 Tf 4 Ts (-12) Tj /F 10 Tf 0 Ts (, or less) Tj", "10⁻¹², or less"),
        ("(as held.) Tj /F 6 Tf 4 Ts (14,15) Tj", "as held.¹⁴,¹⁵"),
        ("/F 6 Tf 4 Ts (3) Tj /F 10 Tf 0 Ts ( See above) Tj", "³ See above"),
        ("(H) Tj /F 7 Tf -2 Ts (2) Tj /F 10 Tf 0 Ts (O) Tj", "H₂O"),
        ("(the 2) Tj /F 7 Tf 4 Ts (nd) Tj /F 10 Tf 0 Ts ( day) Tj", "the 2nd day"),
        ("(Total ) Tj /F 7 Tf (102) Tj", "Total 102"),
        ("(C H A P T E R  O N E) Tj", "CHAPTER ONE"),
        ("(P A R T  1 2) Tj", "PART 12"),
        ("(A B C D E) Tj", "A B C D E"),
        ("(Y N Y Y N) Tj", "Y N Y Y N"),
        ("(x = a + b y) Tj", "x = a + b y"),
        ("[(M) -110 (\\250) 443 (uller and caf) -110 (\\264) 443 (e)] TJ", "Müller and café"),
        ("(a `quoted' word) Tj", "a `quoted' word"),
        ("(twice over) Tj 0.3 0 Td (twice over) Tj", "twice over"),
        ("(a shadow) Tj 1.5 -1.5 Td (a shadow) Tj", "a shadow"),
        ("60 0 Td (second) Tj -60 0 Td (first) Tj", "first second"),
    ],
)
def test_words_are_repaired(read_line_texts, operations, expected):
    assert read_line_texts(build_pdf(build_text_object(operations))) == [expected]


def test_crop_box_clips_text_and_moves_the_origin(read_pages):
    (page,) = read_pages(build_pdf(build_text_object("(shown) Tj 0 80 Td (slug) Tj"), page="/CropBox [50 100 550 750]"))
    assert (page.width, page.height) == (500, 650)
    assert [(line.text, line.x0, line.top) for line in page.lines] == [("shown", 22, 42)]


def test_word_space_set_as_character_spacing_is_restored(read_line_texts):
    page = build_pdf(
        build_text_object("(Fo) Tj 3 Tc (rm) Tj 0 Tc [300 (any years)] TJ"), "<< /Producer (GPL Ghostscript) >>"
    )
    assert read_line_texts(page.replace(b"/Root 1 0 R", b"/Root 1 0 R /Info 6 0 R")) == ["For many years"]
