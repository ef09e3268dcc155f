"""Split content streams and CMaps into operations.

pypdf's own parser builds an object for every operand, which takes longer than all the rest of this engine. Here
operands stay bytes until they are needed. No pattern backtracks, and an unterminated token extends to the end.
"""

import io
import re
from collections.abc import Iterator
from functools import lru_cache, reduce
from typing import Any

from pypdf.generic import NameObject, read_object

# Parentheses nest within a string, and a regular expression can match only a fixed depth.
_MAX_PARENTHESIS_DEPTH = 12
# No operator takes more than a few numbers, and an unbounded list of them would exhaust memory.
_MAX_NUMERIC_OPERAND_BYTES = 4096
_STRING = reduce(
    lambda inner, _: rb"\((?:[^()\\]++|\\.|%s)*+\)?" % inner, range(_MAX_PARENTHESIS_DEPTH), rb"\((?:[^)\\]++|\\.)*+\)?"
)
_REGULAR_CHARACTER = rb"[^\s\0()<>\[\]{}/%]"
_NAME, _HEX, _COMMENT = rb"/%s*+" % _REGULAR_CHARACTER, rb"<[^<>]*+>?", rb"%[^\r\n]*+"
_OPERAND = b"|".join([rb"[^A-Za-z'\"(</%]++", _NAME, _STRING, b"<<", _HEX, _COMMENT, b"true|false|null"])
# Image data may contain "EI" by chance, but is then not followed by printable text.
_INLINE_IMAGE = rb"ID\s.*?(?:EI(?=\s[\s -~]{8}|\s[\s -~]{0,7}\Z|\Z)|\Z)"
_OPERATION = re.compile(rb"((?:%s)*+)(?:(?=ID\s)%s|([A-Za-z]++\*?|['\"])|\Z)" % (_OPERAND, _INLINE_IMAGE), re.DOTALL)
_TOKEN = re.compile(b"|".join([_STRING, rb"[-+.\d]++", b"<<", _HEX, _NAME, rb"[\[\]]", _COMMENT]), re.DOTALL)
_NUMBER = re.compile(rb"-?(?:\d+\.?\d*|\.\d+)")
_NOT_HEX = bytes(set(range(256)) - set(b"0123456789abcdefABCDEF"))
_ESCAPE = re.compile(rb"\\([0-7]{1,3}|\r\n|.)", re.DOTALL)
_BYTES_BY_ESCAPE = {
    b"n": b"\n",
    b"r": b"\r",
    b"t": b"\t",
    b"b": b"\b",
    b"f": b"\f",
    b"\n": b"",
    b"\r": b"",
    b"\r\n": b"",
}
_BYTES_BY_ESCAPE |= {b"%0*o" % (digits, code): bytes([code % 256]) for code in range(512) for digits in (1, 2, 3)}


def iterate_operations(content: bytes) -> Iterator[tuple[Any, ...]]:
    """Yield the unparsed operands and the operator of each operation. Inline image data has the operator None."""
    return map(re.Match.groups, _OPERATION.finditer(content))


def split_tokens(operands: bytes) -> list[bytes]:
    tokens = _TOKEN.findall(operands)
    return [token for token in tokens if token[:1] != b"%"] if b"%" in operands else tokens


def parse_numbers(operands: bytes) -> list[float]:
    operands = operands[-_MAX_NUMERIC_OPERAND_BYTES:]
    try:
        return list(map(float, operands.split()))
    except ValueError:
        return [
            float(digits)
            for token in split_tokens(operands)
            if token[0] not in b"/(<"
            for digits in _NUMBER.findall(token)
        ]


def parse_string(token: bytes) -> bytes:
    """Return the bytes of a literal or hexadecimal string."""
    if token.startswith(b"<"):
        digits = token.translate(None, _NOT_HEX)
        return bytes.fromhex((digits + b"0" if len(digits) % 2 else digits).decode())
    if b"\\" in token:
        return _ESCAPE.sub(lambda match: _BYTES_BY_ESCAPE.get(match[1], match[1]), token[1:-1])
    return token[1:-1]


@lru_cache(maxsize=1024)
def parse_name(token: bytes) -> str:
    """Return the name `token` as pypdf represents it in a dictionary key."""
    parsed = read_object(io.BytesIO(token + b" "), None) if token.startswith(b"/") else None
    return parsed if isinstance(parsed, NameObject) else ""
