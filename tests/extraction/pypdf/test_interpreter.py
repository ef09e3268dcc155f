"""Content-stream operators in the pypdf backend."""

import zlib

import pytest
from backend_helpers import assert_engines_agree, extract_line_texts, extract_page_text, open_backend
from raw_pdfs import build_form_xobject, build_pdf, build_stream, build_text_object

from refinedoc_loaders import parse
from refinedoc_loaders.errors import LimitError
from refinedoc_loaders.extraction.backend import DamagedPageError

OPERATIONS = {
    "kerning and word gaps": (build_text_object("[(W) 80 (a) -20 (ve) -280 (crest)] TJ"), ["Wave crest"]),
    "a word in several runs": (build_text_object("(Ha) Tj 12.8 0 Td (rbour) Tj 28 0 Td (wall) Tj"), ["Harbour wall"]),
    "letter spacing": (build_text_object("3 Tc (TIDE TABLE) Tj"), ["TIDE TABLE"]),
    "cells": (build_text_object("[(Ebb) -5000 (3.2) -5000 (Open)] TJ"), ["Ebb 3.2 Open"]),
    "scale and word spacing": (build_text_object("70 Tz 2 Tw (one two) Tj ( three) Tj"), ["one two three"]),
    "leading": (
        build_text_object("(a1) Tj 0 -14 TD (b2) Tj T* (c3) Tj (d4) ' 1 0 (e5 f6) \""),
        ["a1", "b2", "c3", "d4", "e5 f6"],
    ),
    "escapes": (
        build_text_object(r"(caf\351 \(a (b (c))\) 5\\6 % <7>) Tj <20 4 1 5> Tj"),
        [r"café (a (b (c))) 5\6 % <7> AP"],
    ),
    "comments": (build_text_object("% (not this) Tj\n(this) % nor (this\nTj"), ["this"]),
    "no white space": ("BT/F 10 Tf 72 700 Td[(tight)-300<736574>]TJ ET", ["tight set"]),
    "drawn from the right": (build_text_object("100 0 Td (second) Tj -100 0 Td (first) Tj"), ["first second"]),
    "overprint": (build_text_object("(Bold) Tj 0.3 0 Td (Bold) Tj"), ["Bold"]),
    "hyphen": (build_text_object("(bar-) Tj 0 -12 Td (rage) Tj"), ["bar-", "rage"]),
    "saved state": (
        f"q 2 0 0 2 0 -700 cm 1 0 0 rg {build_text_object('(big) Tj')} Q "
        f"0.5 g {build_text_object('0 -50 Td (small) Tj')}",
        ["big", "small"],
    ),
    "size in the matrix": ("BT /F 1 Tf 18 0 5 18 72 700 Tm 2 Tr (Slanted) Tj ET", ["Slanted"]),
    "inverted y axis": ("1 0 0 -1 0 792 cm BT /F 10 Tf 1 0 0 -1 72 90 Tm (Upright) Tj ET", ["Upright"]),
    "rotated": ("BT /F 10 Tf 0 1 -1 0 40 300 Tm [(Side) -300 (stamp)] TJ ET", ["Side stamp"]),
    "inline image": (
        f"q BI /W 9 /H 1 /BPC 8 /CS /G ID (\xff EI \xfe\x01(\nEI Q {build_text_object('(after) Tj')}",
        ["after"],
    ),
    "actual text": (build_text_object("(a ) Tj /Span << /ActualText <FEFF0062> >> BDC (x) Tj EMC (c) Tj"), ["a bc"]),
    "extra operands": (f"Q EMC 1 2 unknown {build_text_object('9 9 0 -20 Td (kept) Tj')}", ["kept"]),
}


@pytest.mark.parametrize(("content", "lines"), OPERATIONS.values(), ids=OPERATIONS)
def test_text_operators_give_the_same_lines_as_pdfium(content, lines):
    assert extract_line_texts(build_pdf(content)) == lines
    assert_engines_agree(build_pdf(content))


@pytest.mark.parametrize("page", ["", "/Rotate 90", "/Rotate -90", "/CropBox [50 900 400 100]"])
def test_forms_on_rotated_and_cropped_pages(page):
    inner = build_form_xobject(build_text_object("(inner) Tj"), "/Matrix [1 0 0 1 10 -40]")
    outer = build_form_xobject(
        f"{build_text_object('(outer) Tj')} /B Do", "/Resources << /Font << /F 5 0 R >> /XObject << /B 6 0 R >> >>"
    )
    data = build_pdf("1 0 0 1 0 -100 cm /A#20a Do", inner, outer, resources="/XObject << /A#20a 7 0 R >>", page=page)
    assert extract_line_texts(data) == ["outer", "inner"]
    assert_engines_agree(data)


def test_rulings_and_images_are_transformed_to_page_space():
    content = "2 0 0 2 0 0 cm 5 5 m 50 5 l 50 20 l S 0 0 9 9 re W n 1 2 3 4 re 10 2 3 4 re f 30 0 0 40 5 6 cm /I Do"
    image = build_stream("x", "/Subtype /Image /Width 1 /Height 1")
    with (
        open_backend(build_pdf(content, image, resources="/XObject << /I 6 0 R >>")) as backend,
        backend.open_page(1) as text_page,
    ):
        assert text_page.get_rulings() == [(10, 10, 100, 10), (100, 10, 100, 40), (2, 4, 8, 12), (20, 4, 26, 12)]
        assert text_page.get_graphics() == ([(10, 12, 70, 92)], 2)


@pytest.mark.parametrize(
    "data",
    [
        build_pdf("not deflated", filters="/Filter /FlateDecode"),
        build_pdf(f"{b'not deflated'.hex()}>", filters="/Filter [/ASCIIHexDecode /FlateDecode]"),
        build_pdf("").replace(b"/Contents 4", b"/Contents 9"),
    ],
    ids=["undecodable", "undecodable after another filter", "missing"],
)
def test_damaged_content_stream_raises_damaged_page_error(data):
    with pytest.raises(DamagedPageError):
        extract_page_text(data)


NESTED_FORMS = [build_form_xobject(f"/X{level + 1} Do " * 9) for level in range(9)]


NESTED_FORM_RESOURCES = f"/XObject << {' '.join(f'/X{level} {level + 6} 0 R' for level in range(9))} >>"


@pytest.mark.parametrize(
    ("limit", "amount", "data"),
    [
        ("stream_bytes", 1000, build_pdf(zlib.compress(b" " * 5000).decode("latin-1"), filters="/Filter /FlateDecode")),
        ("stream_bytes", 1000, build_pdf("/X0 Do", *NESTED_FORMS, resources=NESTED_FORM_RESOURCES)),
        ("page_objects", 1000, build_pdf("/X0 Do", *NESTED_FORMS, resources=NESTED_FORM_RESOURCES)),
        ("form_depth", 5, build_pdf("/X0 Do", *NESTED_FORMS, resources=NESTED_FORM_RESOURCES)),
        ("page_characters", 50, build_pdf(build_text_object("(ten chars.) Tj " * 6))),
    ],
    ids=["inflated", "redrawn", "objects", "depth", "characters"],
)
def test_limits_are_checked_while_interpreting(limit, amount, data):
    with pytest.raises(LimitError, match=limit):
        extract_page_text(data, **{limit: amount})


def test_recursive_form_is_drawn_once():
    assert (
        extract_page_text(
            build_pdf(
                "/X Do",
                build_form_xobject(f"{build_text_object('(once) Tj')} /X Do"),
                resources="/XObject << /X 6 0 R >>",
            )
        )
        == "once"
    )


@pytest.mark.parametrize("token", ["(", "<", "[", "\\", "ID ", "%", "/", "1 ", "<<", "( ) ", "9"])
def test_long_malformed_token_keeps_the_preceding_text(token):
    assert extract_page_text(build_pdf(f"{build_text_object('(kept) Tj')} {token * 50_000} Tj")).startswith("kept")


@pytest.mark.parametrize("operator", ["Tr", "Tz", "Tc", "Ts", "g", "k", "cm", "Tm", "Td", "re f"])
def test_number_that_overflows_does_not_raise(operator):
    operands = " ".join(["9" * 400] * 4)
    data = build_pdf(build_text_object(f"(kept) Tj {operands} {operator} (x) Tj"))
    assert parse(data, engine="pypdf", ocr="skip").text.startswith("kept")
