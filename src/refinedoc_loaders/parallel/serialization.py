"""Serialize task results for the transfer from a worker to the calling process."""

import io
import pickle
from collections.abc import Callable
from typing import Any

from refinedoc_loaders.model.blocks import Block, SourceSpan
from refinedoc_loaders.model.geometry import Box
from refinedoc_loaders.model.layout import LayoutBlock
from refinedoc_loaders.model.lines import Cell, Line, StyleRun
from refinedoc_loaders.sources.source import Source

_new_tuple = tuple.__new__


def serialize_result(result: object) -> bytes:
    buffer = io.BytesIO()
    pickler = pickle.Pickler(buffer, pickle.HIGHEST_PROTOCOL)
    pickler.dispatch_table = _REDUCERS
    pickler.dump(result)
    return buffer.getvalue()


def deserialize_result(data: bytes, source: Source) -> Any:
    """`source` replaces the worker's copy of the file, which is not serialized."""
    unpickler = _Unpickler(io.BytesIO(data))
    unpickler.source = source
    return unpickler.load()


class _Unpickler(pickle.Unpickler):
    source: Source

    def find_class(self, module: str, name: str) -> Any:
        resolved_class = super().find_class(module, name)
        source = self.source
        return (lambda: source) if resolved_class is Source else resolved_class


def _reduce_named_tuple(record: tuple[object, ...]) -> tuple[Any, ...]:
    """Bypass the constructor of `record`, which halves the time to unpickle it."""
    return _new_tuple, (type(record), record[:])


_REDUCERS: dict[type, Callable[[Any], Any]] = {
    **dict.fromkeys([Block, Box, Cell, Line, LayoutBlock, StyleRun, SourceSpan], _reduce_named_tuple),
    Source: lambda _: (Source, ()),
}
