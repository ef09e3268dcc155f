"""The OCR engine of the `[ocr]` extra. Pages are small, because recognition is slow."""

import pytest
from pdfs import PdfBuilder
from scanned_pdfs import build_scanned_pdf, render_image

from refinedoc_loaders.extraction.ocr.scan_detection import OCR_SCALE

rapidocr = pytest.importorskip("refinedoc_loaders.extraction.ocr.rapidocr")

PAGE_SIZE = (200, 160)
EXPECTED_TEXTS = ["Harbour dues", "Each ship pays on landing.", "The master holds the book."]


def build_notice():
    builder = PdfBuilder(size=PAGE_SIZE).draw_text(20, 40, EXPECTED_TEXTS[0], "Helvetica-Bold", 16)
    return builder.draw_text(20, 70, EXPECTED_TEXTS[1]).draw_text(20, 84, EXPECTED_TEXTS[2])


@pytest.mark.parametrize("angle", [0, 90, 180])
def test_text_sizes_and_weights_are_recognized(angle):
    lines = rapidocr.recognize_image(render_image(build_notice(), OCR_SCALE).rotate(angle, expand=True).convert("RGB"))
    assert [line.text for line in lines] == EXPECTED_TEXTS
    assert [line.style.size / OCR_SCALE for line in lines] == pytest.approx([16, 10, 10], rel=0.1)
    assert [(line.style.bold, line.angle) for line in lines] == [(True, angle), (False, angle), (False, angle)]


def test_forced_ocr_replaces_the_text_layer(read_pages):
    builder = build_notice()
    builder.canvas.addLiteral("3 Tr")
    (page,) = read_pages(builder.draw_text(20, 120, "A wrong text layer").to_bytes(), ocr="force")
    assert [line.text for line in page.lines] == EXPECTED_TEXTS
    assert all(line.style.recognised for line in page.lines)


def test_unsupported_script_is_reported(read_pages):
    builder = PdfBuilder(size=PAGE_SIZE).draw_text(20, 40, "No. 75, 2020")
    # The standard fonts have no Cyrillic, so dingbats represent a script that the model lacks.
    for index in range(3):
        builder.draw_text(20, 70 + 16 * index, "✁✆✈✍ ✎✠❀❦ ❧✂✉ ✌☛✇✑", "ZapfDingbats")
    (page,) = read_pages(build_scanned_pdf(render_image(builder, OCR_SCALE), size=PAGE_SIZE), ocr="auto")
    assert page.unreadable and not page.lines


def test_large_scan_keeps_its_resolution():
    """The page is as tall as A0, and mostly blank."""
    builder = PdfBuilder(size=(320, 3370))
    baselines = [100, 3133, 3300]
    for baseline, text in zip(baselines, EXPECTED_TEXTS, strict=True):
        builder.draw_text(20, baseline, text, size=7)
    lines = rapidocr.recognize_image(render_image(builder, OCR_SCALE).convert("RGB"))
    assert [line.text for line in lines] == EXPECTED_TEXTS
    assert [line.bottom / OCR_SCALE for line in lines] == pytest.approx(baselines, abs=3)


def test_line_on_the_boundary_of_detection_bands_is_recognized_once(monkeypatch):
    image = render_image(build_notice(), OCR_SCALE).convert("RGB")
    monkeypatch.setattr(rapidocr, "_BAND_OVERLAP", 100)
    monkeypatch.setattr(rapidocr, "_MAX_DETECTION_PIXEL_COUNT", image.width * (185 + 2 * 100))
    assert [line.text for line in rapidocr.recognize_image(image)] == EXPECTED_TEXTS
