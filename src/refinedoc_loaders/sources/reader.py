"""Open any supported input as a `Source`."""

import os
from dataclasses import replace
from typing import IO

from refinedoc_loaders.errors import SourceError
from refinedoc_loaders.limits import Limits
from refinedoc_loaders.sources.redaction import SHORT_HASH_LENGTH
from refinedoc_loaders.sources.source import (
    HASH_PREFIX,
    UNNAMED_PREFIX,
    FileSystem,
    HttpRequest,
    Input,
    ReusedPath,
    Source,
    compute_sha256,
    is_http_url,
    is_url,
    read_local_path,
    read_stream,
)

_DEFAULT_LIMITS = Limits()


def read_source(
    file: Input, name: str | None = None, fs: FileSystem = None, limits: Limits = _DEFAULT_LIMITS
) -> Source:
    """Open `file`: a path, URL, bytes or binary stream. With `fs`, a path is on that fsspec file system."""
    if not isinstance(name, str | None):
        raise TypeError(f"name must be a string, not {type(name).__name__}")
    if isinstance(file, ReusedPath):
        source = read_local_path(file.path, name, limits).load_content()
        return replace(source, identity=name or f"{source.identity}#{compute_sha256(source.data)}")
    if isinstance(file, str | os.PathLike | HttpRequest):
        path, headers = (file.url, file.headers) if isinstance(file, HttpRequest) else (os.fsdecode(file), {})
        if fs is None and not is_url(path):
            return read_local_path(path, name, limits)
        from refinedoc_loaders.sources.remote import read_fsspec_path, read_http_url

        if fs is None and is_http_url(path):
            return read_http_url(path, headers, name, limits)
        return read_fsspec_path(path, name, fs, limits)
    if isinstance(file, bytes | bytearray | memoryview):
        limits.check(name or "<bytes>", "file_bytes", memoryview(file).nbytes)
        data = bytes(file)
    elif hasattr(file, "read"):
        data = _read_from_start(file, name or "<stream>", limits)
    else:
        raise TypeError(f"source must be a path, URL, bytes or a binary stream, not {type(file).__name__}")
    identity = name or compute_sha256(data)
    display_name = name or f"{UNNAMED_PREFIX}{identity.removeprefix(HASH_PREFIX)[:SHORT_HASH_LENGTH]}>"
    return Source(display_name, identity, data)


def _read_from_start(stream: IO[bytes], name: str, limits: Limits) -> bytes:
    """Read all of a seekable `stream`, whatever its current position."""
    try:
        if not isinstance(stream.read(0), bytes):
            raise TypeError("a stream must be binary: open the file with mode 'rb'")
        if hasattr(stream, "seekable") and stream.seekable():
            stream.seek(0)
        return read_stream(stream, name, limits)
    except (OSError, ValueError) as error:
        raise SourceError(name, f"the stream cannot be read ({error})", "Pass an open binary stream") from error
