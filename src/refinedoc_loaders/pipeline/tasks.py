"""The stages as tasks for the schedulers of `parallel`, and the processing of their results."""

import pickle
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from functools import partial
from importlib import import_module
from typing import TypeVar

import cloudpickle  # type: ignore[import-untyped]

from refinedoc_loaders.model.document import ParsedDocument
from refinedoc_loaders.options import EngineName, Options
from refinedoc_loaders.parallel.serialization import deserialize_result, serialize_result
from refinedoc_loaders.parallel.task_protocol import PageBatch, TaskResult
from refinedoc_loaders.parallel.worker import WorkerUnavailableError
from refinedoc_loaders.pipeline.document_stages import run_document_stages
from refinedoc_loaders.pipeline.page_stages import PageLayout, run_page_stages
from refinedoc_loaders.pipeline.readers import PAGE_BATCH_SIZE, DocumentInfo, PdfReader
from refinedoc_loaders.pipeline.stages import run_stages
from refinedoc_loaders.sources.source import Source
from refinedoc_loaders.utils.gc_threshold import raise_gc_threshold

Result = TypeVar("Result")


class PipelineTasks:
    """A `TaskFactory`. A file task's payload is the serialized final result, or else the file's `DocumentInfo`."""

    def __init__(self, options: Options, postprocess: Callable[[ParsedDocument], object] | None = None) -> None:
        self._engine = options.engine
        self._serialized_options = _serialize_options(options)
        self._serialized_postprocess: bytes | None = None
        # `judge_heading` runs in the calling process, so that its side effects are visible there.
        if postprocess and not options.judge_heading:
            with suppress(Exception):  # it is unpicklable, for example with a tokenizer that holds a lock
                self._serialized_postprocess = cloudpickle.dumps(postprocess)

    def make_preload_task(self) -> Callable[[], None]:
        return partial(_preload_modules, self._engine)

    def make_file_task(self, source: Source, max_batch_count: float) -> Callable[[], TaskResult]:
        max_page_count = max_batch_count * PAGE_BATCH_SIZE
        return partial(_process_file, source, self._serialized_options, self._serialized_postprocess, max_page_count)

    def make_batch_task(self, source: Source, batches: Sequence[PageBatch]) -> Callable[[], bytes]:
        return partial(_process_batches, source, self._serialized_options, batches)


def complete_file(
    source: Source, future: Future[TaskResult], options: Options, postprocess: Callable[[ParsedDocument], Result]
) -> Result:
    """Wait for the tasks of `source`, and run what they left in the calling process."""
    try:
        result = future.result()
    except WorkerUnavailableError:
        if options.timeout is not None:
            raise
        result = None
    with raise_gc_threshold():
        if result is None:
            return postprocess(run_stages(PdfReader(source, options), options))
        if isinstance(result.payload, DocumentInfo):
            layouts = deserialize_layouts(result.batch_results, source)
            return postprocess(run_document_stages(source, result.payload, layouts, options))
        final_result: Result = deserialize_result(result.payload, replace(source, password=options.password))
        return final_result


def deserialize_layouts(batch_results: Iterable[bytes], source: Source) -> list[PageLayout]:
    return [layout for data in batch_results for layout in deserialize_result(data, source)]


def _serialize_options(options: Options) -> bytes:
    try:
        return bytes(cloudpickle.dumps(replace(options, judge_heading=None, executor=None)))
    except Exception as error:
        message = f"ocr={options.ocr!r:.80} cannot be pickled for a worker ({error})"
        raise TypeError(f"{message}; omit workers, executor and timeout") from error


def _preload_modules(engine: EngineName) -> None:
    """Import the engine, so that no file's timeout includes that. Unpickling this task has imported the stages."""
    import_module("pypdfium2" if engine == "pdfium" else "pypdf")


def _process_batches(source: Source, serialized_options: bytes, batches: Sequence[PageBatch]) -> bytes:
    options = pickle.loads(serialized_options)
    with raise_gc_threshold(), PdfReader(source, options) as reader:
        return serialize_result(run_page_stages(reader, batches, options))


def _process_file(
    source: Source, serialized_options: bytes, serialized_postprocess: bytes | None, max_page_count: float
) -> TaskResult:
    options, postprocess = pickle.loads(serialized_options), None
    with suppress(Exception):  # its module may be missing in the worker; the calling process then runs it
        postprocess = serialized_postprocess and pickle.loads(serialized_postprocess)
    with raise_gc_threshold(), PdfReader(source, options) as reader:
        if len(reader.selected_page_numbers) > max_page_count:
            return TaskResult(reader.read_info(), pending_batches=reader.batches)
        if postprocess:
            return TaskResult(serialize_result(postprocess(run_stages(reader, options))))
        info = reader.read_info()
        return TaskResult(info, batch_results=[serialize_result(run_page_stages(reader, reader.batches, options))])
