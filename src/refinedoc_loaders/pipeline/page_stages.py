"""The stages that need only neighboring pages. They run on one page batch at a time, in any process."""

from collections.abc import Iterable
from typing import NamedTuple

from refinedoc_loaders.layout import analyze_layout
from refinedoc_loaders.model.layout import LayoutBlock
from refinedoc_loaders.model.page import ExtractedPage
from refinedoc_loaders.options import Options
from refinedoc_loaders.parallel.task_protocol import PageBatch
from refinedoc_loaders.pipeline.readers import PageReader
from refinedoc_loaders.pipeline.unreadable_pages import UnreadableReason, diagnose_page
from refinedoc_loaders.separation import detect_furniture


class PageLayout(NamedTuple):
    page: ExtractedPage  # without its lines and rulings
    blocks: list[LayoutBlock]
    unreadable_reason: UnreadableReason | None


def run_page_stages(reader: PageReader, batches: Iterable[PageBatch], options: Options) -> list[PageLayout]:
    """Run extraction, separation and layout on each of `batches`."""
    layouts = []
    for batch in batches:
        window = reader.extract_window(batch)
        separated_pages = detect_furniture(window, options)
        for page_number in batch:
            page = separated_pages[page_number - window[0].number]
            blocks = analyze_layout(page)
            layouts.append(PageLayout(page._replace(lines=[], rulings=()), blocks, diagnose_page(page, options)))
    return layouts
