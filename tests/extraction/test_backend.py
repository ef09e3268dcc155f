"""Behaviour that both backends share: bookmarks, damaged pages, nested forms and programming errors."""

import zlib
from contextlib import closing

import pytest
from raw_pdfs import (
    HELVETICA,
    build_encrypted_pdf,
    build_form_xobject,
    build_outline_pdf,
    build_pdf,
    build_stream,
    build_text_object,
    serialize_objects,
)

from refinedoc_loaders import parse
from refinedoc_loaders.errors import LimitError
from refinedoc_loaders.extraction.pdfium.document import PdfiumBackend
from refinedoc_loaders.limits import Limits
from refinedoc_loaders.sources.reader import read_source

TEXT_CONTENT = build_text_object("(some words) Tj")


@pytest.mark.parametrize(
    ("target", "page", "expected"),
    [
        ("/Dest [3 0 R /XYZ 72 700 null]", "", (1, 92)),
        ("/Dest [3 0 R /XYZ null null null]", "", (1, None)),
        ("/Dest [3 0 R /Fit]", "", (1, None)),
        ("/Dest [3 0 R /FitH 700]", "/CropBox [0 0 612 750]", (1, 50)),
        ("/Dest [3 0 R /XYZ 72 700 null]", "/Rotate 90", (1, 72)),
        ("/A << /S /GoTo /D [3 0 R /FitR 0 100 200 600] >>", "", (1, 192)),
        ("/A << /S /GoToR /F (other.pdf) /D [0 /Fit] >>", "", (None, None)),
        ("/Dest [7 /Fit]", "", (None, None)),
    ],
)
def test_bookmark_resolves_to_page_and_top(open_pdf, target, page, expected):
    with open_pdf(build_outline_pdf(f"<< /Title (One\\000\\r two) {target} >>", page=page)) as pdf:
        assert pdf.read_bookmarks() == [("One two", 1, *expected)]


def test_deep_bookmarks_and_cycles_are_read_once(open_pdf):
    bookmarks = [f"<< /Title (x) /First {8 + index % 30} 0 R /Next 7 0 R >>" for index in range(31)]
    with open_pdf(build_outline_pdf(*bookmarks)) as pdf:
        assert [bookmark.level for bookmark in pdf.read_bookmarks()] == list(range(1, 32))


def build_page_tree(first_kids, first_count=4):
    """Return a file with two /Pages nodes. Page n is object 10 + n, and pages 3 and 5 to 8 have bookmarks."""
    page_count = first_count + 4
    second_kids = " ".join(f"{number} 0 R" for number in range(15, 19))
    bookmarks = [
        f"<< /Title (Page {number}) /Dest [{10 + number} 0 R /Fit] /Next {next_object} 0 R >>"
        for number, next_object in zip([8, 7, 6, 5, 3], [7, 8, 9, 10, 99], strict=True)
    ]
    pages = [f"<< /Type /Page /Parent {3 if index < 4 else 4} 0 R /Contents {19 + index} 0 R >>" for index in range(8)]
    return serialize_objects(
        [
            "<< /Type /Catalog /Pages 2 0 R /Outlines << /First 6 0 R >> /PageLabels << /Nums [0 << /S /r >>] >> >>",
            f"<< /Type /Pages /Kids [3 0 R 4 0 R] /Count {page_count} /MediaBox [0 0 612 792] "
            "/Resources << /Font << /F 5 0 R >> >> >>",
            f"<< /Type /Pages /Parent 2 0 R /Kids [{first_kids}] /Count {first_count} >>",
            f"<< /Type /Pages /Parent 2 0 R /Kids [{second_kids}] /Count 4 >>",
            HELVETICA,
            *bookmarks,
            *pages,
            *(build_stream(build_text_object(f"(Page {number}) Tj")) for number in range(1, 9)),
        ]
    )


@pytest.mark.parametrize(
    ("first_kids", "damaged_pages"),
    [
        ("11 0 R 12 0 R 13 0 R 14 0 R", []),
        ("11 0 R 99 0 R 13 0 R 14 0 R", [2]),
        ("11 0 R null 13 0 R 14 0 R", [2]),
        ("99 0 R 12 0 R 13 0 R 7", [1, 4]),
        ("99 0 R 13 0 R 14 0 R", [1, 2]),
    ],
    ids=["intact", "missing object", "null", "two pages", "missing subtree"],
)
def test_damaged_page_does_not_shift_other_pages(open_pdf, first_kids, damaged_pages):
    with open_pdf(build_page_tree(first_kids)) as pdf:
        assert [bookmark.page for bookmark in pdf.read_bookmarks()] == [8, 7, 6, 5, 3]
        pages = list(pdf.extract_pages(range(1, pdf.page_count + 1)))
    assert [page.number for page in pages if page.unreadable] == damaged_pages
    expected = [[] if number in damaged_pages else [f"Page {number}"] for number in range(1, 9)]
    assert [[line.text for line in page.lines] for page in pages] == expected
    assert pages[-1].label == "viii"


def build_nested_forms(depth, innermost=None):
    forms = [
        build_form_xobject("/X Do", f"/Resources << /XObject << /X {7 + index} 0 R >> >>") for index in range(depth - 1)
    ]
    resources = f"/Resources << /Font << /F 5 0 R >> /XObject << /I {6 + depth} 0 R >> >>"
    forms.append(build_form_xobject(innermost or build_text_object("0 -50 Td (Innermost text) Tj"), resources))
    image = build_stream("x", "/Subtype /Image /Width 1 /Height 1 /BitsPerComponent 8 /ColorSpace /DeviceGray")
    return build_pdf(f"{TEXT_CONTENT} /X Do", *forms, image, resources="/XObject << /X 6 0 R >>")


@pytest.mark.parametrize("depth", [40, 41, 45, 100])
def test_text_in_deeply_nested_forms_is_read(engine, depth):
    assert parse(build_nested_forms(depth), engine=engine).text.split() == ["some", "words", "Innermost", "text"]


def test_forms_nested_beyond_the_limit_raise_limit_error(engine):
    with pytest.raises(LimitError, match=r"form_depth=101 exceeds Limits\.form_depth=100"):
        parse(build_nested_forms(101), engine=engine)


def test_forms_nested_beyond_the_recursion_limit_make_the_page_unreadable(engine):
    document = parse(build_nested_forms(600), engine=engine, ocr="skip", limits=Limits(form_depth=1000))
    assert document.unreadable_pages == (1,)


def test_scan_that_pdfium_cannot_render_is_unreadable(engine):
    data = build_nested_forms(45, innermost="612 0 0 792 0 0 cm /I Do")
    assert parse(data, engine=engine, ocr="skip").unreadable_pages == (1,)


@pytest.mark.parametrize("error_type", [TypeError, AttributeError, KeyError, ValueError])
def test_programming_error_in_a_backend_propagates(engine, monkeypatch, error_type):
    def raise_error(*_):
        raise error_type("injected")

    module = "pdfium.fonts" if engine == "pdfium" else "pypdf.graphics_state"
    monkeypatch.setattr(f"refinedoc_loaders.extraction.{module}.make_text_state", raise_error)
    with pytest.raises(error_type, match="injected"):
        parse(build_pdf(TEXT_CONTENT), engine=engine, ocr="skip", workers=1)


def build_nested_tree_pdf(contents, content_stream):
    """Return three pages in two subtrees. The last has the entry `contents`, and `content_stream` is object 8."""
    text_page = f"<< /Type /Page /Parent 3 0 R /Contents 7 0 R /Resources << /Font << /F {HELVETICA} >> >> >>"
    return serialize_objects(
        [
            "<< /Type /Catalog /Pages 2 0 R >>",
            "<< /Type /Pages /Kids [3 0 R 6 0 R] /Count 3 /MediaBox [0 0 612 792] >>",
            "<< /Type /Pages /Parent 2 0 R /Kids [4 0 R 5 0 R] /Count 2 >>",
            text_page,
            text_page,
            f"<< /Type /Page /Parent 2 0 R {contents} >>",
            build_stream(TEXT_CONTENT),
            content_stream,
            "[8 0 R]",
        ]
    )


FLATE_FILTER = "/Filter /FlateDecode"
CORRUPT_STREAM = build_stream("x\x9c\xff\xff\xff\xff", FLATE_FILTER)
BLANK_DEFLATE_DATA = zlib.compress(b"q Q").decode("latin-1")


@pytest.mark.parametrize(
    ("contents", "content_stream", "is_unreadable"),
    [
        pytest.param("/Contents 99 0 R", "null", True, id="missing"),
        pytest.param("/Contents [99 0 R]", "null", True, id="missing in an array"),
        pytest.param("/Contents 8 0 R", CORRUPT_STREAM, True, id="corrupt"),
        pytest.param("/Contents 9 0 R", CORRUPT_STREAM, True, id="corrupt in an indirect array"),
        pytest.param("", "null", False, id="no entry"),
        pytest.param("/Contents []", "null", False, id="empty array"),
        pytest.param("/Contents 8 0 R", build_stream("", FLATE_FILTER), False, id="empty stream"),
        pytest.param(
            "/Contents 8 0 R", build_stream(BLANK_DEFLATE_DATA, FLATE_FILTER), False, id="no painting operator"
        ),
        pytest.param(
            "/Contents 8 0 R", build_stream(BLANK_DEFLATE_DATA[:-1] + "?", FLATE_FILTER), False, id="bad checksum"
        ),
    ],
)
def test_page_with_damaged_content_is_unreadable_and_a_blank_page_is_not(
    read_pages, contents, content_stream, is_unreadable
):
    pages = read_pages(build_nested_tree_pdf(contents, content_stream))
    assert [page.unreadable for page in pages] == [False, False, is_unreadable]


@pytest.mark.parametrize(
    ("content_stream", "is_unreadable"),
    [(CORRUPT_STREAM, True), (build_stream(BLANK_DEFLATE_DATA, FLATE_FILTER), False)],
    ids=["corrupt", "blank"],
)
def test_damaged_content_is_detected_in_an_encrypted_file(read_pages, content_stream, is_unreadable):
    data = build_encrypted_pdf("", "RC4-128", build_nested_tree_pdf("/Contents 8 0 R", content_stream))
    assert read_pages(data)[2].unreadable == is_unreadable


def test_blank_page_does_not_open_the_file_with_pypdf():
    data = build_nested_tree_pdf("/Contents 8 0 R", build_stream(BLANK_DEFLATE_DATA, FLATE_FILTER))
    with closing(PdfiumBackend(read_source(data), None, Limits())) as backend, backend.open_page(3):
        assert "_pypdf_backend" not in vars(backend)
