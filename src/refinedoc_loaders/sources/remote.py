"""Read and list files at URLs and on fsspec file systems."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from urllib.parse import quote, unquote

from refinedoc_loaders.errors import RefinedocError, SourceError
from refinedoc_loaders.limits import Limits
from refinedoc_loaders.sources.redaction import has_removed_parameters, redact_url
from refinedoc_loaders.sources.source import (
    FileSystem,
    Source,
    compute_sha256,
    is_http_url,
    make_fetch_error,
    make_path_error,
    read_local_path,
    read_stream,
)

_FILE_URL_PREFIX = "file://"
# These attributes distinguish two file systems of one protocol, on which the same path names different files.
_LOCATION_ATTRIBUTES = ("host", "account_name", "path")


def read_http_url(url: str, headers: Mapping[str, str], name: str | None, limits: Limits) -> Source:
    redacted_url = redact_url(url)
    with _translate_errors(redacted_url):
        from refinedoc_loaders.sources.http_download import download_file

        data = download_file(url, headers, name or redacted_url, limits)
    name = name or make_url_name(url, data)
    return Source(name, name, data)


def read_fsspec_path(input_path: str, name: str | None, fs: FileSystem, limits: Limits) -> Source:
    """Read `input_path`: a path on `fs`, or a URL if `fs` is None."""
    redacted_url = redact_url(input_path)
    display_name = name or redacted_url
    with _translate_errors(redacted_url):
        file_system, path = _resolve_file_system(input_path, fs)
        if "local" in file_system.protocol:
            local_path = file_system.unstrip_protocol(path).removeprefix(_FILE_URL_PREFIX)
            local_source = read_local_path(local_path, name, limits)
            return Source(display_name, local_source.identity, local_source.content)
        info = file_system.info(path)
        if info["type"] == "directory":
            raise IsADirectoryError
        limits.check(display_name, "file_bytes", info["size"] or 0)
        # block_size=0 streams the file in one request. Many servers do not support range requests.
        with file_system.open(path, "rb", **({"block_size": 0} if "http" in file_system.protocol else {})) as stream:
            data = read_stream(stream, display_name, limits)
    identity = redacted_url if fs is None else _compute_identity(fs, info["name"])
    suffix = _compute_content_suffix(input_path, data)
    return Source(name or redacted_url + suffix, name or identity + suffix, data)


def make_url_name(url: str, data: bytes) -> str:
    """Return the `source` value of the file at `url`, whose content is `data`."""
    return redact_url(url) + _compute_content_suffix(url, data)


def list_remote_files(input_path: str, fs: FileSystem, pattern: str | None) -> tuple[str, list[str], bool] | None:
    """Return the full path of a directory or pattern, its files, and whether it is a pattern. None for one file."""
    # HTTP has no directories, and "?" in its URLs is not a wildcard.
    if fs is None and is_http_url(input_path):
        return None
    with _translate_errors(redact_url(input_path)):
        file_system, path = _resolve_file_system(input_path, fs)
        if "http" in file_system.protocol:
            return None
        full_path = path if fs is None else fs.unstrip_protocol(path)
        if file_system.isdir(path):
            return full_path, file_system.find(path), False
        if pattern is None or file_system.exists(path):
            return None
        matches = file_system.glob(_resolve_file_system(pattern, fs)[1], detail=True)
        return full_path, [match for match, info in matches.items() if info["type"] == "file"], True


def build_member_url(base_url: str, base_path: str, member_path: str) -> str:
    """Return the URL of `member_path`, with the host, userinfo and archive of `base_url`, the URL of `base_path`."""
    if base_url.startswith(_FILE_URL_PREFIX):
        return f"{_FILE_URL_PREFIX}/{quote(os.fsencode(member_path.lstrip('/')))}"
    protocol, protocol_separator, remainder = base_url.partition("://")
    location, chain_separator, archive_url = remainder.partition("::")
    location, base_path = location.rstrip("/"), base_path.strip("/")
    host = location.removesuffix(base_path) if location.endswith(base_path) else "/"
    host = host and host.rstrip("/") + "/"
    return f"{protocol}{protocol_separator}{host}{member_path.lstrip('/')}{chain_separator}{archive_url}"


def _compute_content_suffix(url: str, data: bytes) -> str:
    """If the URL names no PDF file, a removed parameter may have been all that distinguished it from another."""
    is_ambiguous = has_removed_parameters(url) and ".pdf" not in redact_url(url).lower()
    return f"#{compute_sha256(data)}" if is_ambiguous else ""


def _compute_identity(fs: FileSystem, path: str) -> str:
    archive_path = getattr(getattr(fs, "of", None), "path", None)
    parts = [fs.unstrip_protocol(path), *(getattr(fs, name, None) for name in _LOCATION_ATTRIBUTES), archive_path]
    return " ".join(redact_url(part) for part in parts if isinstance(part, str))


def _resolve_file_system(input_path: str, fs: FileSystem) -> tuple[FileSystem, str]:
    if fs is not None:
        return fs, input_path
    from fsspec import url_to_fs

    file_system, path = url_to_fs(input_path)
    return file_system, unquote(path) if input_path.startswith(_FILE_URL_PREFIX) else path  # fsspec keeps "%20"


@contextmanager
def _translate_errors(redacted_url: str) -> Iterator[None]:
    """Raise `SourceError` with only the type of the original error, whose message may quote the full URL."""
    try:
        yield
    except RefinedocError:
        raise
    except IsADirectoryError as error:
        raise make_path_error(redacted_url, error) from None
    except ImportError as error:
        remedy = 'Run pip install "refinedoc-loaders[remote]", and install any package that this protocol needs'
        raise SourceError(redacted_url, f"a package is missing ({error.__cause__ or error})", remedy) from None
    except Exception as error:
        cause = error.__cause__ or error
        status = getattr(cause, "status", None)
        reason = f"HTTP status {status}" if isinstance(status, int) else type(cause).__name__
        raise make_fetch_error(redacted_url, reason) from None
