"""Open a PDF with the pypdf backend, and compare its lines with those from PDFium."""

from contextlib import closing

import pytest

from refinedoc_loaders.extraction import PdfExtractor
from refinedoc_loaders.extraction.pypdf.document import PypdfBackend
from refinedoc_loaders.limits import Limits
from refinedoc_loaders.options import Options
from refinedoc_loaders.sources.source import Source


def make_source(data):
    return Source("test.pdf", "test", data)


def extract_pages(data, engine="pypdf"):
    with PdfExtractor(make_source(data), Options(engine=engine, ocr="skip")) as pdf:
        return list(pdf.extract_pages(range(1, pdf.page_count + 1)))


def extract_line_texts(data):
    return [line.text for page in extract_pages(data) for line in page.lines]


def open_backend(data, password=None, **limits):
    return closing(PypdfBackend(make_source(data), password, Limits(**limits)))


def extract_page_text(data, **options):
    with open_backend(data, **options) as backend, backend.open_page(1) as text_page:
        return text_page.text


def assert_engines_agree(data):
    for pypdf_page, pdfium_page in zip(extract_pages(data), extract_pages(data, "pdfium"), strict=True):
        assert (pypdf_page.width, pypdf_page.height) == pytest.approx((pdfium_page.width, pdfium_page.height))
        assert pypdf_page.label == pdfium_page.label
        assert [line.text for line in pypdf_page.lines] == [line.text for line in pdfium_page.lines]
        for line, pdfium_line in zip(pypdf_page.lines, pdfium_page.lines, strict=True):
            # PDFium's boxes take in the lean of slanted letters.
            assert list(line.box) == pytest.approx(list(pdfium_line.box), abs=6 if line.style.italic else 1.5)
            assert (line.style, line.angle, len(line.cells)) == (
                pdfium_line.style,
                pdfium_line.angle,
                len(pdfium_line.cells),
            )
