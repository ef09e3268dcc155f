"""The characters that a simple font's codes map to when it has no /ToUnicode entry for them (ISO 32000, 9.6.6)."""

import io
import re
from contextlib import suppress
from functools import cache, lru_cache

from fontTools.agl import toUnicode
from fontTools.encodings.StandardEncoding import StandardEncoding

from refinedoc_loaders.extraction.backend import DamagedPageError
from refinedoc_loaders.extraction.pypdf.error_handling import translate_library_errors
from refinedoc_loaders.extraction.pypdf.objects import (
    Dictionary,
    decode_text,
    get_array,
    get_dictionary,
    get_entry,
    get_name,
    get_number,
    read_stream,
)
from refinedoc_loaders.extraction.pypdf.standard_fonts import SYMBOLIC_FONTS, get_symbolic_encoding

_CODE_COUNT = 256
_CODECS = {"WinAnsiEncoding": "cp1252", "MacRomanEncoding": "mac_roman"}
_TYPE1_ENCODING_ENTRY = re.compile(rb"\bdup\s+(\d{1,3})\s*/([^\s/]+)\s+put\b")
# pdfTeX names each glyph of a bitmap font after its code.
_NUMBERED_GLYPH_NAME = re.compile(r"a([0-9]{1,3})")
# The Adobe Glyph List requires upper-case digits, which some producers ignore.
_UNICODE_GLYPH_NAME = re.compile(r"uni[0-9A-Fa-f]{4}")
# TeX's mathematical fonts name each size of a delimiter or an operator, as in "parenleftbigg" and "summationtext".
_TEX_SIZE_SUFFIX = re.compile(r"(?:[bB]igg?|text|display|wide(?:r|st)?)$")
# Common glyphs of TeX's mathematical fonts that the Adobe Glyph List lacks.
_TEX_GLYPHS = {
    "angbracketleft": "⟨",
    "angbracketright": "⟩",
    "bardbl": "‖",
    "ceilingleft": "⌈",
    "ceilingright": "⌉",
    "epsilon1": "ϵ",
    "floorleft": "⌊",
    "floorright": "⌋",
    "greatermuch": "≫",
    "hat": "ˆ",
    "latticetop": "⊤",
    "lessmuch": "≪",
    "lscript": "ℓ",
    "mapsto": "↦",
    "negationslash": "⁄",
    "prime": "′",
    "rho1": "ϱ",
    "similarequal": "≃",
    "square": "□",
    "star": "⋆",
    "triangle": "△",
    "vextenddouble": "‖",
    "vextendsingle": "⏐",
}


def read_encoding(font: Dictionary) -> dict[int, str]:
    """Return the text of each code of the simple font `font`. The text of an unmapped code is "" or absent."""
    base_font = get_name(font, "/BaseFont")
    base_encoding = get_name(font, "/Encoding") or get_name(font, "/Encoding", "/BaseEncoding")
    encoding = dict(_get_named_encoding(base_encoding or (base_font if base_font in SYMBOLIC_FONTS else "")))
    if not base_encoding and get_name(font, "/Subtype") in ("Type1", "MMType1"):
        # A damaged font program leaves the standard encoding in effect.
        with suppress(DamagedPageError), translate_library_errors():
            glyph_names = _read_built_in_glyph_names(get_dictionary(font, "/FontDescriptor"))
            encoding |= {code: text for code, name in glyph_names.items() if (text := _decode_glyph_name(name))}
    code = 0
    for item in map(get_entry, get_array(font, "/Encoding", "/Differences")):
        if isinstance(item, str):
            encoding[code] = _decode_glyph_name(get_name(item), base_font == "ZapfDingbats")
            code += 1
        else:
            code = int(get_number(item, default=code))
    return {code: text for code, text in encoding.items() if text >= " "}


@cache
def _get_standard_encoding() -> dict[int, str]:
    """Undefined codes are read as Latin-1, which is what producers that omit /Encoding usually write."""
    return {code: toUnicode(name) or chr(code) for code, name in enumerate(StandardEncoding)}


def _get_named_encoding(name: str) -> dict[int, str]:
    if name in SYMBOLIC_FONTS:
        return get_symbolic_encoding(name)
    if name in _CODECS:
        return {code: bytes([code]).decode(_CODECS[name], "ignore") or chr(code) for code in range(_CODE_COUNT)}
    if name == "PDFDocEncoding":
        return {code: decode_text(bytes([code])) for code in range(_CODE_COUNT)}
    return _get_standard_encoding()


def _read_built_in_glyph_names(descriptor: Dictionary) -> dict[int, str]:
    """Return the glyph name of each code in the encoding of an embedded Type 1 or CFF font program."""
    if program := read_stream(descriptor, "/FontFile"):
        clear_text = program.partition(b"eexec")[0].partition(b"/Encoding")[2]
        return {int(code): name.decode("latin-1") for code, name in _TYPE1_ENCODING_ENTRY.findall(clear_text)}
    if program := read_stream(descriptor, "/FontFile3"):
        from fontTools.cffLib import CFFFontSet  # slow to import

        font_set = CFFFontSet()
        font_set.decompile(io.BytesIO(program), None)
        # A predefined encoding is given by its name.
        if len(font_set) and isinstance(glyph_names := font_set[0].Encoding, list):
            return {code: name for code, name in enumerate(glyph_names) if isinstance(name, str)}
    return {}


@lru_cache(maxsize=4096)
def _decode_glyph_name(name: str, is_dingbat: bool = False) -> str:
    """Return the text of the glyph `name`, such as "eacute", "f_f_i", "a.sc" or "uni0041", or "" if it is unknown."""
    if _UNICODE_GLYPH_NAME.fullmatch(name):
        name = f"uni{name[3:].upper()}"
    if text := toUnicode(name, is_dingbat):
        return str(text)
    if match := _NUMBERED_GLYPH_NAME.fullmatch(name):
        return chr(int(match[1])) if int(match[1]) < _CODE_COUNT else ""
    base_name = _TEX_SIZE_SUFFIX.sub("", name)
    return _TEX_GLYPHS.get(base_name) or str(toUnicode(base_name))
