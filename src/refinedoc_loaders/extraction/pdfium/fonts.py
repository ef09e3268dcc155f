"""The fonts and text states of a PDFium document."""

import ctypes
import re
import struct
from collections.abc import Callable
from typing import Any

import pypdfium2.raw as raw

from refinedoc_loaders.extraction.backend import TextState
from refinedoc_loaders.extraction.fonts import infer_font_style, make_text_state
from refinedoc_loaders.extraction.pdfium import bindings
from refinedoc_loaders.model.style import Style

_NAME_BUFFER = ctypes.create_string_buffer(256)
_NAME_BUFFER_SIZE = ctypes.c_size_t(len(_NAME_BUFFER))
# Some files define new fonts on every page, and memory must not grow with them.
_MAX_FONT_COUNT, _MAX_TEXT_STATE_COUNT = 50, 2000
# Common characters and their typical widths in ems, used to measure a font that has no name.
REFERENCE_GLYPH_WIDTHS = {"e": 0.46, "n": 0.55, "a": 0.5, "o": 0.5, "E": 0.68, "A": 0.74, "1": 0.5, "2": 0.5}
# A nominal size that differs from the measured one by more than this factor is in the font matrix's units.
_MAX_SIZE_RATIO = 1.7
# In measured ems: regular stems stay under this, and bold stems do not.
_MIN_BOLD_STEM_EM = 0.092
_PIXELS_PER_EM = 120
# In square ems: a larger text object is not a line, and is too slow to render.
_MAX_TEXT_AREA_EM = 200
_ALPHA_TO_BINARY = bytes(alpha >= 128 for alpha in range(256))


class TextStateCache(dict[tuple[Any, ...], TextState]):
    """Text states by PDFium's raw values. A text object retains each font, so that its handle is not reused."""

    def __init__(self, document: Any) -> None:
        self._document = document
        self._style_and_scale_by_font: dict[int, tuple[Style, float]] = {}
        self._font_holders: list[Any] = []
        self._has_measured_fonts = False
        self.measure_font: Callable[[int], tuple[Style, float]] | None = None  # set while a page is open

    def __missing__(self, key: tuple[Any, ...]) -> TextState:
        font, render_mode, size, (packed,) = key
        a, b, c, d, red, green, blue, _ = struct.unpack("4f4I", packed)
        if font not in self._style_and_scale_by_font:
            self._font_holders.append(
                raw.FPDFPageObj_CreateTextObj(self._document, ctypes.cast(font, raw.FPDF_FONT), 1)
            )
            style = _get_font_style(bindings.to_handle(font))
            self._style_and_scale_by_font[font] = (
                self.measure_font(font) if self.measure_font and not style.font else (style, 1.0)
            )
            self._has_measured_fonts |= not style.font
        style, em = self._style_and_scale_by_font[font]
        text_state = self[key] = make_text_state(
            style, size * em, (a, b, c, d), render_mode, red << 16 | green << 8 | blue
        )
        return text_state

    def end_page(self) -> None:
        """Discard the measurements from this page, so that no page's result depends on the pages read before it."""
        self.measure_font = None
        if (
            self._has_measured_fonts
            or len(self._style_and_scale_by_font) > _MAX_FONT_COUNT
            or len(self) > _MAX_TEXT_STATE_COUNT
        ):
            self.clear()

    def clear(self) -> None:
        super().clear()
        self._style_and_scale_by_font.clear()
        self._has_measured_fonts = False
        while self._font_holders:
            raw.FPDFPageObj_Destroy(self._font_holders.pop())


def _get_font_style(font: Any) -> Style:
    # A name may be in any encoding; Latin-1 keeps different names distinct.
    name = (
        _NAME_BUFFER.value.decode("latin-1")
        if 0 < bindings.get_font_name(font, _NAME_BUFFER, _NAME_BUFFER_SIZE) <= len(_NAME_BUFFER)
        else ""
    )
    return infer_font_style(name, max(bindings.get_font_flags(font), 0), bindings.get_font_weight(font))


def measure_type3_font(
    document: Any, page: Any, text_page: Any, index: int, reference_character: str
) -> tuple[Style, float]:
    """Return a Type 3 font's style and its ratio of true to nominal size, from the character at `index`."""
    box, matrix = raw.FS_RECTF(), raw.FS_MATRIX()
    raw.FPDFText_GetLooseCharBox(text_page, index, box)
    raw.FPDFText_GetMatrix(text_page, index, matrix)
    advance = box.right - box.left if abs(matrix.a) > abs(matrix.b) else box.top - box.bottom
    nominal_size = abs(raw.FPDFText_GetFontSize(text_page, index)) * max(abs(matrix.a), abs(matrix.b))
    if not (advance > 0 and nominal_size > 0):
        return Style(), 1.0
    size = advance / REFERENCE_GLYPH_WIDTHS[reference_character]
    stem_width = _measure_stem_width(document, page, raw.FPDFText_GetTextObject(text_page, index), size)
    return Style(
        "Type3", bold=stem_width > _MIN_BOLD_STEM_EM
    ), 1.0 if 1 / _MAX_SIZE_RATIO < size / nominal_size < _MAX_SIZE_RATIO else size / nominal_size


def _measure_stem_width(document: Any, page: Any, text_object: Any, size: float) -> float:
    """Return the median stroke width of `text_object`, in ems."""
    left, bottom, right, top = (ctypes.c_float() for _ in range(4))
    raw.FPDFPageObj_GetBounds(text_object, left, bottom, right, top)
    if not 0 < (right.value - left.value) * (top.value - bottom.value) < _MAX_TEXT_AREA_EM * size**2:
        return 0.0
    bitmap = raw.FPDFTextObj_GetRenderedBitmap(document, page, text_object, _PIXELS_PER_EM / size)
    if not bitmap:
        return 0.0
    length = raw.FPDFBitmap_GetStride(bitmap) * raw.FPDFBitmap_GetHeight(bitmap)
    binary_pixels = ctypes.string_at(raw.FPDFBitmap_GetBuffer(bitmap), length)[3::4].translate(_ALPHA_TO_BINARY)
    raw.FPDFBitmap_Destroy(bitmap)
    widths = sorted(map(len, re.findall(b"\1+", binary_pixels)))
    return widths[len(widths) // 2] / _PIXELS_PER_EM if widths else 0.0
