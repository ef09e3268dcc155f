"""Infer a text style from a font's name and descriptor."""

import math
import re
from functools import lru_cache

from refinedoc_loaders.extraction.backend import TextState
from refinedoc_loaders.model.style import Style

_SUBSET_PREFIX = re.compile(r"^[A-Z]{6}\+")
# TeX's fonts abbreviate their shapes as CMBX, SFBX, CMTI, CMTT and so on.
_BOLD = re.compile(
    r"(?i:bold|black|heavy|demi|semib|-medi(?:ital)?$)|[-.,_](?:B[dI]?|bi?)(?:It|Cn)?$|Bd|Blk|^(?:CM|SF|EC|CS)(?:SS)?(?:BX|B\d|SX|BI)|W[6-9]$"
)
# A name like "F3" or "CIDFont+F1" does not indicate the weight. A descriptive name includes "Bold" if it applies.
_DESCRIPTIVE_NAME = re.compile(r"(?!Font)[A-Z][a-z]{3}|[a-z]{5}|^(?:CM|SF|LM|MS)")
_ITALIC = re.compile(r"(?i:ital|obli|slant)|It$|[-.,_](?:B?I|b?i)$|^(?:CM|SF|EC|CS)(?:BX)?(?:TI|SL|BI|SSI)")
_MONOSPACED = re.compile(
    r"(?i:mono(?!type)|courier|consol|menlo|monaco|(?<!american)typewriter|nimbusmon|(?<!uni)code(?:pro|-|$)|txtt|t1xtt|zi4)|^(?:CM|SF|EC)(?:SL|I)?TT"
)
# Font descriptor flags (ISO 32000, 9.8.2).
_ITALIC_FLAG, _FORCE_BOLD_FLAG = 1 << 6, 1 << 18
# Weights are estimated from stem widths, which overestimates many regular fonts.
_MIN_BOLD_WEIGHT = 650
# Text with a larger shear is synthetic italic.
_MIN_ITALIC_SHEAR = 0.15
# Text rendering modes (ISO 32000, 9.3.6).
_FILL_AND_STROKE, _INVISIBLE = 2, 3
# An OCR layer follows its scan, which may be skewed by this much.
_MAX_SKEW_DEGREES = 5


@lru_cache(maxsize=1024)
def infer_font_style(name: str, flags: int, weight: int) -> Style:
    """Return the style of a font, without size or colour."""
    name = _SUBSET_PREFIX.sub("", name)
    has_bold_descriptor = bool(flags & _FORCE_BOLD_FLAG or weight >= _MIN_BOLD_WEIGHT) and not _DESCRIPTIVE_NAME.search(
        name
    )
    return Style(
        font=name,
        bold=has_bold_descriptor or bool(_BOLD.search(name)),
        italic=bool(flags & _ITALIC_FLAG or _ITALIC.search(name)),
        monospaced=bool(_MONOSPACED.search(name)),
    )


@lru_cache(maxsize=4096)
def make_text_state(
    base_style: Style, size: float, matrix: tuple[float, float, float, float], render_mode: float, color: int
) -> TextState:
    """Return the state for `base_style` at font size `size`. `matrix` maps text space to PDF space."""
    a, b, c, d = matrix
    if not math.isfinite(size * a * d * b * c):
        return TextState(base_style, 0)
    horizontal_scale = math.hypot(a, b) or 1.0
    vertical_scale = abs(a * d - b * c) / horizontal_scale
    angle = round(math.degrees(math.atan2(b * size, a * size))) % 360
    is_ocr_layer = render_mode == _INVISIBLE
    if is_ocr_layer and (angle + _MAX_SKEW_DEGREES) % 90 <= 2 * _MAX_SKEW_DEGREES:
        angle = (angle + _MAX_SKEW_DEGREES) // 90 % 4 * 90
    style = Style(
        base_style.font,
        round(abs(size) * vertical_scale, 1),
        base_style.bold or render_mode == _FILL_AND_STROKE,
        base_style.italic or abs(a * c + b * d) > _MIN_ITALIC_SHEAR * horizontal_scale * vertical_scale,
        base_style.monospaced and not is_ocr_layer,
        color,
        is_ocr_layer,
    )
    return TextState(style, angle, a * d < b * c)
