import io
import json

import pytest
from field_guide import build_field_guide
from pdfs import PdfBuilder, generate_text
from PIL import Image, ImageColor

from refinedoc_loaders import ParsedDocument, RefinedocError, highlight, parse
from refinedoc_loaders.export.overlays import OVERLAY_COLORS


def find_vertical_extent(image, predicate):
    """Return the top and bottom, in points, of the pixels at the left text edge that satisfy `predicate`."""
    scale = image.height / 792
    rows = [y / scale for y in range(image.height) if predicate(image.getpixel((round(74 * scale), y)))]
    return (min(rows), max(rows)) if rows else None


def is_yellow(pixel):
    return pixel[0] - pixel[2] > 40


def test_page_image_outlines_furniture_and_headings(guide):
    image = Image.open(io.BytesIO(guide.pages[3]._repr_png_()))
    top, bottom = find_vertical_extent(image, ImageColor.getrgb(OVERLAY_COLORS["removed"]).__eq__)
    assert 28 < top < 40 and 756 < bottom < 762
    top, bottom = find_vertical_extent(image, ImageColor.getrgb(OVERLAY_COLORS["heading"]).__eq__)
    assert 88 < top < 100 and 111 < bottom < 120


def test_encrypted_page_renders_with_the_stored_password():
    assert parse(build_field_guide("sesame"), password="sesame").pages[0].to_image().height == 1200


def test_image_size_is_bounded_for_a_large_page():
    poster = PdfBuilder(size=(14400, 7200)).paragraph(generate_text(1)).to_bytes()
    assert parse(poster).pages[0].to_image().size == (1200, 600)


def test_page_without_its_file_has_no_image(guide):
    page = ParsedDocument.from_json(guide.to_json()).pages[0]
    assert page._repr_png_() is None
    with pytest.raises(RefinedocError, match="no PDF to render"):
        page.to_image()


def test_highlight_draws_a_chunk_on_each_of_its_pages(guide):
    boxes = next(row["boxes"] for row in guide.to_records(boxes=True) if row["section_title"] == "2.2 Reeds")
    for page, cited_page in zip((None, 3), json.loads(boxes), strict=True):
        image = highlight(build_field_guide("sesame"), boxes, page, password="sesame")
        expected = min(box[1] for box in cited_page["boxes"]), max(box[3] for box in cited_page["boxes"])
        assert find_vertical_extent(image, is_yellow) == pytest.approx(expected, abs=3)


@pytest.mark.parametrize(
    ("boxes", "page", "error", "message"),
    [
        ("", None, ValueError, "`boxes` metadata"),
        ("[]", None, ValueError, "no boxes"),
        ('[{"page":1,"width":612,"height":792,"boxes":[[1,2]]}]', None, ValueError, "`boxes` metadata"),
        ('[{"page":1,"width":612,"height":792,"boxes":[]}]', 2, ValueError, r"no boxes on page 2.*\[1\]"),
        ('[{"page":9,"width":612,"height":792,"boxes":[]}]', None, RefinedocError, "page 9, which does not exist"),
    ],
)
def test_highlight_rejects_invalid_boxes(boxes, page, error, message):
    with pytest.raises(error, match=message):
        highlight(build_field_guide(), boxes, page)
