"""Read the few objects that PDFium does not expose from the file's bytes.

Importing pypdf takes longer than parsing a typical file. Objects are returned unparsed, and as b"" if they are missing,
damaged or in an encrypted object stream.
"""

import base64
import binascii
import re
import zlib
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

_STANDARD_INFO_KEYS = b"Title Author Subject Keywords Creator Producer CreationDate ModDate".split()
_NAME = re.compile(rb"/([^\s\0/<>\[\]()%]{1,127})")
_NAME_ESCAPE = re.compile(rb"#([0-9A-Fa-f]{2})")
_CRYPT_FILTER = re.compile(rb"/St[mr]F\s*/?(\w+)")
_INTEGER = re.compile(rb"\d{1,10}")
_REFERENCE = re.compile(rb"(\d{1,10})\s+\d{1,5}\s+R")
_START_XREF = re.compile(rb"startxref\s*(\d{1,10})")
_XREF_KEYWORD = re.compile(rb"\s*xref")
_XREF_SUBSECTION = re.compile(rb"\s*(\d{1,10})\s+(\d{1,10})\s+")
_XREF_ENTRY = re.compile(rb"(\d{10}) \d{5} n")
_TRAILER = re.compile(rb"\s*trailer(.{0,4096}?)(?:startxref|\Z)", re.DOTALL)
_OBJECT_HEADER = re.compile(rb"\s*(\d{1,10})\s+\d{1,5}\s+obj")
_DICTIONARY_END = re.compile(rb"endobj|(?<=>>)\s*stream[ \t]*(?:\r\n|\r|\n)")
_XREF_ENTRY_BYTES = 20
_PNG_UP_FILTER = 2
# Bounds on the work for a hostile file: each incremental update adds one section, and an object may be a large array.
_MAX_SECTION_COUNT, _MAX_OBJECT_BYTES, _MAX_STREAM_BYTES = 256, 2**20, 2**24
_CHUNK_BYTES = 2**20
# A lookup alternates between a few cross-reference and object streams. A deeper page tree has a cycle.
_CACHED_STREAM_COUNT, _MAX_PAGE_TREE_DEPTH = 4, 64

# The types of cross-reference entry (ISO 32000, 7.5.8.3).
_AT_OFFSET, _IN_OBJECT_STREAM = 1, 2
# An entry's type, and the byte offset of the object or the number of its object stream.
_XrefEntry = tuple[int, int]
# The byte offset of a cross-reference stream, or the first number, count and offset of each subsection of a table.
# Plain data, because a cached bound method would form a reference cycle that keeps the file's bytes alive.
_SectionLocation = int | list[tuple[int, int, int]]


class RawObjectReader:
    def __init__(self, data: bytes) -> None:
        self._data = data
        self._header_offset = max(data.find(b"%PDF-"), 0)  # offsets count from here
        self._page_counts: dict[int, int] = {}  # by the object number of a page tree node
        self._streams: dict[int, tuple[bytes, bytes]] = {}  # by offset

    @cached_property
    def catalog(self) -> bytes:
        return self._read_object(self._find_trailer_reference(b"Root"))

    def read_info_keys(self) -> list[bytes]:
        """Return the names that may be keys of the Info dictionary. PDFium returns values, but cannot list keys."""
        names = _parse_names(self._read_object(self._find_trailer_reference(b"Info")))
        return list(dict.fromkeys([*_STANDARD_INFO_KEYS, *names]))

    def read_xmp_packet(self, max_length: int) -> bytes:
        return self._read_stream(self._find_entry(_find_reference(self.catalog, b"Metadata"))[1], max_length)[1]

    def read_role_map(self) -> dict[str, str]:
        tree_root = self._read_object(_find_reference(self.catalog, b"StructTreeRoot")) or self.catalog
        role_map = self._read_object(_find_reference(tree_root, b"RoleMap")) or tree_root.partition(b"/RoleMap")[2]
        names = [name.decode(errors="replace") for name in _parse_names(role_map.partition(b">>")[0])]
        return dict(zip(names[::2], names[1::2], strict=False))

    def read_crypt_filters(self) -> tuple[int, list[str]]:
        """Return the /V of the encryption dictionary, or 0, and the values of its /StmF and /StrF."""
        encryption = self._read_object(self._find_trailer_reference(b"Encrypt"))
        filter_names = [name.decode("latin-1") for name in _CRYPT_FILTER.findall(encryption)]
        return [*_find_integers(encryption, b"V"), 0][0], filter_names

    def may_have_damaged_content(self, page_index: int) -> bool:
        """Return True if a content stream of the page is missing, or its deflate data is corrupt."""
        for number in self._resolve_references(self._find_page(page_index), b"Contents"):
            dictionary, content = self._read_encoded_stream(self._find_entry(number)[1], _MAX_STREAM_BYTES)
            if dictionary.strip() in (b"", b"null") or (b"/Fl" in dictionary and _is_corrupt_deflate_data(content)):
                return True
        return False

    def _find_page(self, page_index: int) -> bytes:
        node = self._read_object(_find_reference(self.catalog, b"Pages"))
        for _ in range(_MAX_PAGE_TREE_DEPTH):
            if not (kids := self._resolve_references(node, b"Kids")):
                return node
            is_flat = _find_integers(node, b"Count")[:1] == [len(kids)]
            for kid in kids:
                if page_index < (page_count := 1 if is_flat else self._count_pages(kid)):
                    break
                page_index -= page_count
            node = self._read_object(kid)
        return b""

    def _count_pages(self, number: int) -> int:
        if number not in self._page_counts:
            node = self._read_object(number)
            self._page_counts[number] = [*_find_integers(node, b"Count"), 1][0] if b"/Kids" in node else 1
        return self._page_counts[number]

    def _resolve_references(self, dictionary: bytes, key: bytes) -> list[int]:
        """Return the object numbers in the value of `key`: a reference, or a direct or indirect array of them."""
        if (number := _find_reference(dictionary, key)) is None:
            array = re.search(rb"/%s\s*\[([^\]]*)" % key, dictionary)
            return list(map(int, _REFERENCE.findall(array[1]))) if array else []
        value = self._read_object(number)
        return list(map(int, _REFERENCE.findall(value))) if value.lstrip().startswith(b"[") else [number]

    def _find_trailer_reference(self, key: bytes) -> int | None:
        for trailer, _ in self._sections:
            if number := _find_reference(trailer, key):
                return number
        if self._sections:
            return None
        offset = self._data.rfind(b"/%s " % key)
        return _find_reference(self._data[offset : offset + 64], key) if offset >= 0 else None

    @cached_property
    def _sections(self) -> list[tuple[bytes, _SectionLocation]]:
        """The trailer and the location of each readable cross-reference section, newest first."""
        sections: list[tuple[bytes, _SectionLocation]] = []
        match = _START_XREF.match(self._data, max(self._data.rfind(b"startxref"), 0))
        offsets = [int(match[1])] if match else []
        for offset in offsets:  # grows while it is iterated
            if section := self._read_section(self._header_offset + offset):
                sections.append(section)
                for key in (b"XRefStm", b"Prev"):
                    offsets += [previous for previous in _find_integers(section[0], key)[:1] if previous not in offsets]
            if len(sections) == _MAX_SECTION_COUNT:
                break
        return sections

    def _read_section(self, offset: int) -> tuple[bytes, _SectionLocation] | None:
        if not (keyword := _XREF_KEYWORD.match(self._data, offset)):
            dictionary, _ = self._read_object_at(offset)
            return (dictionary, offset) if b"/XRef" in dictionary else None
        subsections, offset = [], keyword.end()
        while header := _XREF_SUBSECTION.match(self._data, offset):
            subsections.append((int(header[1]), int(header[2]), header.end()))
            offset = header.end() + int(header[2]) * _XREF_ENTRY_BYTES
        trailer = _TRAILER.match(self._data, offset)
        return (trailer[1], subsections) if trailer else None

    def _find_section_entry(self, section: _SectionLocation, number: int) -> _XrefEntry | None:
        if isinstance(section, int):
            return self._find_stream_entry(section, number)
        return self._find_table_entry(section, number)

    def _find_table_entry(self, subsections: list[tuple[int, int, int]], number: int) -> _XrefEntry | None:
        for first_number, count, offset in subsections:
            if first_number <= number < first_number + count:
                entry = _XREF_ENTRY.match(self._data, offset + (number - first_number) * _XREF_ENTRY_BYTES)
                return (_AT_OFFSET, int(entry[1])) if entry else None
        return None

    def _find_stream_entry(self, offset: int, number: int) -> _XrefEntry | None:
        dictionary, _ = self._read_object_at(offset)
        widths = _find_integers(dictionary, b"W")
        index = _find_integers(dictionary, b"Index") or [0, *_find_integers(dictionary, b"Size")[:1]]
        row_index = 0
        for first_number, count in zip(index[::2], index[1::2], strict=False):
            if first_number <= number < first_number + count and len(widths) == 3:
                rows = self._read_cached_stream(offset)[1]
                has_predictor = _find_integers(dictionary, b"Predictor") > [1]
                row = _decode_row(rows, row_index + number - first_number, sum(widths), has_predictor)
                entry_type = int.from_bytes(row[: widths[0]]) if widths[0] else _AT_OFFSET
                return (entry_type, int.from_bytes(row[widths[0] : widths[0] + widths[1]])) if row else None
            row_index += count
        return None

    def _find_entry(self, number: int | None) -> _XrefEntry:
        """Return the entry of object `number`, with a verified offset from the start of the data, which may be -1."""
        if number is None:
            return _AT_OFFSET, -1
        entries = (self._find_section_entry(section, number) for _, section in self._sections)
        entry_type, location = next(filter(None, entries), (0, 0))
        if entry_type == _IN_OBJECT_STREAM:
            return entry_type, location
        offset = min(self._header_offset + location, len(self._data))
        if not (header := _OBJECT_HEADER.match(self._data, offset)) or int(header[1]) != number:
            # The cross-reference data is damaged. As in viewers, the last definition applies.
            offset = max(self._data.rfind(b"%s%d 0 obj" % (separator, number)) for separator in (b"\n", b"\r"))
        return _AT_OFFSET, offset

    def _read_object(self, number: int | None) -> bytes:
        entry_type, location = self._find_entry(number)
        if entry_type == _AT_OFFSET:
            return self._read_object_at(location)[0]
        dictionary, content = self._read_cached_stream(self._find_entry(location)[1])
        first_offset = [*_find_integers(dictionary, b"First"), 0][0]
        index = list(map(int, _INTEGER.findall(content[: min(first_offset, _MAX_OBJECT_BYTES)])))
        for stored_number, (start, end) in zip(index[::2], pairwise([*index[1::2], len(content)]), strict=False):
            if stored_number == number:
                return content[first_offset + start : first_offset + end][:_MAX_OBJECT_BYTES]
        return b""

    def _read_object_at(self, offset: int) -> tuple[bytes, int | None]:
        """Return the object at `offset` without its stream data, and the offset of that data if it has any."""
        header = _OBJECT_HEADER.match(self._data, offset) if offset >= 0 else None
        end = header and _DICTIONARY_END.search(self._data, header.end(), header.end() + _MAX_OBJECT_BYTES)
        if not header or not end:
            return b"", None
        return self._data[header.end() : end.start()], None if end[0] == b"endobj" else end.end()

    def _read_cached_stream(self, offset: int) -> tuple[bytes, bytes]:
        stream = self._streams.pop(offset, None) or self._read_stream(offset, _MAX_STREAM_BYTES)
        if len(self._streams) == _CACHED_STREAM_COUNT:
            del self._streams[next(iter(self._streams))]  # the least recently used
        self._streams[offset] = stream
        return stream

    def _read_stream(self, offset: int, max_length: int) -> tuple[bytes, bytes]:
        """Return the dictionary of the stream at `offset`, and at most `max_length` bytes of its decoded data."""
        dictionary, content = self._read_encoded_stream(offset, max_length)
        if b"/FlateDecode" in dictionary:
            content = next(inflate(content, max_length, len(content) or 1), b"")
        return dictionary, content

    def _read_encoded_stream(self, offset: int, max_length: int) -> tuple[bytes, bytes]:
        """Like `_read_stream`, but the data is not inflated."""
        dictionary, start = self._read_object_at(offset)
        if start is None:
            return dictionary, b""
        content = self._data[start : min(self._data.find(b"endstream", start), start + max_length)]
        return dictionary, decode_ascii85(content) if b"/ASCII85Decode" in dictionary else content


def _parse_names(source: bytes) -> list[bytes]:
    return [_NAME_ESCAPE.sub(lambda match: binascii.unhexlify(match[1]), name) for name in _NAME.findall(source)]


def _find_reference(dictionary: bytes, key: bytes) -> int | None:
    match = re.search(rb"/%s\s+(\d{1,10})\s+\d{1,5}\s+R" % key, dictionary)
    return int(match[1]) if match else None


def _find_integers(dictionary: bytes, key: bytes) -> list[int]:
    """Return the value of `key`, which is an integer or an array of integers, as a list."""
    match = re.search(rb"/%s(?![A-Za-z0-9])\s*\[?([\d\s]*)" % key, dictionary)
    return list(map(int, _INTEGER.findall(match[1]))) if match else []


def _decode_row(rows: bytes, row_index: int, row_length: int, has_predictor: bool) -> bytes:
    """Return one row of a cross-reference stream. Producers use PNG's Up filter or none; any other gives b""."""
    stride = row_length + has_predictor
    start, end = row_index * stride, (row_index + 1) * stride
    if not 0 < end <= len(rows):
        return b""
    if has_predictor:
        # An Up row is the sum, by column, of the rows since the last unfiltered row.
        first_row_index = max(len(rows[:end:stride].rstrip(bytes([_PNG_UP_FILTER]))) - 1, 0)
        start = first_row_index * stride
        if rows[start] in (0, _PNG_UP_FILTER):
            return bytes(sum(rows[start + column : end : stride]) % 256 for column in range(1, stride))
        return b""
    return rows[start:end]


def _is_corrupt_deflate_data(content: bytes) -> bool:
    try:
        zlib.decompressobj().decompress(content, _MAX_STREAM_BYTES)
    except zlib.error:
        return bool(content.strip())  # an empty stream is blank
    return False


def decode_ascii85(content: bytes) -> bytes:
    try:
        return base64.a85decode(content.strip(), adobe=True)
    except ValueError:
        return b""


def inflate(content: bytes | memoryview, output_step: int, input_step: int = _CHUNK_BYTES) -> Iterator[bytes]:
    """Yield the inflated `content` in chunks of at most `output_step` bytes, up to the first error."""
    inflater = zlib.decompressobj()
    try:
        for start in range(0, len(content), input_step):
            pending = content[start : start + input_step]
            while pending and not inflater.eof:
                yield inflater.decompress(pending, output_step)
                pending = inflater.unconsumed_tail
    except zlib.error:
        return  # encrypted or damaged
