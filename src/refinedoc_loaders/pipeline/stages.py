"""The order of the stages."""

from collections.abc import Callable, Iterable

from refinedoc_loaders.model.document import ParsedDocument
from refinedoc_loaders.options import Options
from refinedoc_loaders.parallel.task_protocol import PageBatch
from refinedoc_loaders.pipeline.document_stages import run_document_stages
from refinedoc_loaders.pipeline.page_stages import PageLayout, run_page_stages
from refinedoc_loaders.pipeline.readers import PageReader
from refinedoc_loaders.utils.gc_threshold import raise_gc_threshold


def run_stages(
    reader: PageReader,
    options: Options,
    local_batches: Iterable[PageBatch] | None = None,
    collect_worker_layouts: Callable[[], Iterable[PageLayout]] = tuple,
) -> ParsedDocument:
    """Run all five stages, and close `reader`.

    If workers process some of the page batches, `local_batches` yields the others.
    """
    with raise_gc_threshold():
        with reader:
            info = reader.read_info()
            # 1. extraction, 2. separation, 3. layout: for each page batch
            layouts = run_page_stages(reader, reader.batches if local_batches is None else local_batches, options)
        layouts += collect_worker_layouts()
        # 4. hierarchy, 5. assembly: for the whole document
        return run_document_stages(reader.source, info, layouts, options)
