"""Read pypdf's objects. An entry that is missing or of the wrong type counts as empty, as it does in viewers."""

import zlib
from collections.abc import Iterator
from typing import Any

from pypdf import get_configuration
from pypdf.filters import decode_stream_data
from pypdf.generic import (
    ArrayObject,
    IndirectObject,
    NameObject,
    NullObject,
    StreamObject,
    TextStringObject,
    create_string_object,
)

Dictionary = dict[str, Any]
# The largest real number (ISO 32000, C.2). A larger one is damage, and would overflow in arithmetic.
_MAX_NUMBER = 3.403e38
_ZLIB_HEADER_BYTES = 2


def resolve_reference(item: Any) -> Any:
    if isinstance(item, IndirectObject):
        item = item.get_object()
    return None if type(item) is NullObject else item


def get_entry(item: Any, *keys: str) -> Any:
    """Return the value at the path `keys` below `item`, or None."""
    item = resolve_reference(item)
    for key in keys:
        item = resolve_reference(item.get(key)) if isinstance(item, dict) else None
    return item


def get_dictionary(item: Any, *keys: str) -> Dictionary:
    value = get_entry(item, *keys)
    return value if isinstance(value, dict) else {}


def get_array(item: Any, *keys: str) -> list[Any]:
    """The elements are not resolved, since that may parse much of the file."""
    value = get_entry(item, *keys)
    return value if isinstance(value, list) else []


def get_number(item: Any, *keys: str, default: float = 0.0) -> float:
    value = get_entry(item, *keys)
    return float(value) if isinstance(value, int | float) and abs(value) <= _MAX_NUMBER else default


def get_numbers(item: Any, *keys: str) -> list[float]:
    return [get_number(element) for element in get_array(item, *keys)]


def get_name(item: Any, *keys: str) -> str:
    value = get_entry(item, *keys)
    return value.removeprefix("/") if isinstance(value, str) else ""


def read_stream(item: Any, *keys: str) -> bytes:
    """Return a stream's decoded data. `get_data` would cache every page's content in memory."""
    value = get_entry(item, *keys)
    if not isinstance(value, StreamObject):
        return b""
    return decode_stream_data(value) if get_entry(value, "/Filter") else value.get_data()


def has_corrupt_deflate_data(stream: StreamObject) -> bool:
    """pypdf does not raise for such a stream: it returns whatever it could inflate, which may be nothing."""
    filters = get_array(stream, "/Filter") or [get_entry(stream, "/Filter")]
    flate_indexes = [index for index, name in enumerate(map(get_name, filters)) if name in ("FlateDecode", "Fl")]
    if not flate_indexes:
        return False
    outer_stream = StreamObject()
    outer_stream.set_data(StreamObject.get_data(stream))  # the base class returns the data undecoded
    outer_stream[NameObject("/Filter")] = ArrayObject(map(resolve_reference, filters[: flate_indexes[0]]))
    try:
        # As raw deflate data, since viewers ignore a wrong checksum.
        deflate_data = decode_stream_data(outer_stream)[_ZLIB_HEADER_BYTES:]
        zlib.decompressobj(-zlib.MAX_WBITS).decompress(deflate_data, get_configuration().zlib_maximum_output_length)
    except zlib.error:
        return True
    return False


def get_text(item: Any, *keys: str) -> str:
    value = get_entry(item, *keys)
    if isinstance(value, TextStringObject):
        return decode_text(value.original_bytes)
    return decode_text(value if isinstance(value, bytes) else read_stream(value)) or get_name(value)


def decode_text(string: bytes) -> str:
    """Decode a text string (ISO 32000-2, 7.9.2.2)."""
    if string.startswith((b"\xfe\xff", b"\xff\xfe")):
        return string.decode("utf-16", "ignore")
    if string.startswith(b"\xef\xbb\xbf"):
        return string.decode("utf-8-sig", "ignore")
    decoded = create_string_object(string)
    return str(decoded) if isinstance(decoded, str) else string.decode("latin-1")


def iterate_chain(item: Any, key: str) -> Iterator[Dictionary]:
    """Yield `item` and the dictionaries that are linked from it through `key`, each once."""
    visited_ids = set()
    node = get_dictionary(item)
    while node and id(node) not in visited_ids:
        visited_ids.add(id(node))
        yield node
        node = get_dictionary(node, key)


def iterate_tree(root: Any, key: str) -> Iterator[tuple[Any, Any]]:
    """Yield the key-value pairs of a name tree (`key` is /Names) or a number tree (/Nums)."""
    visited_ids = set()
    pending = [root]
    while pending:
        node = get_dictionary(pending.pop())
        if node and id(node) not in visited_ids:
            visited_ids.add(id(node))
            pairs = get_array(node, key)
            yield from zip(map(resolve_reference, pairs[::2]), pairs[1::2], strict=False)
            pending += reversed(get_array(node, "/Kids"))
