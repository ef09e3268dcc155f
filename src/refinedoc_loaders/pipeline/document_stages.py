"""The stages that need the whole document."""

from collections.abc import Iterable
from dataclasses import replace

from refinedoc_loaders.assembly import build_sections
from refinedoc_loaders.hierarchy import detect_headings
from refinedoc_loaders.model.document import ParsedDocument, build_pages
from refinedoc_loaders.options import Options
from refinedoc_loaders.pipeline.page_stages import PageLayout
from refinedoc_loaders.pipeline.readers import DocumentInfo
from refinedoc_loaders.pipeline.unreadable_pages import make_unreadable_pages_error
from refinedoc_loaders.sources.source import Source


def run_document_stages(
    source: Source, info: DocumentInfo, layouts: Iterable[PageLayout], options: Options
) -> ParsedDocument:
    """Run hierarchy and assembly on the `layouts` of all selected pages, which may be in any order."""
    pages, blocks, unreadable_reasons = {}, [], {}
    for layout in sorted(layouts, key=lambda layout: layout.page.number):
        pages[layout.page.number] = layout.page
        blocks += layout.blocks
        if layout.unreadable_reason:
            unreadable_reasons[layout.page.number] = layout.unreadable_reason
    if unreadable_reasons:
        raise make_unreadable_pages_error(source.name, unreadable_reasons)
    outline = detect_headings(blocks, pages, info.bookmarks, options, info.metadata.get("title", ""))
    sections = build_sections(source.identity, outline, pages)
    file = replace(source, password=options.password) if source.size else None
    return ParsedDocument(
        source=source.name,
        identity=source.identity,
        title=outline.title or source.stem,
        total_pages=info.page_count,
        unreadable_pages=tuple(number for number, page in pages.items() if page.unreadable),
        metadata=info.metadata,
        style_distribution=outline.styles,
        sections=sections,
        pages=build_pages(pages.values(), sections, file),
        file=file,
        rejected_headings=outline.rejected_headings,
    )
