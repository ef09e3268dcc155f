"""Which pages an OCR engine receives, and how its output is merged."""

import sys

import pytest
from pdfs import HEIGHT, WIDTH, PdfBuilder
from scanned_pdfs import SCAN, build_scanned_pdf, draw_image

from refinedoc_loaders import Line, parse
from refinedoc_loaders.errors import UnreadablePagesError
from refinedoc_loaders.extraction.ocr import engines
from refinedoc_loaders.extraction.ocr.scan_detection import OCR_SCALE
from refinedoc_loaders.extraction.pdfium.bindings import LOCK


def convert_to_pixels(*points):
    return [round(OCR_SCALE * value) for value in points]


def test_scans_raise_without_the_extra(monkeypatch):
    monkeypatch.setattr(engines, "find_spec", lambda name: None)
    with pytest.raises(UnreadablePagesError, match=r"1,3 .*\[ocr\].*skip"):
        parse(build_scanned_pdf(SCAN, None, SCAN), workers=1)


def test_forced_ocr_raises_without_the_extra(monkeypatch):
    monkeypatch.delitem(sys.modules, "refinedoc_loaders.extraction.ocr.rapidocr", raising=False)
    monkeypatch.setitem(sys.modules, "rapidocr", None)
    with pytest.raises(ModuleNotFoundError, match=r"\[ocr\]"):
        parse(build_scanned_pdf(None), ocr="force", workers=1)


def test_ocr_engine_receives_only_unreadable_pages(read_pages):
    image_sizes = []

    def recognize_image(image):
        assert not LOCK._is_owned()
        image_sizes.append(image.size)
        return [Line("2.1", 200, 200, 250, 230), Line("Scope\0", 400, 200, 500, 230), Line("Text", 200, 300, 300, 330)]

    _, page = read_pages(build_scanned_pdf(None, SCAN), ocr=recognize_image)
    assert image_sizes == [(WIDTH * 200 / 72, HEIGHT * 200 / 72)]
    assert not page.unreadable
    assert [(line.text, line.x0, len(line.cells)) for line in page.lines] == [("2.1 Scope", 72, 2), ("Text", 72, 0)]


def test_ocr_engine_may_return_lines_without_boxes():
    document = parse(build_scanned_pdf(SCAN), ocr=lambda image: map(Line, ["Plain", "words."]))
    assert document.text.split() == ["Plain", "words."]


def test_ocr_adds_to_extracted_text_without_duplicates(read_pages):
    def recognize_image(image):
        assert image.crop(convert_to_pixels(70, 585, 200, 605)).convert("L").getextrema() == (255, 255)
        return [
            Line("Scanned", *convert_to_pixels(72, 80, 130, 90)),
            Line("C0PY", *convert_to_pixels(300, 470, 410, 500)),
        ]

    builder = draw_image(PdfBuilder(), SCAN).draw_text(300, 500, "COPY", size=40).draw_text(72, 600, "12 March 2024")
    (page,) = read_pages(builder.to_bytes(), ocr=recognize_image)
    assert [line.text for line in page.lines] == ["Scanned", "COPY", "12 March 2024"]
    assert not page.unreadable


def test_page_stays_unreadable_if_ocr_finds_only_the_stamp(read_pages):
    data = draw_image(PdfBuilder(), SCAN).draw_text(300, 500, "COPY", size=40).to_bytes()
    assert read_pages(data, ocr=lambda image: [Line("COPY", *convert_to_pixels(300, 470, 410, 500))])[0].unreadable


def test_scan_with_one_point_per_pixel_is_not_rendered_at_200_dpi(read_pages):
    image_sizes = []
    read_pages(build_scanned_pdf(SCAN, size=(2550, 3300)), ocr=lambda image: image_sizes.append(image.size) or [])
    assert image_sizes[0][0] < 1.5 * 2550
