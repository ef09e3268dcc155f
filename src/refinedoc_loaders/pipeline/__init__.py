"""Parse one document. `stages.run_stages` states the order of the stages; this module chooses where they run."""

from collections.abc import Iterable
from typing import Unpack

from refinedoc_loaders.model.document import ParsedDocument
from refinedoc_loaders.model.lines import Line
from refinedoc_loaders.options import Options, ParseKeywords
from refinedoc_loaders.parallel.thresholds import DEFAULT_EXECUTOR_TASK_COUNT, MIN_PARALLEL_PAGE_COUNT
from refinedoc_loaders.pipeline.readers import LineReader, PdfReader
from refinedoc_loaders.pipeline.stages import run_stages
from refinedoc_loaders.sources.reader import read_source
from refinedoc_loaders.sources.source import FileSystem, Input, Source
from refinedoc_loaders.utils.gc_threshold import raise_gc_threshold


def parse(
    source: Input, *, name: str | None = None, fs: FileSystem = None, **options: Unpack[ParseKeywords]
) -> ParsedDocument:
    """Parse one PDF, given as a path, URL, bytes or a binary stream. docs/options.md explains the keywords."""
    parse_options = Options(**options)
    return parse_source(read_source(source, name, fs, parse_options.limits), parse_options)


def parse_lines(
    pages_of_lines: Iterable[Iterable[str | Line]], *, name: str | None = None, **options: Unpack[ParseKeywords]
) -> ParsedDocument:
    """Parse another extractor's output: for each page, its lines as strings or as `Line`s with boxes and styles."""
    parse_options = Options(**options)
    return run_stages(LineReader(pages_of_lines, name, parse_options), parse_options)


def parse_source(source: Source, options: Options) -> ParsedDocument:
    if options.requires_workers:
        return _parse_out_of_process(source, options)
    with raise_gc_threshold(), PdfReader(source, options) as reader:
        if _should_distribute_pages(reader, options):
            return _parse_pages_in_parallel(reader, options)
        return run_stages(reader, options)


def get_concurrent_task_count(options: Options) -> int:
    return DEFAULT_EXECUTOR_TASK_COUNT if options.workers == "auto" else options.workers


def _should_distribute_pages(reader: PdfReader, options: Options) -> bool:
    if options.workers == "auto":
        is_long = len(reader.selected_page_numbers) >= MIN_PARALLEL_PAGE_COUNT[options.engine]
        return is_long and options.allows_auto_workers
    return options.workers > 1 and len(reader.batches) > 1


def _parse_out_of_process(source: Source, options: Options) -> ParsedDocument:
    """The calling process does not open the file."""
    from refinedoc_loaders.parallel.file_scheduler import FileScheduler  # a serial parse avoids these imports
    from refinedoc_loaders.pipeline.tasks import PipelineTasks, complete_file

    tasks = PipelineTasks(options, _get_document)
    with FileScheduler(tasks, options, get_concurrent_task_count(options)) as scheduler:
        return complete_file(source, scheduler.submit_file(source), options, _get_document)


def _parse_pages_in_parallel(reader: PdfReader, options: Options) -> ParsedDocument:
    """The calling process and the workers each process some of the page batches."""
    from refinedoc_loaders.parallel.page_scheduler import PageScheduler
    from refinedoc_loaders.pipeline.tasks import PipelineTasks, deserialize_layouts

    with PageScheduler(PipelineTasks(options), reader.source, reader.batches, options.workers) as scheduler:
        return run_stages(
            reader,
            options,
            scheduler.iter_local_batches(),
            lambda: deserialize_layouts(scheduler.collect_results(), reader.source),
        )


def _get_document(document: ParsedDocument) -> ParsedDocument:
    return document
