"""CMaps: how a font's strings split into codes, and what the codes map to (ISO 32000, 9.7.5 and 9.10)."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache
from itertools import takewhile
from typing import Generic, TypeVar

from refinedoc_loaders.extraction.pypdf.tokenizer import iterate_operations, parse_string, split_tokens

_Value = TypeVar("_Value")

# Each code space is tried at every code. Real CMaps have fewer than ten.
_MAX_CODE_SPACE_COUNT = 100
_MAX_CID_DIGITS = 5  # a CID is at most 65,535
_DOUBLE_BYTE = rb"[\x81-\xfe].|."
# Predefined CMaps are named after their encoding: (pattern of the name, codec, pattern of one code).
_PREDEFINED_CMAPS = [
    ("UCS2|UTF16", "utf-16-be", rb"[\xd8-\xdb]...|.."),
    ("UTF32", "utf-32-be", rb"...."),
    ("UTF8", "utf-8", rb".[\x80-\xbf]{0,3}"),
    ("RKSJ", "cp932", rb"[\x81-\x9f\xe0-\xfc].|."),
    ("^GB", "gb18030", rb"[\x81-\xfe]\d..|" + _DOUBLE_BYTE),
    ("B5", "big5hkscs", _DOUBLE_BYTE),
    ("^KSC", "cp949", _DOUBLE_BYTE),
    ("^EUC", "euc_jp", _DOUBLE_BYTE),
]
# Adobe's collections number characters in the order of a national standard. Each range is (first CID, codec,
# rows of the standard). Rarer characters, which follow no standard, stay unmapped.
_COLLECTIONS = {
    "Japan1": [(633, "euc_jp", range(1, 8)), (1125, "euc_jp", range(16, 85))],
    "GB1": [(96, "gb2312", range(1, 6)), (940, "gb2312", range(16, 88))],
    "Korea1": [(101, "euc_kr", range(1, 2)), (1086, "euc_kr", range(16, 41))],
    "CNS1": [],
}
# CIDs at which a collection differs from its codec.
_COLLECTION_OVERRIDES = {
    "Japan1": {61: "¥", 291: "¥", 7478: "♂", 7479: "─"},
    "GB1": {99: "·", 105: "—"},
    "Korea1": {109: "–", 110: "—"},
}
_ASCII = "".join(map(chr, range(0x20, 0x7F)))
# Half-width and vertical forms.
_JAPANESE_FORMS = {
    231: _ASCII,
    7887: "、。￣＿ー―‐〜‖｜…‥（）〔〕［］｛｝〈〉《》「」『』【】＝ぁぃぅぇぉっゃゅょゎァィゥェォッャュョヮヵヶ",
}


class RangeMap(Generic[_Value]):
    """Values for ranges of codes. Nothing is expanded, since a page uses few of a font's codes."""

    def __init__(self, ranges: list[tuple[int, int, _Value]]) -> None:
        self._value_by_code = {first: value for first, last, value in ranges if first == last}
        self._ranges = sorted(
            (code_range for code_range in ranges if code_range[0] < code_range[1]), key=lambda code_range: code_range[0]
        )
        self._range_starts = [first for first, _, _ in self._ranges]

    def find_range(self, code: int) -> tuple[_Value, int] | None:
        """Return the value of the range that contains `code`, and the offset of `code` in that range."""
        if code in self._value_by_code:
            return self._value_by_code[code], 0
        if index := bisect_right(self._range_starts, code):
            first, last, value = self._ranges[index - 1]
            if code <= last:
                return value, code - first
        return None


class CMap:
    """A /ToUnicode stream, or a composite font's /Encoding: the `name` of a predefined CMap, or a stream."""

    def __init__(self, content: bytes, name: str = "") -> None:
        mappings: list[tuple[int, int, bytes]] = []
        code_spaces: list[bytes] = []
        for operands, operator in iterate_operations(content):
            if operator in (b"endbfchar", b"endcidchar", b"endbfrange", b"endcidrange"):
                mappings += _parse_mappings(iter(split_tokens(operands)), is_range=operator.endswith(b"range"))
            elif operator == b"endcodespacerange":
                range_bounds = list(map(parse_string, split_tokens(operands)))
                code_spaces += filter(None, map(_build_range_pattern, range_bounds[::2], range_bounds[1::2]))
            elif operator == b"usecmap":
                name = operands.decode("latin-1").strip().removeprefix("/")
        self._targets = RangeMap(mappings)
        self._code_spaces = code_spaces
        self.codec, self._default_code_pattern = next(
            (predefined[1:] for predefined in _PREDEFINED_CMAPS if re.search(predefined[0], name)), ("", b"..")
        )

    def compile_code_pattern(self) -> re.Pattern[bytes]:
        return re.compile(
            b"|".join([*self._code_spaces[:_MAX_CODE_SPACE_COUNT], self._default_code_pattern]), re.DOTALL
        )

    def get_cid(self, code: int) -> int | None:
        match = self._targets.find_range(code)
        return int(match[0]) + match[1] if match and match[0].isdigit() and len(match[0]) <= _MAX_CID_DIGITS else None

    def get_text(self, code: int) -> str:
        match = self._targets.find_range(code)
        if not match or match[0][0] not in b"<(":
            return ""
        target = parse_string(match[0])
        target = target.rjust(len(target) + len(target) % 2, b"\0")
        last = (int.from_bytes(target[-2:]) + match[1]) % 0x10000
        return (target[:-2] + last.to_bytes(2)).decode("utf-16-be", "ignore").strip("\0")


def _parse_mappings(stream: Iterator[bytes], is_range: bool) -> Iterator[tuple[int, int, bytes]]:
    for token in stream:
        first = int.from_bytes(parse_string(token))
        last = int.from_bytes(parse_string(next(stream, token))) if is_range else first
        target = next(stream, b"<>")
        if target == b"[":
            yield from ((code, code, element) for code, element in enumerate(takewhile(b"]".__ne__, stream), first))
        else:
            yield first, last, target


def _build_range_pattern(low: bytes, high: bytes) -> bytes:
    return b"".join(
        rb"[\x%02x-\x%02x]" % tuple(sorted(range_bounds)) for range_bounds in zip(low[:4], high, strict=False)
    )


def get_collection_character(ordering: str, cid: int) -> str:
    """Return the character of `cid` in the Adobe collection `ordering`, or ""."""
    return _build_collection(ordering).get(cid, "") if ordering in _COLLECTIONS else ""


@cache
def _build_collection(ordering: str) -> dict[int, str]:
    characters_by_first_cid = {1: _ASCII} | (_JAPANESE_FORMS if ordering == "Japan1" else {})
    for first, codec, rows in _COLLECTIONS[ordering]:
        codes = (bytes([0xA0 + row, cell]) for row in rows for cell in range(0xA1, 0xFF))
        characters_by_first_cid[first] = "".join(code.decode(codec, "ignore") for code in codes)
    character_by_cid = {
        cid: character
        for first, characters in characters_by_first_cid.items()
        for cid, character in enumerate(characters, first)
    }
    return character_by_cid | _COLLECTION_OVERRIDES.get(ordering, {})
