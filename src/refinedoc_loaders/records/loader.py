"""The logic that the frameworks' loaders share: from inputs to records."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, TypeVar

from refinedoc_loaders.model.document import ParsedDocument
from refinedoc_loaders.options import Options, ParseKeywords
from refinedoc_loaders.pipeline.batch import Inputs, OnError, parse_many
from refinedoc_loaders.records.options import RecordKeywords, RecordOptions
from refinedoc_loaders.sources.source import FileSystem

Item = TypeVar("Item")


class LoaderKeywords(ParseKeywords, RecordKeywords, total=False):
    on_error: OnError
    progress: bool


class RecordLoader:
    """A loader's keywords, validated and divided into parse options and record options."""

    def __init__(self, *, on_error: OnError = "raise", progress: bool = False, **keywords: Any) -> None:
        valid_names = LoaderKeywords.__optional_keys__
        if unknown_names := keywords.keys() - valid_names:
            raise TypeError(
                f"unknown option {', '.join(sorted(unknown_names))}; the options are {', '.join(sorted(valid_names))}"
            )
        record_keywords = {key: keywords.pop(key) for key in RecordKeywords.__optional_keys__ & keywords.keys()}
        self._record_options = RecordOptions(**record_keywords)
        self._options = Options(**keywords)
        self._on_error, self._progress = on_error, progress

    def load_items(
        self,
        build_items: Callable[[ParsedDocument, RecordOptions], list[Item]],
        inputs: Inputs,
        name: str | None = None,
        fs: FileSystem = None,
    ) -> Iterator[Item]:
        """Lazily yield the items that `build_items` returns for each file. It may run in a worker."""
        postprocess = partial(build_items, options=self._record_options)  # type: ignore[call-arg]
        for items in parse_many(
            inputs, self._options, postprocess, name=name, on_error=self._on_error, progress=self._progress, fs=fs
        ):
            yield from items
