"""Convert an OCR engine's output to lines, and merge them with the text of the page."""

import heapq
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from difflib import SequenceMatcher

from PIL.Image import Image

from refinedoc_loaders.extraction.lines.characters import normalize_phrase
from refinedoc_loaders.extraction.lines.style_runs import normalize_ocr_sizes
from refinedoc_loaders.extraction.ocr.page_image import erase_lines
from refinedoc_loaders.model.geometry import Box
from refinedoc_loaders.model.lines import TOP, Line, merge_lines
from refinedoc_loaders.model.page import ExtractedPage
from refinedoc_loaders.options import OcrEngine

# In points. Lines without a box get this font size, and are stacked from the top of the page.
_DEFAULT_FONT_SIZE = 10.0
# A column of prose has this many left-aligned lines of this many characters.
_MIN_COLUMN_LINE_COUNT, _MIN_PROSE_LENGTH = 4, 28
_MAX_INDENT_EM = 2.5
# The similarity of a recognized line to the extracted line that it duplicates, given OCR errors.
_MIN_DUPLICATE_SIMILARITY = 0.75


def add_recognized_lines(page: ExtractedPage, image: Image, ocr_engine: OcrEngine) -> ExtractedPage:
    """Add the text in `image` that `page.lines` lack. The page is unchanged if OCR finds none."""
    erase_lines(image, page.lines, Box(0, 0, page.width, page.height))
    lines = _recognize_lines(page, image, ocr_engine, page.lines)
    return page._replace(lines=list(heapq.merge(page.lines, lines, key=TOP)), unreadable=False) if lines else page


def replace_with_recognized_lines(page: ExtractedPage, image: Image, ocr_engine: OcrEngine) -> ExtractedPage:
    """Replace `page.lines` with the text in `image`. The page is unchanged if OCR finds none."""
    lines = _recognize_lines(page, image, ocr_engine, [])
    return page._replace(lines=lines, unreadable=False) if lines else page


def _recognize_lines(page: ExtractedPage, image: Image, ocr_engine: OcrEngine, known_lines: list[Line]) -> list[Line]:
    scale = page.width / image.width
    lines = [_convert_to_points(line, index, scale) for index, line in enumerate(ocr_engine(image))]
    new_lines = [line for line in lines if line.text and not any(_is_duplicate(line, known) for known in known_lines)]
    return normalize_ocr_sizes(_merge_rows(new_lines))


def _is_duplicate(line: Line, known_line: Line) -> bool:
    """Return True if `line` is the OCR result for `known_line`: a stamp or watermark, which is not erased."""
    center_x, center_y = (line.x0 + line.x1) / 2, (line.top + line.bottom) / 2
    is_inside = known_line.x0 <= center_x <= known_line.x1 and known_line.top <= center_y <= known_line.bottom
    if not is_inside and known_line.angle % 90 == 0:  # the box of a slanted line is only approximate
        return False
    text, known_text = ("".join(item.text.casefold().split()) for item in (line, known_line))
    is_part = is_inside and text in known_text
    return is_part or SequenceMatcher(None, text, known_text).ratio() >= _MIN_DUPLICATE_SIMILARITY


def _convert_to_points(line: Line, index: int, scale: float) -> Line:
    x0, top, x1, bottom = (scale * float(side) for side in line.box)
    size = scale * line.style.size or (x1 - x0 if line.angle % 180 else bottom - top)
    if size <= 0:
        size, top = _DEFAULT_FONT_SIZE, 1.2 * _DEFAULT_FONT_SIZE * index
        x0, x1, bottom = 0.0, size * len(line.text) / 2, top + size
    style = line.style._replace(size=round(size, 1), recognised=True)
    return Line(normalize_phrase(line.text), x0, top, x1, bottom, style, angle=line.angle)


def _merge_rows(lines: list[Line]) -> list[Line]:
    """Merge a number with its heading and a cell with its row, as a backend does, but not adjacent text columns."""
    is_column_start = _make_column_predicate(lines)
    rows: list[list[Line]] = []
    for line in lines:
        previous = rows[-1][-1] if rows else line
        is_same_baseline = abs(line.bottom - previous.bottom) < min(line.style.size, previous.style.size) / 2
        is_to_the_right = line.x0 > (previous.x0 + previous.x1) / 2 and not line.angle and not previous.angle
        is_same_row = rows and is_same_baseline and is_to_the_right
        if is_same_row and not (is_column_start(line) and any(map(is_column_start, rows[-1]))):
            rows[-1].append(line)
        else:
            rows.append([line])
    # Differences in estimated style between the parts of a row are noise.
    return [merge_lines(row)._replace(runs=()) for row in rows]


def _make_column_predicate(lines: list[Line]) -> Callable[[Line], bool]:
    left_edges = sorted(line.x0 for line in lines if len(line.text) >= _MIN_PROSE_LENGTH)

    def is_column_start(line: Line) -> bool:
        start = bisect_left(left_edges, line.x0 - _MAX_INDENT_EM * line.style.size)
        return bisect_right(left_edges, line.x0 + line.style.size) - start >= _MIN_COLUMN_LINE_COUNT

    return is_column_start
