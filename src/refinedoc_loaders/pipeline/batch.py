"""Parse many files, lazily and in order."""

import sys
import traceback
import warnings
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import ExitStack
from functools import partial
from itertools import islice
from typing import Generic, Literal, NamedTuple, TypeVar

from refinedoc_loaders.errors import RefinedocError
from refinedoc_loaders.model.document import ParsedDocument
from refinedoc_loaders.options import Options
from refinedoc_loaders.parallel import thresholds
from refinedoc_loaders.pipeline import get_concurrent_task_count, parse_source
from refinedoc_loaders.sources.discovery import DiscoveredFile, Inputs, is_single_input, list_files
from refinedoc_loaders.sources.reader import read_source
from refinedoc_loaders.sources.source import FileSystem, Source
from refinedoc_loaders.utils.gc_threshold import raise_gc_threshold

__all__ = ["Inputs", "OnError", "parse_many"]

OnError = Literal["raise", "warn"] | Callable[[RefinedocError], object]
Result = TypeVar("Result")
SourceOrError = Source | RefinedocError


class _Job(NamedTuple, Generic[Result]):
    source: Source
    get_result: Callable[[], Result]


def parse_many(
    inputs: Inputs,
    options: Options,
    postprocess: Callable[[ParsedDocument], Result],
    *,
    name: str | None = None,
    on_error: OnError = "raise",
    progress: bool = False,
    fs: FileSystem = None,
) -> Iterator[Result]:
    """Yield `postprocess(document)` for each file. It may run in a worker, so that only its result is transferred."""
    if on_error not in ("raise", "warn") and not callable(on_error):
        raise ValueError(f"on_error must be 'raise', 'warn' or a callable, not {on_error!r}")
    sources, file_count = _open_inputs(inputs, name, fs, options, count_files=progress)
    with ExitStack() as stack:
        jobs: Iterable[_Job[Result] | RefinedocError] = _schedule_jobs(sources, options, postprocess, stack)
        if progress:
            from tqdm import tqdm

            jobs = stack.enter_context(tqdm(jobs, total=file_count, unit="file"))
        for job in jobs:
            if isinstance(job, RefinedocError):
                _report_error(job, on_error)
                continue
            try:
                result = job.get_result()
            except RefinedocError as error:
                failure = error
            except Exception as error:
                if on_error == "raise":
                    error.add_note(f"while parsing {job.source.name}")
                    raise
                remedy = 'Parse it with on_error="raise" to see the traceback'
                failure = RefinedocError(job.source.name, f"parsing failed with {error!r}", remedy)
                failure.with_cli_remedy("Run with --on-error raise to see the traceback").__cause__ = error
            else:
                yield result
                continue
            _report_error(failure, on_error)


def _open_inputs(
    inputs: Inputs, name: str | None, fs: FileSystem, options: Options, count_files: bool
) -> tuple[Iterator[SourceOrError], int | None]:
    """Return the sources, which are opened on demand, and their count if it is known."""
    # A generator may delete or overwrite a file when it is resumed, so each file is read before the next is requested.
    is_lazy = not is_single_input(inputs) and not isinstance(inputs, Collection)
    open_file = partial(_open_file, name=name, fs=fs, options=options, load_bytes=is_lazy)
    files = list_files(inputs, fs)
    if name:
        first_file = [open_file(file) if is_lazy else file for file in islice(files, 1)]
        if list(islice(files, 1)):
            raise ValueError(f"name={name!r} requires a single file: several files with one name would share their ids")
        return map(open_file, first_file), len(first_file)
    if count_files and not is_lazy:
        all_files = list(files)
        return map(open_file, all_files), len(all_files)
    return map(open_file, files), None


def _open_file(
    file: DiscoveredFile, name: str | None, fs: FileSystem, options: Options, load_bytes: bool
) -> SourceOrError:
    if isinstance(file, RefinedocError):
        return file
    try:
        source = file if isinstance(file, Source) else read_source(file, name, fs, options.limits)
        return source.load_content() if load_bytes else source
    except RefinedocError as error:
        return error


def _schedule_jobs(
    sources: Iterator[SourceOrError],
    options: Options,
    postprocess: Callable[[ParsedDocument], Result],
    stack: ExitStack,
) -> Iterator[_Job[Result] | RefinedocError]:
    """Return a job for each source, which runs in this process or in workers. Closing `stack` stops the workers."""
    sample = _take_sample(sources, options)
    worker_count = _choose_worker_count(sample, options, stack)
    sources = _prepend_sample(sample, sources)
    if worker_count == 1 and not options.requires_workers:
        return (
            _Job(source, partial(_parse_locally, source, options, postprocess))
            if isinstance(source, Source)
            else source
            for source in sources
        )
    from refinedoc_loaders.parallel.file_scheduler import FileScheduler  # a serial parse avoids these imports
    from refinedoc_loaders.pipeline.tasks import PipelineTasks, complete_file

    scheduler = stack.enter_context(FileScheduler(PipelineTasks(options, postprocess), options, worker_count))

    def start_job(source: Source) -> _Job[Result]:
        return _Job(source, partial(complete_file, source, scheduler.submit_file(source), options, postprocess))

    return _prefetch_jobs(sources, start_job, thresholds.PREFETCH_FILES_PER_WORKER * worker_count)


def _take_sample(sources: Iterator[SourceOrError], options: Options) -> deque[SourceOrError]:
    """Take only as many sources as `_choose_worker_count` needs."""
    is_auto = options.workers == "auto"
    if options.workers == 1 or options.executor is not None or (is_auto and not options.allows_auto_workers):
        return deque()
    sample = deque(islice(sources, 2))
    while is_auto and not _is_large_batch(sample) and (source := next(sources, None)):
        sample.append(source)
    return sample


def _is_large_batch(sample: Collection[SourceOrError]) -> bool:
    byte_count = sum(source.size for source in sample if isinstance(source, Source))
    return len(sample) >= thresholds.MIN_PARALLEL_FILE_COUNT or byte_count >= thresholds.MIN_PARALLEL_BYTES


def _choose_worker_count(sample: Collection[SourceOrError], options: Options, stack: ExitStack) -> int:
    if options.executor is not None:
        return get_concurrent_task_count(options)
    if len(sample) < 2:  # `parse_source` distributes the pages of a single file
        return 1
    if options.workers != "auto":
        return options.workers
    if not _is_large_batch(sample):
        return 1
    from refinedoc_loaders.parallel.worker import reserve_cores

    return stack.enter_context(reserve_cores())


def _prepend_sample(sample: deque[SourceOrError], sources: Iterator[SourceOrError]) -> Iterator[SourceOrError]:
    """Unlike `itertools.chain`, keep no reference to a source that has been yielded."""
    while sample:
        yield sample.popleft()
    yield from sources


def _parse_locally(source: Source, options: Options, postprocess: Callable[[ParsedDocument], Result]) -> Result:
    with raise_gc_threshold():
        return postprocess(parse_source(source, options))


def _prefetch_jobs(
    sources: Iterator[SourceOrError], start_job: Callable[[Source], _Job[Result]], max_job_count: int
) -> Iterator[_Job[Result] | RefinedocError]:
    """Yield the jobs in order, with up to `max_job_count` started. No source is taken beyond `MAX_PREFETCH_BYTES`."""
    pending: deque[_Job[Result] | RefinedocError] = deque()
    while True:
        byte_count = sum(_count_loaded_bytes(job.source) for job in pending if isinstance(job, _Job))
        # All are taken before any is started, since the scheduler splits a file that has few files queued after it.
        new_sources: deque[SourceOrError] = deque()
        while len(pending) + len(new_sources) < max_job_count and byte_count < thresholds.MAX_PREFETCH_BYTES:
            if (source := next(sources, None)) is None:
                break
            new_sources.append(source)
            byte_count += _count_loaded_bytes(source)
        pending += (start_job(source) if isinstance(source, Source) else source for source in new_sources)
        if not pending:
            return
        yield pending.popleft()


def _count_loaded_bytes(source: SourceOrError) -> int:
    return source.size if isinstance(source, Source) and isinstance(source.content, bytes) else 0


def _report_error(error: RefinedocError, on_error: OnError) -> None:
    if on_error == "raise":
        raise error
    if on_error == "warn":
        warnings.warn(f"Skipped {error}", stacklevel=3)
    else:
        on_error(error)
    _clear_traceback_locals(error)


def _clear_traceback_locals(error: BaseException | None) -> None:
    """The frames of an error refer to the file's bytes, so `on_error=errors.append` would retain every failed file."""
    # The chain may end in an exception that the consumer is handling, whose frames are not ours.
    while error is not None and error is not sys.exception():
        traceback.clear_frames(error.__traceback__)
        error = error.__cause__ or error.__context__
