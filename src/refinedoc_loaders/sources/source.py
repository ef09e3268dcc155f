"""One input file, with its name for errors and metadata and its identity for ids."""

import os
import re
import stat
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO, Any, NamedTuple
from urllib.parse import unquote

from refinedoc_loaders.errors import SourceError
from refinedoc_loaders.limits import Limits
from refinedoc_loaders.sources.redaction import redact_path


@dataclass(frozen=True, slots=True, repr=False)
class HttpRequest:
    """An HTTP URL with its request headers. Both may contain credentials, so the repr shows neither."""

    url: str
    headers: Mapping[str, str]


@dataclass(frozen=True, slots=True)
class ReusedPath:
    """A local path that an iterator has yielded before, so that the path alone does not identify the file."""

    path: str


Input = str | os.PathLike[str] | bytes | bytearray | memoryview | IO[bytes] | HttpRequest | ReusedPath
FileSystem = Any  # an fsspec.AbstractFileSystem, which has no type annotations

_URL_PREFIX = re.compile(r"[a-zA-Z][\w+.-]+(://|::)")
HASH_PREFIX = "sha256:"
UNNAMED_PREFIX = "<unnamed "
_READ_CHUNK_BYTES = 2**20


class LocalFile(NamedTuple):
    """A local file, with the attributes by which a later change is detected."""

    path: str
    size: int
    mtime_ns: int


@dataclass(frozen=True, slots=True)
class Source:
    name: str  # the path as given, or the caller's `name`
    identity: str  # equal for the same file on every run, and different for any other file
    content: bytes | LocalFile = field(repr=False)
    password: str | bytes | None = field(default=None, repr=False, compare=False)

    @property
    def data(self) -> bytes:
        """The file's bytes. A local file is read on each access, so that results do not keep it in memory."""
        if isinstance(self.content, bytes):
            return self.content
        try:
            with open(self.content.path, "rb") as file:
                if _make_local_file(self.content.path, os.fstat(file.fileno())) != self.content:
                    raise SourceError(self.name, "the file has changed since it was opened", "Parse it again")
                return file.read()
        except OSError as error:
            raise make_path_error(self.name, error) from error

    @property
    def size(self) -> int:
        return len(self.content) if isinstance(self.content, bytes) else self.content.size

    @property
    def stem(self) -> str:
        """The file name without its directory and ".pdf", or "" for an unnamed file."""
        name = "" if self.name.startswith((HASH_PREFIX, UNNAMED_PREFIX)) else self.name
        if is_url(name):
            name = unquote(re.split(r"[?#]|;\w+=[^/]*$", name)[0])
        return re.sub(r"(?i)\.pdf$", "", Path(name).name)

    def load_content(self) -> "Source":
        """Return a copy that holds the file's bytes in memory."""
        return replace(self, content=self.data)

    def __reduce__(self) -> tuple[type["Source"], tuple[str, str, bytes | LocalFile]]:
        return Source, (self.name, self.identity, self.content)  # a stored result must not contain the password


def is_url(path: str) -> bool:
    return bool(_URL_PREFIX.match(path)) and "://" in path


def is_http_url(path: str) -> bool:
    return path.lower().startswith(("http://", "https://"))


def compute_sha256(data: bytes) -> str:
    import hashlib  # slow to import, and not needed for local paths

    return HASH_PREFIX + hashlib.sha256(data).hexdigest()


def read_stream(stream: IO[bytes], name: str, limits: Limits) -> bytes:
    """Read `stream` from its current position to its end."""
    return join_chunks(iter(lambda: stream.read(_READ_CHUNK_BYTES) or b"", b""), name, limits)


def join_chunks(chunks: Iterable[bytes], name: str, limits: Limits) -> bytes:
    """Concatenate `chunks`. Raise `LimitError` as soon as their size exceeds `limits.file_bytes`."""
    received, byte_count = [], 0
    for chunk in chunks:
        byte_count += len(chunk)
        limits.check(name, "file_bytes", byte_count)
        received.append(chunk)
    return b"".join(received)


def make_path_error(name: str, error: OSError) -> SourceError:
    if isinstance(error, FileNotFoundError):
        return SourceError(name, "there is no such file", "Check the path")
    if isinstance(error, IsADirectoryError):
        return SourceError(name, "the path is a directory", "Pass one file, or pass the directory to a loader")
    cause = f"the file cannot be read ({error.strerror or error})"
    return SourceError(name, cause, "Check the path and its permissions")


def make_fetch_error(redacted_url: str, reason: str) -> SourceError:
    return SourceError(redacted_url, f"the file cannot be fetched ({reason})", "Check the URL and your access to it")


def escape_surrogates(path: str) -> str:
    """Escape the lone surrogates of a file name that is not UTF-8. No vector store accepts them."""
    return os.fsencode(path).decode(errors="backslashreplace")


def read_local_path(input_path: str, name: str | None, limits: Limits) -> Source:
    printable_path, path = escape_surrogates(input_path), os.path.expanduser(input_path)
    display_name = name or printable_path
    if "\0" in path:
        raise ValueError("a path cannot contain NUL; pass the content of a PDF as bytes, not as str")
    try:
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):  # a pipe can be read only once, and its path identifies no document
            with open(path, "rb") as pipe:
                data = read_stream(pipe, display_name, limits)
            return Source(display_name, name or compute_sha256(data), data)
    except OSError as error:
        raise make_path_error(redact_path(printable_path), error) from None  # `error` quotes the full path
    limits.check(display_name, "file_bytes", status.st_size)
    real_path = os.path.realpath(path)
    return Source(display_name, name or escape_surrogates(real_path), _make_local_file(real_path, status))


def _make_local_file(path: str, status: os.stat_result) -> LocalFile:
    return LocalFile(path, status.st_size, status.st_mtime_ns)
