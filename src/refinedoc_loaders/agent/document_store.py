"""The PDFs under a root directory, with a cache of parsed documents."""

import os
import threading
import unicodedata
from pathlib import Path, PurePath
from typing import NamedTuple

from cachetools import LRUCache, cached

from refinedoc_loaders.agent.errors import ToolInputError, find_similar_names, truncate_middle
from refinedoc_loaders.agent.indexed_document import IndexedDocument
from refinedoc_loaders.errors import RefinedocError, SourceError
from refinedoc_loaders.export.text import replace_control_characters
from refinedoc_loaders.options import Options
from refinedoc_loaders.pipeline import parse_source
from refinedoc_loaders.records.escaping import unescape_markdown
from refinedoc_loaders.sources.discovery import walk_files
from refinedoc_loaders.sources.reader import read_source
from refinedoc_loaders.sources.source import escape_surrogates

# The size of a cache entry that has no text.
_ENTRY_OVERHEAD_CHARS = 2000


class FileInfo(NamedTuple):
    path: Path  # with symbolic links resolved
    size: int
    version: tuple[int, ...]  # changes when the file is modified or replaced


class DocumentStore:
    def __init__(self, root: str | os.PathLike[str], options: Options, cache_chars: int) -> None:
        self._root = Path(root).expanduser().resolve()
        if not os.fspath(root) or not self._root.is_dir():
            raise SourceError(os.fspath(root) or "root", "root is not a directory", "Pass the directory of the PDFs")
        self._options = options

        def get_entry_size(entry: IndexedDocument | str) -> int:
            character_count = entry.character_count if isinstance(entry, IndexedDocument) else 0
            # A document that is larger than the cache is still cached, as its only entry.
            return min(cache_chars, _ENTRY_OVERHEAD_CHARS + character_count)

        self._cache: LRUCache[FileInfo, IndexedDocument | str] = LRUCache(cache_chars, get_entry_size)
        # With a condition, concurrent calls for one file wait for a single parse.
        self._parse_cached = cached(self._cache, key=lambda file: file, condition=threading.Condition())(
            self._parse_file
        )

    def list_files(self) -> dict[str, FileInfo]:
        """Return every PDF by its display name, sorted. Hidden files and directories are omitted."""
        # Unlike a loader, the store does not follow links to directories: they may lead outside the root.
        paths = (Path(path).relative_to(self._root) for path in walk_files(self._root, follow_links=False))
        files = {_format_display_name(path): file for path in paths if (file := self._get_file_info(path))}
        return dict(sorted(files.items()))

    def find_file(self, name: str) -> FileInfo:
        """Every failure has the same message, built only from listed names, so it reveals nothing about other files."""
        if file := self._get_file_info(PurePath(name)):
            return file
        files, normalized_name = self.list_files(), unicodedata.normalize("NFC", name)
        # Replies escape names as Markdown, and a model may repeat either form.
        if file := files.get(normalized_name) or files.get(unescape_markdown(normalized_name)):
            return file
        names = list(files)
        suggestions = ", ".join(repr(truncate_middle(names[index])) for index in find_similar_names(name, names))
        advice = f"Nearest: {suggestions}" if names else "There are none."
        raise ToolInputError(f"No document is named {truncate_middle(name)!r}. {advice}")

    def load_document(self, name: str, file: FileInfo) -> IndexedDocument:
        entry = self._parse_cached(file)
        if isinstance(entry, str):
            raise ToolInputError(f"{truncate_middle(name)}: {entry}")
        return entry

    def is_cached(self, file: FileInfo) -> bool:
        return file in self._cache

    def _get_file_info(self, relative_path: PurePath) -> FileInfo | None:
        is_hidden = any(part.startswith(".") for part in relative_path.parts)
        if not _is_pdf(relative_path) or relative_path.anchor or is_hidden:
            return None
        try:
            path = (self._root / relative_path).resolve(strict=True)
            if not (path.is_relative_to(self._root) and _is_pdf(path) and path.is_file()):
                return None
            status = path.stat()
        except (OSError, ValueError, RuntimeError):  # a missing file, an invalid name, a cycle of symbolic links
            return None
        return FileInfo(path, status.st_size, (status.st_ino, status.st_mtime_ns, status.st_ctime_ns))

    def _parse_file(self, file: FileInfo) -> IndexedDocument | str:
        """Return the document, or an error message, so that failures are cached too."""
        try:
            return IndexedDocument(parse_source(read_source(file.path, limits=self._options.limits), self._options))
        except RefinedocError as error:
            return f"{error.cause}. {error.remedy}."  # `error.source` would reveal the path of the root


def _is_pdf(path: PurePath) -> bool:
    return path.suffix.lower() == ".pdf"


def _format_display_name(relative_path: PurePath) -> str:
    """Return a printable one-line name that a model can repeat."""
    name = unicodedata.normalize("NFC", escape_surrogates(relative_path.as_posix()))
    return replace_control_characters(name).replace("\n", "\\n")
