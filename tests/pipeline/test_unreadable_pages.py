import io
from concurrent.futures import ThreadPoolExecutor

import pytest
from field_guide import build_guide_with_damaged_page
from pypdf import PdfWriter
from pypdf.generic import NullObject
from scanned_pdfs import SCAN, build_scanned_pdf

from refinedoc_loaders import UnreadablePagesError, parse
from refinedoc_loaders.cli.error_messages import format_error
from refinedoc_loaders.extraction.ocr import engines


@pytest.fixture
def without_ocr_extra(monkeypatch):
    monkeypatch.setattr(engines, "find_spec", lambda name: None)


def catch_error(pdf, **options):
    with pytest.raises(UnreadablePagesError) as error:
        parse(pdf, name="a.pdf", **options)
    return error.value


def test_scans_without_the_extra_advise_installing_it(without_ocr_extra):
    pdf = build_scanned_pdf(SCAN, None, SCAN, SCAN)
    error = catch_error(pdf)
    assert error.cause == "the text of pages 1,3-4 cannot be read (OCR is required and is not installed)"
    assert error.remedy == 'Run pip install "refinedoc-loaders[ocr]". To load the other pages, pass ocr="skip"'
    assert format_error(error).endswith("pass --ocr skip.")
    assert parse(pdf, ocr="skip").unreadable_pages == (1, 3, 4)


def test_failed_ocr_does_not_advise_installing_it(without_ocr_extra):
    error = catch_error(build_scanned_pdf(SCAN), ocr=lambda image: [])
    assert "page 1 cannot be read (OCR recognized no usable text)" in error.cause
    assert "install" not in str(error)


@pytest.mark.parametrize("engine", ["pdfium", "pypdf"])
def test_damaged_page_does_not_advise_ocr(without_ocr_extra, engine):
    error = catch_error(build_guide_with_damaged_page(), engine=engine)
    assert "page 2 cannot be read (the file is damaged there)" in error.cause
    assert "qpdf" in error.remedy and "install" not in str(error)


def test_each_reason_is_listed_with_its_pages(without_ocr_extra):
    writer = PdfWriter(clone_from=io.BytesIO(build_scanned_pdf(SCAN, None, None)))
    writer.root_object["/Pages"]["/Kids"][1] = NullObject()
    writer.write(buffer := io.BytesIO())
    with ThreadPoolExecutor(1) as executor:  # with judge_heading, the reasons are serialized for the caller
        error = catch_error(buffer.getvalue(), executor=executor, judge_heading=lambda _: None)
    assert "page 1 cannot be read (OCR is required" in error.cause and "page 2 cannot be read (the file" in error.cause
    assert "[ocr]" in error.remedy and "qpdf" in error.remedy
