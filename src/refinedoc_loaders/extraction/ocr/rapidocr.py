"""The OCR engine of the `[ocr]` extra: RapidOCR, with the models in its wheel."""

import math
import multiprocessing
import sys
import threading
from functools import cache
from typing import Any

import numpy as np
from PIL.Image import Image, fromarray
from rapidocr import RapidOCR

from refinedoc_loaders.extraction.ocr.font_estimation import (
    Corners,
    OcrDetection,
    build_styled_lines,
    count_strokes,
    crop_quadrilateral,
)
from refinedoc_loaders.model.lines import Line

# One model call at a time: the models use every core and much memory, and a call changes the engine's settings.
_LOCK = threading.Lock()
# Upright text in a supported script is recognized with more confidence than this.
_RELIABLE_CONFIDENCE = 0.8
_MIN_CONFIDENCE = 0.5
# The model skips the letters of an unsupported script, often with high confidence. Supported scripts yield more
# UTF-8 bytes, which grow with a character's complexity, for each stroke that a pixel row crosses.
_MIN_BYTES_PER_STROKE = 0.4
# A page is not recognized if this fraction of its strokes, or about two full lines, is in unreliable detections.
_MAX_UNRELIABLE_RATIO, _MAX_UNRELIABLE_STROKE_COUNT = 0.3, 150
# The detector's memory grows with the image, so images above A3 at 200 dpi are split into horizontal bands.
_MAX_DETECTION_PIXEL_COUNT = 8_000_000
# In pixels: a line up to twice this tall is complete in the band that contains its center.
_BAND_OVERLAP = 150
# Pixel rows and columns with less contrast are blank. This many of them are kept on each side of the others.
_MIN_INK_CONTRAST, _BLANK_MARGIN = 32, 100
# In pixels: RapidOCR enlarges an image with a shorter side.
_MIN_DETECTION_SIZE = 736
# The recognition model expects a box with at least this ratio of height to width, a vertical line, to be rotated.
_MIN_VERTICAL_ASPECT_RATIO = 1.5


def recognize_image(image: Image) -> list[Line]:
    """Return the lines of a page in any of four orientations, or no lines if much of its text is not recognized."""
    boxes = _detect_boxes(image)
    is_sideways = sum(math.dist(b, c) - math.dist(a, b) for a, b, c, _ in boxes) > 0
    attempts = []
    for angle in (90, 270) if is_sideways else (0, 180):
        upright = image.rotate(-angle, expand=True) if angle else image
        detections = [_recognize_box(upright, box) for box in (_detect_boxes(upright) if angle else boxes)]
        unreliable_ratio, unreliable_count = _measure_unreliable_strokes(upright, detections)
        attempts.append((unreliable_ratio, unreliable_count, angle, upright, detections))
        if angle == 0 and unreliable_ratio <= _MAX_UNRELIABLE_RATIO:
            break
    unreliable_ratio, unreliable_count, angle, upright, detections = min(attempts, key=lambda attempt: attempt[0])
    if unreliable_ratio > _MAX_UNRELIABLE_RATIO or unreliable_count > _MAX_UNRELIABLE_STROKE_COUNT:
        return []
    lines = build_styled_lines(
        upright, [item for item in detections if item.text and item.confidence >= _MIN_CONFIDENCE]
    )
    return [Line(line.text, *line.box.unrotate(angle, *image.size), line.style, angle=angle) for line in lines]


def _detect_boxes(image: Image) -> list[Corners]:
    """Detect lines with the large blank areas removed, because the detector misses lines in a mostly blank image."""
    gray = np.asarray(image.convert("L"))
    rows, columns = _select_nonblank_indexes(gray, axis=1), _select_nonblank_indexes(gray, axis=0)
    boxes = _detect_boxes_in_bands(fromarray(np.asarray(image)[rows][:, columns]))
    return [
        [[float(columns.take(int(x), mode="clip")), float(rows.take(int(y), mode="clip"))] for x, y in box]
        for box in boxes
    ]


def _select_nonblank_indexes(gray: np.ndarray, axis: int) -> np.ndarray:
    """Return the indexes of the rows (`axis=1`) or columns (`axis=0`) that have ink or are near ink."""
    has_ink = np.ptp(gray, axis=axis) > _MIN_INK_CONTRAST
    is_kept = np.convolve(has_ink, np.ones(2 * _BLANK_MARGIN + 1))[_BLANK_MARGIN:-_BLANK_MARGIN] > 0
    missing_count = max(_MIN_DETECTION_SIZE - int(is_kept.sum()), 0)
    is_kept[np.flatnonzero(~is_kept)[:missing_count]] = True
    return np.flatnonzero(is_kept)


def _detect_boxes_in_bands(image: Image) -> list[Corners]:
    is_large = image.width * image.height > _MAX_DETECTION_PIXEL_COUNT
    band_height = max(_MAX_DETECTION_PIXEL_COUNT // image.width - 2 * _BAND_OVERLAP, 1) if is_large else image.height
    boxes = []
    for band_top in range(0, image.height, band_height):
        top, bottom = max(band_top - _BAND_OVERLAP, 0), min(band_top + band_height + _BAND_OVERLAP, image.height)
        with _LOCK:
            result = _load_engine()(image.crop((0, top, image.width, bottom)), use_det=True, use_rec=False)
        for box in [] if result.boxes is None else result.boxes.tolist():
            if band_top <= top + (box[0][1] + box[2][1]) / 2 < band_top + band_height:
                boxes.append([[x, y + top] for x, y in box])
    return boxes


def _recognize_box(image: Image, corners: Corners) -> OcrDetection:
    """Recognize one box. RapidOCR's combined call omits the boxes without a result, which reveal a missing script."""
    with _LOCK:
        result = _load_engine()(_crop_line(image, corners), use_det=False, use_rec=True)
    if not result.txts:
        return OcrDetection("", corners, 0.0)
    return OcrDetection(result.txts[0].strip(), corners, result.scores[0])


def _crop_line(image: Image, corners: Corners) -> Image:
    crop = crop_quadrilateral(image, corners)
    return crop.rotate(90, expand=True) if crop.height >= _MIN_VERTICAL_ASPECT_RATIO * crop.width else crop


def _measure_unreliable_strokes(image: Image, detections: list[OcrDetection]) -> tuple[float, float]:
    """Return the fraction and the number of strokes in detections with low confidence or too little text."""
    total_count = unreliable_count = 0.0
    for text, corners, confidence in detections:
        stroke_count = count_strokes(_crop_line(image, corners))
        total_count += stroke_count
        byte_count = len(text.replace(" ", "").encode())
        if confidence < _RELIABLE_CONFIDENCE or byte_count < _MIN_BYTES_PER_STROKE * stroke_count:
            unreliable_count += stroke_count
    return unreliable_count / max(total_count, 1), unreliable_count


@cache
def _load_engine() -> Any:
    return RapidOCR(
        params={
            "Global.log_level": "critical",
            "Global.max_side_len": sys.maxsize,  # the default of 2000 pixels makes small text on large pages illegible
            "Global.use_cls": False,  # it rotates single lines by 180 degrees, sometimes wrongly
            # ImageNet's normalization. With RapidOCR's default of 0.5, the detector misses lines on sparse pages.
            "Det.mean": [0.485, 0.456, 0.406],
            "Det.std": [0.229, 0.224, 0.225],
            # Worker processes already share the cores.
            "EngineConfig.onnxruntime.intra_op_num_threads": 1 if multiprocessing.parent_process() else -1,
        }
    )
