"""Expand iterables, directories and glob patterns into single files."""

import glob
import os
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import cast

from refinedoc_loaders.errors import RefinedocError, SourceError
from refinedoc_loaders.sources.redaction import redact_path, redact_url
from refinedoc_loaders.sources.remote import build_member_url, list_remote_files
from refinedoc_loaders.sources.source import FileSystem, Input, ReusedPath, Source, is_url, make_path_error

Inputs = Input | Source | Iterable[Input | Source]
# A directory that cannot be listed is yielded as an error, so that the batch can continue.
DiscoveredFile = Input | Source | RefinedocError


def list_files(inputs: Inputs, fs: FileSystem = None) -> Iterator[DiscoveredFile]:
    """Yield the files of `inputs` lazily and in order. Those of a directory or pattern are sorted by path."""
    items = cast("Iterable[DiscoveredFile]", [inputs] if is_single_input(inputs) else inputs)
    files = (file for item in items for file in _expand_input(item, fs))
    return files if isinstance(items, Collection) or fs is not None else _mark_reused_paths(files)


def is_single_input(inputs: Inputs) -> bool:
    """Return True unless `inputs` is an iterable of inputs. Strings, bytes and streams are iterable too."""
    is_buffer = isinstance(inputs, str | bytes | bytearray | memoryview)
    return is_buffer or hasattr(inputs, "read") or not isinstance(inputs, Iterable)


def walk_files(
    root: str | os.PathLike[str], *, follow_links: bool, on_error: Callable[[OSError], object] | None = None
) -> Iterator[str]:
    """Yield the path of each file under `root`, skipping hidden directories and cycles of symbolic links."""
    visited = set()
    for directory, subdirectories, file_names in os.walk(root, onerror=on_error, followlinks=follow_links):
        real_path = os.path.realpath(directory)
        visible_names = sorted(name for name in subdirectories if not name.startswith("."))
        subdirectories[:] = [] if real_path in visited else visible_names
        visited.add(real_path)
        yield from (os.path.join(directory, name) for name in file_names)


def _expand_input(item: DiscoveredFile, fs: FileSystem) -> list[DiscoveredFile]:
    if not isinstance(item, str | os.PathLike):
        return [item]
    path = os.fsdecode(item)
    try:
        files = _list_local(path) if fs is None and not is_url(path) else _list_remote(path, fs)
    except SourceError as error:
        return [error]
    if files:
        return files
    display_name = redact_url(path) if is_url(path) else redact_path(path)
    return [SourceError(display_name, "no PDF file was found", "Check the path; files in a directory must end in .pdf")]


def _mark_reused_paths(files: Iterable[DiscoveredFile]) -> Iterator[DiscoveredFile]:
    """A generator may write each of its files to the same temporary path. They must not share their ids."""
    seen_paths = set()
    for file in files:
        if isinstance(file, str) and not is_url(file):
            real_path = os.path.realpath(file)
            yield ReusedPath(file) if real_path in seen_paths else file
            seen_paths.add(real_path)
        else:
            yield file


def _list_local(input_path: str) -> list[DiscoveredFile]:
    path, pattern = os.path.expanduser(input_path), _make_glob_pattern(input_path)
    errors: list[OSError] = []
    if os.path.isdir(path):
        files = _select_files(walk_files(path, follow_links=True, on_error=errors.append), path, is_pattern=False)
    elif pattern and not os.path.exists(path):
        matches = glob.glob(_escape_existing_directory(pattern), recursive=True)
        files = _select_files(filter(os.path.isfile, matches), path, is_pattern=True)
    else:
        return [input_path]
    # A symbolic link to a file that is also listed would duplicate its ids.
    unique_files = {os.path.realpath(file): file for file in reversed(files)}.values()
    return [*sorted(unique_files, key=_split_path), *(make_path_error(error.filename, error) for error in errors)]


def _escape_existing_directory(pattern: str) -> str:
    """Escape the leading part of `pattern` that is an existing directory, whose name may be "[2024]"."""
    pattern = os.path.expanduser(pattern)
    directory = os.path.dirname(pattern)
    while not os.path.isdir(directory) and directory != os.path.dirname(directory):
        directory = os.path.dirname(directory)
    return glob.escape(directory) + pattern[len(directory) :]


def _list_remote(input_path: str, fs: FileSystem) -> list[DiscoveredFile]:
    listing = list_remote_files(input_path, fs, _make_glob_pattern(input_path))
    if listing is None:
        return [input_path]
    path, files, is_pattern = listing
    return [file if fs else build_member_url(input_path, path, file) for file in _select_files(files, path, is_pattern)]


def _make_glob_pattern(path: str) -> str | None:
    """Return `path` as a pattern that also matches ".PDF", or None if it has no wildcard."""
    return re.sub(r"(?i)\.pdf(?=$|::)", ".[pP][dD][fF]", path) if re.search(r"[*?\[]", path) else None


def _select_files(files: Iterable[str], input_path: str, is_pattern: bool) -> list[str]:
    """Sort `files`. Omit hidden files and other extensions than .pdf, unless `input_path` names them.

    macOS writes a hidden "._x.pdf" beside each file that it copies.
    """
    has_explicit_suffix = is_pattern and not input_path.endswith("*")
    explicit_parts = set(_split_path(input_path))
    return sorted(
        (
            file
            for file in files
            if (has_explicit_suffix or file.lower().endswith(".pdf"))
            and all(part in explicit_parts or not part.startswith(".") for part in _split_path(file))
        ),
        key=_split_path,
    )


def _split_path(path: str) -> list[str]:
    return path.replace(os.sep, "/").split("/")
