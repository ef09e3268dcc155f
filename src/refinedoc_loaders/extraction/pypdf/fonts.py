"""The characters and widths of a font's glyphs."""

from functools import cached_property
from statistics import median
from typing import Any, NamedTuple

from refinedoc_loaders.extraction.fonts import infer_font_style
from refinedoc_loaders.extraction.pypdf.cmaps import CMap, RangeMap, get_collection_character
from refinedoc_loaders.extraction.pypdf.encodings import read_encoding
from refinedoc_loaders.extraction.pypdf.objects import (
    Dictionary,
    get_array,
    get_dictionary,
    get_entry,
    get_name,
    get_number,
    get_numbers,
    read_stream,
)
from refinedoc_loaders.extraction.pypdf.standard_fonts import get_standard_width
from refinedoc_loaders.model.style import Style

# Widths are given in thousandths of an em.
_GLYPH_SPACE_UNIT = 0.001
_TYPICAL_WIDTH_EM = 0.5
# A Type 3 font's matrix need not scale glyphs to one em. It does if their median width is in this range.
_PLAUSIBLE_WIDTH_RANGE_EM = (0.2, 1.2)
# Older Chinese software declares these system fonts as simple ones, and writes GBK in them.
_GBK_FONTS = ("宋体", "楷体", "黑体", "仿宋", "新宋")


class Glyph(NamedTuple):
    text: str
    width: float  # at a font size of 1
    is_space: bool  # whether word spacing applies
    unmapped: bool


class Font(dict[Any, Glyph]):
    """Glyphs by character code, each computed on first use."""

    is_vertical = False
    em = 1.0  # at a font size of 1

    def __init__(self, font: Dictionary, descriptor_owner: Dictionary) -> None:
        self.style = _get_font_style(descriptor_owner)
        self._to_unicode = CMap(read_stream(font, "/ToUnicode"))

    def get_glyphs(self, string: bytes) -> list[Glyph]:
        return list(map(self.__getitem__, string))


def load_font(font: Dictionary) -> Font:
    if get_name(font, "/Subtype") == "Type0":
        return _CompositeFont(font)
    if get_name(font, "/BaseFont").startswith(_GBK_FONTS) and not get_entry(font, "/FontDescriptor", "/FontFile2"):
        return _CompositeFont({"/Encoding": "/GBK-EUC-H", "/DescendantFonts": [font]})
    return _SimpleFont(font)


def _get_font_style(font: Dictionary) -> Style:
    descriptor = get_dictionary(font, "/FontDescriptor")
    # Without /FontWeight, PDFium estimates this weight from the stem width.
    stem = get_number(descriptor, "/StemV")
    weight = get_number(descriptor, "/FontWeight") or min(5 * stem, 4 * stem + 140)
    style = infer_font_style(get_name(font, "/BaseFont"), int(get_number(descriptor, "/Flags")), int(weight))
    return style._replace(italic=style.italic or get_number(descriptor, "/ItalicAngle") < 0)


class _SimpleFont(Font):
    def __init__(self, font: Dictionary) -> None:
        super().__init__(font, font)
        self._font = font
        unit = _GLYPH_SPACE_UNIT
        widths = get_numbers(font, "/Widths")
        self._is_type3 = get_name(font, "/Subtype") == "Type3"
        if self._is_type3:
            unit = [*get_numbers(font, "/FontMatrix"), _GLYPH_SPACE_UNIT][0]
            median_width = abs(unit) * median([width for width in widths if width] or [0])
            if median_width and not _PLAUSIBLE_WIDTH_RANGE_EM[0] < median_width < _PLAUSIBLE_WIDTH_RANGE_EM[1]:
                self.em = median_width / _TYPICAL_WIDTH_EM
        self._widths = {code: width * unit for code, width in enumerate(widths, int(get_number(font, "/FirstChar")))}
        self._missing_width = get_number(font, "/FontDescriptor", "/MissingWidth") * unit

    def __missing__(self, code: int) -> Glyph:
        text = self._to_unicode.get_text(code)
        # A name such as /a65 for code 65 only repeats the code, so the glyph is unmapped.
        if not text and not (self._is_type3 and f"/a{code}" in get_array(self._font, "/Encoding", "/Differences")):
            text = self._encoding.get(code, "")
        if self._widths:
            width = self._widths.get(code, self._missing_width)
        else:
            width = get_standard_width(self.style, self._encoding.get(code, "")) * _GLYPH_SPACE_UNIT
        self[code] = Glyph(text or chr(code), width, code == 32, not text)
        return self[code]

    @cached_property
    def _encoding(self) -> dict[int, str]:
        """Read on first use: most fonts have a complete /ToUnicode, so their programs need not be parsed."""
        return read_encoding(self._font)


class _CompositeFont(Font):
    def __init__(self, font: Dictionary) -> None:
        descendants = get_entry(font, "/DescendantFonts")
        descendant = get_dictionary(descendants[0] if isinstance(descendants, list) and descendants else descendants)
        super().__init__(font, descendant)
        encoding = get_entry(font, "/Encoding")
        self._encoding = CMap(read_stream(encoding), get_name(encoding) or get_name(encoding, "/UseCMap"))
        self._split_codes = self._encoding.compile_code_pattern().findall
        self._ordering = get_name(descendant, "/CIDSystemInfo", "/Ordering")
        self._is_unicode = get_name(font, "/ToUnicode").startswith("Identity")
        self.is_vertical = get_name(encoding).endswith("V") or get_number(encoding, "/WMode") == 1
        if self.is_vertical:
            self._unit, self._widths = -_GLYPH_SPACE_UNIT, _read_widths(get_array(descendant, "/W2"), 3)
            self._default_width = [*get_numbers(descendant, "/DW2")[1:], -1000][0]
        else:
            self._unit, self._widths = _GLYPH_SPACE_UNIT, _read_widths(get_array(descendant, "/W"), 1)
            self._default_width = get_number(descendant, "/DW", default=1000)

    def get_glyphs(self, string: bytes) -> list[Glyph]:
        return list(map(self.__getitem__, self._split_codes(string)))

    def __missing__(self, string: bytes) -> Glyph:
        code, codec = int.from_bytes(string), self._encoding.codec
        cid = self._encoding.get_cid(code)
        if codec and cid is None:
            text = string.decode(codec, "ignore")
            # Without the CMap itself only ASCII's CIDs are known. The rest are ideographs, of one width.
            cid = ord(text) - 31 if len(text) == 1 and text.isascii() else -1
        else:
            cid = code if cid is None else cid
            text = string.decode("utf-16-be", "ignore") if self._is_unicode else ""
        text = self._to_unicode.get_text(code) or text or get_collection_character(self._ordering, cid)
        width_range = self._widths.find_range(cid)
        width = (width_range[0] if width_range else self._default_width) * self._unit
        if codec and len(string) == 1 and not width_range and not self.is_vertical:
            width = _TYPICAL_WIDTH_EM
        self[string] = Glyph(text or chr(code % 0x10000), width, string == b" ", not text)
        return self[string]


def _read_widths(items: list[Any], stride: int) -> RangeMap[float]:
    """/W and /W2 hold `first [metrics...]` and `first last metrics`, with `stride` numbers for each glyph."""
    ranges: list[tuple[int, int, float]] = []
    index = 0
    while index + 1 < len(items):
        first, second = int(get_number(items[index])), get_entry(items[index + 1])
        if isinstance(second, list):
            ranges += ((cid, cid, width) for cid, width in enumerate(get_numbers(second)[::stride], first))
            index += 2
        else:
            ranges += ((first, int(get_number(second)), get_number(width)) for width in items[index + 2 : index + 3])
            index += 2 + stride
    return RangeMap(ranges)
