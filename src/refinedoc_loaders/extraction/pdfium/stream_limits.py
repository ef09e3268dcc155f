"""Check `Limits.stream_bytes` on the file's bytes, before PDFium parses them."""

import re
from collections.abc import Iterator

from refinedoc_loaders.extraction.pdfium.raw_objects import decode_ascii85, inflate

_STREAM = re.compile(rb"(?<!end)stream\r?\n")
_DOUBLE_FLATE = re.compile(rb"/FlateDecode\s*/FlateDecode")
# The maximum compression ratio of deflate.
_MAX_COMPRESSION_RATIO = 1032
# The upper bound on a stream dictionary's length, and the output size of one inflation step.
_MAX_DICTIONARY_BYTES, _CHUNK_BYTES = 2**14, 2**20


def find_oversized_stream_size(data: bytes, limit: int) -> int:
    """Return an inflated size above `limit` if a stream has one, else 0. PDFium inflates without a limit."""
    for start, end in _iterate_candidate_streams(data, max(limit // _MAX_COMPRESSION_RATIO, 1)):
        entries = data[max(start - _MAX_DICTIONARY_BYTES, 0) : start].rpartition(b" obj")[2]
        # Images are decoded row by row, and attachments not at all.
        if not re.search(rb"/Subtype\s*/Image|/Type\s*/EmbeddedFile", entries):
            content: bytes | memoryview = memoryview(data)[start:end]
            if b"/ASCII85Decode" in entries:
                content = decode_ascii85(bytes(content))
            for remaining_filter_count in reversed(range(entries.count(b"/FlateDecode"))):
                size, chunks = 0, []
                for chunk in inflate(content, _CHUNK_BYTES):
                    if (size := size + len(chunk)) > limit:
                        return size
                    if remaining_filter_count:
                        chunks.append(chunk)
                content = b"".join(chunks)
    return 0


def _iterate_candidate_streams(data: bytes, min_length: int) -> Iterator[tuple[int, int]]:
    """Yield the byte ranges of streams that could exceed the limit: at least `min_length` long, or deflated twice."""
    position = 0
    while position < len(data):
        if (end := data.rfind(b"endstream", position, position + min_length)) < 0:
            if (end := data.find(b"endstream", position)) < 0:
                break
            if stream := _STREAM.search(data, position, end):
                yield stream.end(), end
        position = end + len(b"endstream")
    position = 0
    while (filters := _DOUBLE_FLATE.search(data, position)) and (stream := _STREAM.search(data, filters.end())):
        position = max(data.find(b"endstream", stream.end()), stream.end())
        yield stream.end(), position
