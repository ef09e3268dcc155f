"""The encodings and glyph widths of the 14 standard fonts, which a PDF may use without defining (ISO 32000, 9.6.2)."""

import json
import unicodedata
from functools import cache
from importlib.resources import files
from typing import Any

from refinedoc_loaders.model.style import Style

# In thousandths of an em.
_COURIER_WIDTH, _DEFAULT_WIDTH = 600, 500
_FIRST_ENCODED_CODE = 32
# By (bold, italic). Helvetica's oblique styles have the widths of its upright styles.
_TIMES_FONTS = {
    (False, False): "Times-Roman",
    (True, False): "Times-Bold",
    (False, True): "Times-Italic",
    (True, True): "Times-BoldItalic",
}
SYMBOLIC_FONTS = ("Symbol", "ZapfDingbats")


def get_symbolic_encoding(font_name: str) -> dict[int, str]:
    """Return the built-in encoding of one of `SYMBOLIC_FONTS`. An undefined code maps to NUL."""
    return dict(enumerate(_load_metrics()["encodings"][font_name], _FIRST_ENCODED_CODE))


def get_standard_width(style: Style, text: str) -> int:
    """Return the width of the glyph for `text` in the standard font closest to `style`, in thousandths of an em."""
    if style.monospaced:
        return _COURIER_WIDTH
    if style.font in SYMBOLIC_FONTS:
        widths = _get_widths(style.font)
    elif "Times" in style.font:
        widths = _get_widths(_TIMES_FONTS[style.bold, style.italic])
    else:
        widths = _get_widths("Helvetica-Bold" if style.bold else "Helvetica")
    # An accented letter is as wide as its base letter, and a no-break space as a space.
    return widths.get(text) or widths.get(unicodedata.normalize("NFKD", text)[:1], _DEFAULT_WIDTH)


@cache
def _get_widths(font_name: str) -> dict[str, int]:
    characters_by_width = _load_metrics()["characters_by_width"][font_name]
    return {character: int(width) for width, characters in characters_by_width.items() for character in characters}


@cache
def _load_metrics() -> Any:
    return json.loads(files(__package__).joinpath("standard_fonts.json").read_bytes())
