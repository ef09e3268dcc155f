"""Inputs for the tests of records and loaders."""

import re

from pdfs import PdfBuilder, generate_text

from refinedoc_loaders.model.blocks import Block, SourceSpan
from refinedoc_loaders.model.document import Page, ParsedDocument, Section, collect_blocks, walk_sections

PATHS = ["1 Harbour", "1 Harbour > 1.1 Moorings", "2 Orchard > 2.1 Pruning", "2 Orchard > 2.2 Harvest"]
MARKUP_TITLES = ["1 <script>alert(1)</script> {Scope}", "1.1 ![x](x.png) *Terms*"]


def build_handbook(pruning_text="Pruning starts in February.", **canvas_options):
    """Four pages. "2 Orchard" has no text of its own, "1.1 Moorings" spans two pages, and page 4 is blank."""
    builder = PdfBuilder("Estate handbook", "Page {}", **canvas_options)
    builder.heading("1 Harbour", 18, bookmark_level=1).paragraph(generate_text(1))
    builder.heading("1.1 Moorings", bookmark_level=2)
    for seed in range(10, 28):
        builder.paragraph(generate_text(seed))
    builder.new_page().heading("2 Orchard", 18, bookmark_level=1)
    builder.heading("2.1 Pruning", bookmark_level=2).paragraph(generate_text(2)).paragraph(pruning_text)
    builder.heading("2.2 Harvest", bookmark_level=2).paragraph(generate_text(3))
    return builder.new_page().to_bytes()


def build_pdf_with_markup_titles():
    builder = PdfBuilder()
    builder.canvas.setTitle("<b>Estate</b> handbook")
    builder.heading(MARKUP_TITLES[0], 18, bookmark_level=1).paragraph(generate_text(1))
    return builder.heading(MARKUP_TITLES[1], bookmark_level=2).paragraph(generate_text(2, 12)).to_bytes()


def change_creation_date(pdf_bytes):
    """Return the same file with another creation date."""
    changed_bytes, match_count = re.subn(rb"(?<=/CreationDate \(D:)\d{4}", b"1999", pdf_bytes)
    assert match_count == 1
    return changed_bytes


def build_block(text, kind="paragraph", page=1):
    return Block(kind, text, (SourceSpan(0, page, 72, 100, 540, 112),))


def build_section(path, *contents, kind="body"):
    """`path` is titles joined by "/". Contents are paragraphs as strings, blocks, and subsections."""
    titles = tuple(path.split("/"))
    blocks = tuple(
        build_block(item) if isinstance(item, str) else item for item in contents if not isinstance(item, Section)
    )
    children = tuple(item for item in contents if isinstance(item, Section))
    heading = build_block(f"{'#' * len(titles)} {titles[-1]}", "heading")
    return Section(path, titles[-1], "", len(titles), titles, kind, 1, 1, None, (), heading, blocks, children)


def build_document(*sections):
    page_count = max(span.page for item in collect_blocks(walk_sections(sections)) for span in item.spans)
    pages = tuple(Page(number, f"p{number}", 612, 792, (), ()) for number in range(1, page_count + 1))
    return ParsedDocument("sample.pdf", "sample.pdf", "Sample", page_count, (), {}, {}, sections, pages)
