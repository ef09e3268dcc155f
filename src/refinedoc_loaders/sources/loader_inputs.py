"""Prepare the inputs of a loader without consuming them: request headers, and repeated loads of an iterator."""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import cast

from refinedoc_loaders.sources.discovery import Inputs, is_single_input
from refinedoc_loaders.sources.source import FileSystem, HttpRequest, Input, Source, is_http_url


class RequestHeaders:
    """The validated `headers` argument of a loader. It may contain credentials, so the repr does not show it."""

    def __init__(self, headers: Mapping[str, str] | None, fs: FileSystem) -> None:
        headers = headers or {}
        if not isinstance(headers, Mapping) or not all(isinstance(text, str) for text in (*headers, *headers.values())):
            raise TypeError("headers must be a mapping of strings to strings")
        if headers and fs is not None:
            raise ValueError("headers cannot be combined with fs; configure the headers on the file system")
        self._headers = dict(headers)

    def attach_to(self, inputs: Inputs) -> Inputs:
        """Pair each HTTP URL in `inputs` with the headers. An iterator stays lazy."""
        if not self._headers:
            return inputs
        if is_single_input(inputs):
            return self._attach_to_item(cast("Input | Source", inputs))
        items = map(self._attach_to_item, cast("Iterable[Input | Source]", inputs))
        return list(items) if isinstance(inputs, Collection) else items

    def _attach_to_item(self, item: Input | Source) -> Input | Source:
        return HttpRequest(item, self._headers) if isinstance(item, str) and is_http_url(item) else item


class ReplayableIterator:
    """Consumes an iterator lazily, and records its paths and URLs so that a second load can repeat them.

    Bytes and streams are not kept in memory, and a reused path no longer has its earlier content. After such an item a
    second load raises, since an empty or partial result would make `index(cleanup="full")` delete stored Documents.
    """

    def __init__(self, iterator: Iterator[Input | Source]) -> None:
        self._iterator = iterator
        self._paths: dict[str, None] = {}  # an ordered set
        self._item_count = 0

    def __iter__(self) -> Iterator[Input | Source]:
        index = 0
        while True:
            if index < self._item_count:  # another load has consumed these items
                if len(self._paths) < self._item_count:
                    raise ValueError(
                        "file_path is an iterator that an earlier load has consumed, and its items cannot be read "
                        "again. Create a new loader, or pass a list"
                    )
                paths = list(self._paths)[index:]
                index += len(paths)
                yield from paths
                continue
            # Counted first: an iterator that raises is exhausted, and must not be replayed as if it were complete.
            self._item_count += 1
            try:
                item = next(self._iterator)
            except StopIteration:
                self._item_count -= 1
                return
            if isinstance(item, str | os.PathLike):
                self._paths[os.fsdecode(item)] = None
            index += 1
            yield item
