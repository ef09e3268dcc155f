"""Estimate the font size and weight of recognized text from its pixels. A detector's boxes are too loose for that."""

import math
import re
from typing import NamedTuple

import numpy as np
from PIL import Image

from refinedoc_loaders.extraction.lines.segmentation import ASCENT
from refinedoc_loaders.model.lines import Line
from refinedoc_loaders.model.style import Style
from refinedoc_loaders.text.scripts import HANGUL, UNSPACED_CHARACTERS

Corners = list[list[float]]  # four points, clockwise from the top left

# The height of capitals and ascenders, of lowercase letters, and of Chinese and Japanese characters.
_CAP_HEIGHT_EM, _X_HEIGHT_EM, _IDEOGRAPH_HEIGHT_EM = 0.72, 0.5, 0.9
_NO_ASCENDER = re.compile(r"[acegmnopqrsuvwxyz\W_]+")
_IDEOGRAPH = re.compile(f"[{UNSPACED_CHARACTERS}{HANGUL}]")
# Fractions of the densest row's stroke count: in rows between the baseline and the x-height, and in any row of text.
_MIN_X_HEIGHT_ROW_RATIO, _MIN_TEXT_ROW_RATIO = 0.35, 0.02
# The minimum ratio of a bold stroke width to that of the page's body text, both in ems.
_MIN_BOLD_STROKE_RATIO = 1.3
# Wider strokes are bold regardless of the rest of the page.
_BOLD_STROKE_EM = 0.1
# In pixels: the width that blur adds to a stroke, which would make small text measure as bold.
_BLUR_WIDTH = 0.6
_MIN_SOLID_INK = 0.5


class OcrDetection(NamedTuple):
    text: str
    corners: Corners
    confidence: float


def build_styled_lines(image: Image.Image, detections: list[OcrDetection]) -> list[Line]:
    gray = image.convert("L")
    measurements = [_measure_detection(gray, detection) for detection in detections]
    stroke_widths = [width for line, width in measurements for _ in line.text]
    bold_width = min(_MIN_BOLD_STROKE_RATIO * float(np.percentile(stroke_widths or [0], 40)), _BOLD_STROKE_EM)
    return [line._replace(style=line.style._replace(bold=width > bold_width)) for line, width in measurements]


def crop_quadrilateral(image: Image.Image, corners: Corners) -> Image.Image:
    top_left, top_right, bottom_right, bottom_left = corners
    size = max(round(math.dist(top_left, top_right)), 2), max(round(math.dist(top_left, bottom_left)), 2)
    quadrilateral = (*top_left, *bottom_left, *bottom_right, *top_right)
    return image.transform(size, Image.Transform.QUAD, quadrilateral, Image.Resampling.BILINEAR)


def count_strokes(line_image: Image.Image) -> float:
    """Return the mean number of strokes that a pixel row crosses in the middle half of `line_image`.

    Dot leaders and underlines occupy few rows, so they add little.
    """
    stroke_counts = _count_strokes_by_row(_compute_ink(line_image.convert("L")))
    return float(stroke_counts[len(stroke_counts) // 4 : 3 * len(stroke_counts) // 4].mean())


def _compute_ink(gray: Image.Image) -> np.ndarray:
    """Return each pixel's contrast with the background, from 0 to 1."""
    pixels = np.asarray(gray, dtype=np.float32)
    # The background is the median, so light text on a dark background is measured in the same way.
    contrast = np.abs(pixels - np.median(pixels))
    ink: np.ndarray = np.clip(contrast / max(float(np.percentile(contrast, 99)), 1), 0, 1)
    return ink


def _count_strokes_by_row(ink: np.ndarray) -> np.ndarray:
    is_solid = ink > _MIN_SOLID_INK
    stroke_counts: np.ndarray = (is_solid[:, 1:] & ~is_solid[:, :-1]).sum(axis=1)
    return stroke_counts


def _measure_detection(gray: Image.Image, detection: OcrDetection) -> tuple[Line, float]:
    """Return `detection` as a line, and its stroke width in ems."""
    text, (top_left, top_right, _, bottom_left), _ = detection
    ink = _compute_ink(crop_quadrilateral(gray, detection.corners))
    # Counting strokes instead of pixels keeps underlines and serifs out of the x-height band.
    stroke_counts = _count_strokes_by_row(ink)
    top = (top_left[1] + top_right[1]) / 2
    if not stroke_counts.any():
        return Line(text, top_left[0], top, top_right[0], top + math.dist(top_left, bottom_left)), 0.0
    first_row, end_row = _find_dense_rows(stroke_counts, _MIN_TEXT_ROW_RATIO)
    baseline = _find_dense_rows(stroke_counts, _MIN_X_HEIGHT_ROW_RATIO)[1]
    if _IDEOGRAPH.search(text):
        size = (end_row - first_row) / _IDEOGRAPH_HEIGHT_EM
    else:
        size = (baseline - first_row) / (_X_HEIGHT_EM if _NO_ASCENDER.fullmatch(text) else _CAP_HEIGHT_EM)
    band = ink[first_row:end_row]
    perimeter = np.hypot(np.diff(band, axis=1)[1:], np.diff(band, axis=0)[:, 1:]).sum()
    columns = np.flatnonzero((band > _MIN_SOLID_INK).any(axis=0))
    left, top = (top_left[0] + bottom_left[0]) / 2, top + baseline - ASCENT * size
    line = Line(text, left + int(columns[0]), top, left + int(columns[-1]) + 1, top + size, Style(size=size))
    return line, (float(2 * band.sum() / max(perimeter, 1)) - _BLUR_WIDTH) / size


def _find_dense_rows(stroke_counts: np.ndarray, min_ratio: float) -> tuple[int, int]:
    """Return the range of rows around the densest with over `min_ratio` of its strokes. Other lines lie outside it."""
    densest_row = int(stroke_counts.argmax())
    sparse_rows = np.flatnonzero(stroke_counts <= min_ratio * stroke_counts[densest_row])
    start = int(sparse_rows[sparse_rows < densest_row].max(initial=-1)) + 1
    return start, int(sparse_rows[sparse_rows > densest_row].min(initial=len(stroke_counts)))
