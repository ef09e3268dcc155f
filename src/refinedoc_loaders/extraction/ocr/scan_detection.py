"""Distinguish a page that shows text as an image or as outlines from a photo, a chart, a cover or a blank page."""

from enum import Enum
from typing import TYPE_CHECKING, NamedTuple, Protocol

from refinedoc_loaders.extraction.backend import TextPage
from refinedoc_loaders.extraction.page_reader import convert_to_display
from refinedoc_loaders.model.geometry import Box
from refinedoc_loaders.model.lines import TEXT, Line
from refinedoc_loaders.model.page import ExtractedPage
from refinedoc_loaders.text.patterns import FIGURE_LABEL

if TYPE_CHECKING:
    from PIL.Image import Image

OCR_SCALE = 200 / 72
# In characters. A page with more text in total, or between its margins, is a text page, and its images are figures.
_MAX_PAGE_TEXT_LENGTH, _MAX_BODY_TEXT_LENGTH = 1500, 600
# In characters: a stamp or a typed date.
_MAX_STAMP_LENGTH = 60
# The fraction of the page at each edge where a scan may have a Bates number, a header or a footer.
_MARGIN_RATIO = 0.12
# Fractions of the page area: an image that can hold a paragraph, and one that is the whole page.
_MIN_IMAGE_AREA_RATIO, _FULL_PAGE_AREA_RATIO = 0.08, 0.85
# The path segments of a word or two, and of a long paragraph, when drawn as outlines.
_WORD_SEGMENT_COUNT, _PARAGRAPH_SEGMENT_COUNT = 100, 10_000
# In pixels: the longer side of the rendered page. This resolves body text on any page with the layout of A4 or Letter.
_DETECTION_SIZE = 1100
# The scale of a thumbnail relative to that. It is only a sample, so it may exceed the limits for paper by this factor.
_THUMBNAIL_SCALE_RATIO, _THUMBNAIL_TOLERANCE = 0.5, 1.5
# In pixels: a square of this size averages out a dither pattern.
_DITHER_CELL_SIZE = 4
# In points: a page larger than A3 may have text that is small for its size, so it is also rendered at a fixed scale.
_MAX_REGULAR_PAGE_SIZE = 1200
_LARGE_PAGE_DETECTION_SCALE = 1.3
# Numbers of line fragments: a few words; one line; a short paragraph; more than a cover's or a figure's labels.
_WORDS_FRAGMENT_COUNT, _LINE_FRAGMENT_COUNT, _PARAGRAPH_FRAGMENT_COUNT, _PAGE_FRAGMENT_COUNT = 2, 8, 24, 100
_CHARACTERS_PER_FRAGMENT = 10
# Dense text that is cropped to its margins has up to this multiple of the ink of a whole page.
_DENSE_TEXT_INK_TOLERANCE = 1.5
# The aspect ratios of slides. No common paper size is within the tolerance.
_SLIDE_ASPECT_RATIOS, _ASPECT_RATIO_TOLERANCE = (4 / 3, 16 / 10, 16 / 9), 0.01


class PageRenderer(Protocol):
    def __call__(self, scale: float, box: Box | None = None, antialias: bool = True) -> "Image":
        """Render the page, or only `box`, at `scale` pixels per point."""


class ScanCandidate(NamedTuple):
    """The part of a page with little text that may show more text as an image or as outlines."""

    box: Box
    is_full_page_image: bool
    has_outlines: bool
    body_text_length: int  # of the extracted text between the margins
    is_beside_text: bool  # whether the page has text other than a stamp on a full-page image


class TextAmount(Enum):
    NONE = 0
    TITLE = 1  # a cover or a few words, which are content only in a file without other text
    CONTENT = 2


def find_scan_candidate(page: ExtractedPage, text_page: TextPage) -> ScanCandidate | None:
    """Select the pages that are worth rendering. A text page costs one sum over its lines."""
    if sum(map(len, map(TEXT, page.lines))) > _MAX_PAGE_TEXT_LENGTH or not page.width * page.height > 0:
        return None
    body_lines = [line for line in page.lines if not _is_marginal(line, page)]
    body_text_length = sum(len(line.text) for line in body_lines)
    if body_text_length > _MAX_BODY_TEXT_LENGTH or has_ocr_layer(page):
        return None
    images, segment_count = text_page.get_graphics()
    boxes = [
        Box(max(x0, 0), max(top, 0), min(x1, page.width), min(bottom, page.height))
        for x0, top, x1, bottom in convert_to_display(images, text_page.crop, text_page.rotation)
    ]
    boxes = [box for box in boxes if box.x1 > box.x0 and box.bottom > box.top]
    is_full_page_image = _compute_area_ratio(boxes, page) >= _FULL_PAGE_AREA_RATIO
    # Screenshots and diagrams also contain text, but their captions identify them as figures.
    if not is_full_page_image and any(FIGURE_LABEL.match(line.text) for line in page.lines):
        return None
    min_segment_count = _PARAGRAPH_SEGMENT_COUNT if page.lines else _WORD_SEGMENT_COUNT
    if segment_count >= min_segment_count and body_text_length <= _MAX_STAMP_LENGTH:
        page_box = Box(0, 0, page.width, page.height)
        return ScanCandidate(page_box, is_full_page_image, True, body_text_length, body_text_length > 0)
    if page.lines and not is_full_page_image:
        boxes = _remove_marginal_images(boxes, page)
    if _compute_area_ratio(boxes, page) < _MIN_IMAGE_AREA_RATIO:
        return None
    is_beside_text = body_text_length > _MAX_STAMP_LENGTH if is_full_page_image else bool(page.lines)
    if is_beside_text and _is_slide(page):
        return None  # the images on a slide are illustrations
    return ScanCandidate(_compute_union(boxes), is_full_page_image, False, body_text_length, is_beside_text)


def has_ocr_layer(page: ExtractedPage) -> bool:
    """Invisible text that is only in the margins may be a hidden stamp, so it does not count."""
    return any(line.style.recognised and not _is_marginal(line, page) for line in page.lines)


def _remove_marginal_images(boxes: list[Box], page: ExtractedPage) -> list[Box]:
    """Remove the logos and banners of the header and footer, unless they may be strips of a larger image."""
    margin = _MARGIN_RATIO * page.height
    body_boxes = [box for box in boxes if box.bottom > margin and box.top < page.height - margin]
    is_contiguous = any(box.top <= margin or box.bottom >= page.height - margin for box in body_boxes)
    return boxes if is_contiguous or not body_boxes else body_boxes


def _compute_area_ratio(boxes: list[Box], page: ExtractedPage) -> float:
    return sum((x1 - x0) * (bottom - top) for x0, top, x1, bottom in boxes) / (page.width * page.height)


def _compute_union(boxes: list[Box]) -> Box:
    x0s, tops, x1s, bottoms = zip(*boxes, strict=True)
    return Box(min(x0s), min(tops), max(x1s), max(bottoms))


def _is_slide(page: ExtractedPage) -> bool:
    return any(abs(page.width / page.height - ratio) < _ASPECT_RATIO_TOLERANCE for ratio in _SLIDE_ASPECT_RATIOS)


def _is_marginal(line: Line, page: ExtractedPage) -> bool:
    """Return True for a line in a margin, or a slanted watermark."""
    center = (line.x0 + line.x1) / 2 / page.width if line.angle % 180 else (line.top + line.bottom) / 2 / page.height
    return not _MARGIN_RATIO < center < 1 - _MARGIN_RATIO or line.angle % 90 != 0


def measure_text(page: ExtractedPage, candidate: ScanCandidate, render: PageRenderer, is_outer: bool) -> TextAmount:
    """Estimate how much text `candidate` shows besides `page.lines`. `is_outer` is True for a first or last page."""
    page_size = max(page.width, page.height)
    scale = _DETECTION_SIZE / max(page_size, 1)
    if candidate.is_beside_text and _is_illustration(page, candidate.box, render, scale):
        return TextAmount.NONE
    amount = _measure_at_scale(page, candidate, render, scale, is_outer)
    if amount is not TextAmount.CONTENT and page_size > _MAX_REGULAR_PAGE_SIZE:
        enlarged_amount = _measure_at_scale(page, candidate, render, _LARGE_PAGE_DETECTION_SCALE, is_outer)
        return enlarged_amount if enlarged_amount is TextAmount.CONTENT else amount
    return amount


def _is_illustration(page: ExtractedPage, box: Box, render: PageRenderer, scale: float) -> bool:
    """Reject most illustrations from a thumbnail, which costs little more than decoding them."""
    from refinedoc_loaders.extraction.ocr import page_image  # imports Pillow, which text pages do not need

    thumbnail = render(_THUMBNAIL_SCALE_RATIO * scale, box, antialias=False)
    page_image.erase_lines(thumbnail, page.lines, box)
    # Point samples keep dense text from blurring into ink, and their averages turn dithered shading back into paper.
    images = thumbnail, thumbnail.reduce(_DITHER_CELL_SIZE)
    return not any(page_image.is_paper(image, _THUMBNAIL_TOLERANCE, _THUMBNAIL_TOLERANCE) for image in images)


def _measure_at_scale(
    page: ExtractedPage, candidate: ScanCandidate, render: PageRenderer, scale: float, is_outer: bool
) -> TextAmount:
    from refinedoc_loaders.extraction.ocr import page_image

    image = render(scale, candidate.box)
    page_image.erase_lines(image, page.lines, candidate.box)
    counts = page_image.count_fragments(image)
    if candidate.is_beside_text:
        # Next to text, an image is a figure unless it is a document with more text than the page itself.
        min_count = max(_PARAGRAPH_FRAGMENT_COUNT, candidate.body_text_length / _CHARACTERS_PER_FRAGMENT)
        is_scan = counts.aligned >= (_PAGE_FRAGMENT_COUNT if candidate.has_outlines else min_count)
        ink_tolerance = _DENSE_TEXT_INK_TOLERANCE if counts.aligned >= _PAGE_FRAGMENT_COUNT else 1
        return TextAmount.CONTENT if is_scan and page_image.is_paper(image, ink_tolerance) else TextAmount.NONE
    is_paper = page_image.is_paper(image)
    if is_paper and candidate.is_full_page_image:
        has_title = counts.display >= _WORDS_FRAGMENT_COUNT or candidate.body_text_length > 0
        is_scan = counts.body >= (_PARAGRAPH_FRAGMENT_COUNT if is_outer and has_title else _LINE_FRAGMENT_COUNT)
    elif is_paper or (candidate.is_full_page_image and not is_outer and not candidate.body_text_length):
        is_scan = counts.aligned >= _PARAGRAPH_FRAGMENT_COUNT
    else:
        is_scan = counts.aligned >= _PAGE_FRAGMENT_COUNT
    if is_scan:
        return TextAmount.CONTENT
    # The texture of a photo produces a few fragments by chance.
    min_count = _WORDS_FRAGMENT_COUNT if is_paper else _PARAGRAPH_FRAGMENT_COUNT
    is_title = counts.body + counts.display >= min_count and not candidate.body_text_length
    return TextAmount.TITLE if is_title else TextAmount.NONE


def choose_ocr_scale(page: ExtractedPage, render: PageRenderer) -> float:
    """Return `OCR_SCALE`, or less for a large page without small text.

    Image converters write one point per pixel, which makes an A4 scan as large as A1, with text to match.
    """
    if max(page.width, page.height) <= _MAX_REGULAR_PAGE_SIZE:
        return OCR_SCALE
    from refinedoc_loaders.extraction.ocr import page_image

    counts = page_image.count_fragments(render(_LARGE_PAGE_DETECTION_SCALE))
    has_small_text = counts.aligned >= _LINE_FRAGMENT_COUNT or counts.body >= counts.display
    return OCR_SCALE if has_small_text else _LARGE_PAGE_DETECTION_SCALE
