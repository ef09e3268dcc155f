"""Which pages with images or outlines are unreadable, on both engines."""

import pytest
from pdfs import PdfBuilder, generate_text
from PIL import Image, ImageOps
from raw_pdfs import build_pdf
from scanned_pdfs import PHOTO, SCAN, build_scanned_pdf, draw_image, render_image

from refinedoc_loaders.extraction.pdfium.document import PdfiumBackend

COVER = render_image(
    PdfBuilder()
    .draw_text(150, 300, "Annual Report", size=36)
    .draw_text(150, 340, "of the river trust and of the harbour office", size=14)
    .draw_text(150, 700, "Published by the trustees at the north quay in May")
)
SHORT_SCAN = render_image(PdfBuilder().paragraph(generate_text(2, 2)))
HEADED_SCAN = render_image(PdfBuilder().heading("Amendment to the Agreement", 26).paragraph(generate_text(2, 7)))
INTRODUCTION = "The statement below was signed by the auditor in May."
FIGURE_BOX = (72, 300, 450, 300)


def render_table():
    builder = PdfBuilder(size=(450, 300))
    for row in range(12):
        for x, cell in (10, generate_text(row, 1)[:18]), (250, f"1,{row:03}"), (360, f"2,{7 * row:03}"):
            builder.draw_text(x, 20 + 23 * row, cell, size=11)
        builder.canvas.line(5, 272 - 23 * row, 445, 272 - 23 * row)
    return render_image(builder, 2)


def render_chart():
    builder = PdfBuilder(size=(450, 300))
    for index in range(8):
        builder.draw_text(5, 30 + 32 * index, f"{800 - 100 * index},000").draw_text(70 + 45 * index, 290, f"201{index}")
        builder.canvas.rect(70 + 45 * index, 25, 20, 30 + 25 * index, fill=1)
    return render_image(builder, 2)


def list_unreadable(pages):
    return [page.number for page in pages if page.unreadable]


@pytest.mark.parametrize(
    ("images", "footer", "expected"),
    [
        pytest.param([None, SCAN, None], None, [2], id="between text pages"),
        pytest.param([SCAN.rotate(1.5, fillcolor=255), None, SCAN.rotate(90)], "Exhibit {}", [1, 3], id="rotated"),
        pytest.param([SHORT_SCAN, None, SHORT_SCAN], None, [1, 3], id="short first and last page"),
        pytest.param([None, HEADED_SCAN], None, [2], id="short last page with a heading"),
        pytest.param([None, ImageOps.colorize(SHORT_SCAN, "#333", "#e6dcc0")], None, [2], id="yellowed paper"),
        pytest.param([COVER, None, PHOTO, Image.new("L", (99, 99), 250), None], None, [], id="cover, photo, blank"),
        pytest.param([None, ImageOps.colorize(SHORT_SCAN, "white", "navy")], None, [], id="colored back cover"),
        pytest.param([COVER, PHOTO], None, [1], id="no text page"),
    ],
)
def test_full_page_images_with_text_are_unreadable(read_pages, images, footer, expected):
    assert list_unreadable(read_pages(build_scanned_pdf(*images, footer=footer))) == expected


@pytest.mark.parametrize(("stamp", "size"), [("COPY", 40), ("12 March 2024", 10), (generate_text(3, 2), 7)])
@pytest.mark.parametrize("image", [SCAN, HEADED_SCAN], ids=["long", "short"])
def test_stamp_does_not_hide_a_scan(read_pages, image, stamp, size):
    builder = draw_image(PdfBuilder().paragraph(generate_text(1)).new_page(), image)
    _, page = read_pages(builder.draw_text(50, 500, stamp, size=size).to_bytes())
    assert page.unreadable and [line.text for line in page.lines] == [stamp]


@pytest.mark.parametrize(
    ("image", "paragraph", "expected"),
    [
        pytest.param(render_table(), f"{INTRODUCTION} {INTRODUCTION}", [1], id="table"),
        pytest.param(render_table(), "Table 2: Cash flow", [1], id="table with a caption"),
        pytest.param(render_table(), "Figure 2: The report window", [], id="screenshot with a caption"),
        pytest.param(render_table(), generate_text(1, 12), [], id="screenshot on a text page"),
        pytest.param(ImageOps.colorize(render_table(), "black", "gold"), INTRODUCTION, [], id="colored figure"),
        pytest.param(render_chart(), INTRODUCTION, [], id="chart"),
        pytest.param(PHOTO, INTRODUCTION, [], id="photo"),
    ],
)
def test_image_below_text_is_unreadable_only_if_it_is_a_document(read_pages, image, paragraph, expected):
    assert (
        list_unreadable(read_pages(draw_image(PdfBuilder().paragraph(paragraph), image, FIGURE_BOX).to_bytes()))
        == expected
    )


def render_dense_text(paper_level):
    """Return a bilevel image of closely spaced lines at 576 dpi. Gray paper is dithered."""
    builder = PdfBuilder(size=(450, 300))
    for row in range(24):
        builder.draw_text(2, 12 + 12 * row, generate_text(row, 3), size=10)
    return render_image(builder, 8).point(lambda level: level * paper_level // 255).convert("1")


@pytest.mark.parametrize("paper_level", [255, 190])
def test_dense_bilevel_scan_below_text_is_unreadable(read_pages, paper_level):
    builder = draw_image(PdfBuilder().paragraph(INTRODUCTION), render_dense_text(paper_level), FIGURE_BOX)
    assert list_unreadable(read_pages(builder.to_bytes())) == [1]


def test_photo_below_text_is_rejected_from_one_thumbnail(read_pages, monkeypatch):
    render, image_sizes = PdfiumBackend.render, []

    def record_image_size(*args):
        image = render(*args)
        image_sizes.append(image.size)
        return image

    monkeypatch.setattr(PdfiumBackend, "render", record_image_size)
    read_pages(draw_image(PdfBuilder().paragraph(INTRODUCTION), PHOTO, FIGURE_BOX).to_bytes())
    [(width, height)] = image_sizes
    assert width < FIGURE_BOX[2] and height < FIGURE_BOX[3]


@pytest.mark.parametrize("render_mode", [0, 3])
def test_scan_with_a_text_layer_is_readable(read_pages, render_mode):
    builder = PdfBuilder()
    builder.canvas.addLiteral(f"{render_mode} Tr")
    builder.paragraph(generate_text(2, 2))
    assert not list_unreadable(read_pages(draw_image(builder, SHORT_SCAN).to_bytes()))


@pytest.mark.parametrize(("first_page_render_mode", "expected"), [(0, [2]), (3, [])], ids=["stamp", "OCR layer"])
def test_invisible_margin_text_is_an_ocr_layer_only_in_a_file_with_ocr_layers(
    read_pages, first_page_render_mode, expected
):
    builder = PdfBuilder()
    builder.canvas.addLiteral(f"{first_page_render_mode} Tr")
    draw_image(builder.paragraph(generate_text(1)).new_page(), SHORT_SCAN).canvas.addLiteral("3 Tr")
    assert list_unreadable(read_pages(builder.draw_text(72, 20, "ABC-000123").to_bytes())) == expected


def test_header_banner_does_not_hide_a_scanned_table(read_pages):
    builder = draw_image(PdfBuilder().paragraph(INTRODUCTION), render_table(), FIGURE_BOX)
    draw_image(builder, Image.new("RGB", (600, 50), "red"), (0, builder.height - 50, builder.width, 50))
    assert list_unreadable(read_pages(builder.to_bytes())) == [1]


def test_small_text_on_a_large_scan_is_detected(read_pages):
    builder = PdfBuilder(size=(1684, 2384)).paragraph(generate_text(1, 12), size=6)
    assert list_unreadable(read_pages(build_scanned_pdf(None, render_image(builder), size=(1684, 2384)))) == [2]


def test_outlined_text_is_unreadable_and_a_vector_chart_is_not(read_pages):
    letters = " ".join(f"{72 + 4 * column} {700 - 14 * row} 1.5 6 re" for row in range(20) for column in range(100))
    bars = " ".join(f"{72 + 15 * index} 300 10 {20 + 7 * index} re" for index in range(30))
    assert read_pages(build_pdf(f"{letters} f"))[0].unreadable
    assert not read_pages(build_pdf(f"{bars} f"))[0].unreadable


@pytest.mark.parametrize(("size", "expected"), [((960, 540), []), ((842, 595), [1])], ids=["slide", "landscape A4"])
def test_screenshot_on_a_slide_is_a_figure(read_pages, size, expected):
    builder = draw_image(PdfBuilder(size=size).heading("Cash flow"), render_table(), (72, 72, 450, 300))
    assert list_unreadable(read_pages(builder.to_bytes())) == expected
