"""Measure the printed text in a page image without OCR, and erase text that is already extracted."""

import re
from collections import Counter
from collections.abc import Iterable
from operator import attrgetter
from typing import NamedTuple

from PIL import Image, ImageChops, ImageDraw, ImageStat

from refinedoc_loaders.model.geometry import Box
from refinedoc_loaders.model.lines import Line, get_cells

# In pixels. The image is analyzed in vertical strips, narrow enough that the lines of a skewed scan stay separate.
_STRIP_WIDTH = 70
# The minimum difference in gray level between adjacent pixels at the edge of a glyph.
_MIN_EDGE_CONTRAST = 32
# By its edge density, each pixel row of a strip is blank (" "), ambiguous ("-") or as dense as text ("#").
_DENSITY_CLASSES = bytes(ord(" " if level < 12 else "-" if level < 30 else "#") for level in range(256))
# A fragment of a text line is a few dense rows between blank ones. The texture of a photo has no blank rows.
_LINE_FRAGMENT = re.compile(rb"(?<= )-{0,8}+#[-#]{2,40}+(?= )")
# In pixels: taller fragments are display type, above about 18 points.
_MAX_BODY_FRAGMENT_HEIGHT = 19
# A line of text or a table row has fragments in this many strips. Most chart labels stand alone.
_MIN_ROW_FRAGMENT_COUNT = 3
# Paper, even gray or yellowed, is at least this light. Pixels below this fraction of its level are foreground.
_MIN_PAPER_LEVEL, _MAX_INK_LEVEL_RATIO = 140, 0.75
# A scanned document has little ink, and no more color than a stamp or a signature.
_MAX_INK_RATIO, _MAX_COLOR_RATIO, _MIN_COLOR_SATURATION = 0.2, 0.03, 80
# In points. Larger or slanted text is a stamp or watermark, and erasing it would also erase the scan below it.
_MAX_ERASED_FONT_SIZE = 20
# In ems: accents and descenders extend beyond the box of a line.
_ERASE_PADDING_EM = 0.15
# The median of this grid of pixels is the background color.
_BACKGROUND_SAMPLE_SIZE = 64, 64


class FragmentCounts(NamedTuple):
    """The numbers of text line fragments in an image. A full line of text has about eight."""

    body: int  # of body size
    aligned: int  # of body size, and on one row with others
    display: int  # of display size


def count_fragments(image: Image.Image) -> FragmentCounts:
    """Count the fragments of horizontal or vertical text lines, whichever form more rows."""
    gray = image.convert("L")
    counts = map(_count_horizontal_fragments, (gray, gray.transpose(Image.Transpose.TRANSPOSE)))
    return max(counts, key=attrgetter("aligned", "display", "body"))


def _count_horizontal_fragments(gray: Image.Image) -> FragmentCounts:
    differences = ImageChops.difference(gray, ImageChops.offset(gray, 1, 0))
    edges = differences.point(lambda difference: 255 * (difference > _MIN_EDGE_CONTRAST))
    strips = edges.resize((max(round(gray.width / _STRIP_WIDTH), 1), gray.height), Image.Resampling.BOX)
    densities = strips.transpose(Image.Transpose.TRANSPOSE).tobytes().translate(_DENSITY_CLASSES)
    fragments = [range(*match.span()) for match in _LINE_FRAGMENT.finditer(densities)]
    body = [rows for rows in fragments if len(rows) <= _MAX_BODY_FRAGMENT_HEIGHT]
    count_by_row = Counter(row % gray.height for rows in body for row in rows)
    aligned_count = sum(count_by_row[rows[len(rows) // 2] % gray.height] >= _MIN_ROW_FRAGMENT_COUNT for rows in body)
    return FragmentCounts(len(body), aligned_count, len(fragments) - len(body))


def is_paper(image: Image.Image, ink_tolerance: float = 1.0, color_tolerance: float = 1.0) -> bool:
    """Return True if `image` shows dark ink on a light background, unlike a photo or a colored figure.

    The tolerances multiply the permitted amounts of ink and color.
    """
    levels = image.convert("L").histogram()
    paper_level = ImageStat.Stat(levels).median[0]
    pixel_count = image.width * image.height
    if paper_level < _MIN_PAPER_LEVEL:
        return False
    if sum(levels[: round(_MAX_INK_LEVEL_RATIO * paper_level)]) > ink_tolerance * _MAX_INK_RATIO * pixel_count:
        return False
    saturations = image.reduce(2).convert("HSV").getchannel("S").histogram()
    return sum(saturations[_MIN_COLOR_SATURATION:]) <= color_tolerance * _MAX_COLOR_RATIO * sum(saturations)


def erase_lines(image: Image.Image, lines: Iterable[Line], image_box: Box) -> None:
    """Paint over `lines` in the background color. `image_box` is the part of the page that `image` shows."""
    erased_lines = [line for line in lines if line.angle % 90 == 0 and line.style.size <= _MAX_ERASED_FONT_SIZE]
    if not erased_lines:
        return
    sample = image.resize(_BACKGROUND_SAMPLE_SIZE, Image.Resampling.NEAREST)
    background, draw = tuple(ImageStat.Stat(sample).median), ImageDraw.Draw(image)
    x_scale, y_scale = image.width / (image_box.x1 - image_box.x0), image.height / (image_box.bottom - image_box.top)
    for line in erased_lines:
        padding = _ERASE_PADDING_EM * line.style.size
        # The gaps between cells may contain scanned or garbled text.
        for x0, x1 in [(line.x0, line.x1)] if line.angle else [sorted(cell[1:]) for cell in get_cells(line)]:
            corners = (x0 - padding, line.top - padding), (x1 + padding, line.bottom + padding)
            draw.rectangle(
                [(x_scale * (x - image_box.x0), y_scale * (y - image_box.top)) for x, y in corners], background
            )
