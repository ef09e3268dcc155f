"""One HTML page that shows the decisions on a document, with their reasons. It has no scripts and fetches nothing."""

import base64
import io
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from importlib.resources import files
from itertools import islice

from PIL.Image import Image
from tqdm import tqdm

from refinedoc_loaders.export.images import iter_page_images
from refinedoc_loaders.export.overlays import OVERLAY_COLORS, compute_padded_bbox, iter_overlays
from refinedoc_loaders.export.text import UNTITLED, escape_html, format_summary
from refinedoc_loaders.model.candidates import RejectedHeading
from refinedoc_loaders.model.document import Page, ParsedDocument, Section
from refinedoc_loaders.model.geometry import Box

_CONTENT_SECURITY_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
# About 50 kB a page, with small text still legible.
_WEBP_OPTIONS = {"quality": 40, "method": 2}
# Initially, the outline is expanded to the deepest level that stays within this count.
_MAX_EXPANDED_ENTRY_COUNT = 300


def to_html(document: ParsedDocument, progress: bool = False) -> str:
    sections_by_start_page: defaultdict[int, list[Section]] = defaultdict(list)
    for section in document.walk():
        sections_by_start_page[section.page_start].append(section)
    rejected_by_page: defaultdict[int, list[RejectedHeading]] = defaultdict(list)
    for rejected in document.rejected_headings:
        rejected_by_page[rejected.page].append(rejected)
    unreadable_pages = set(document.unreadable_pages)
    images = iter_page_images(document.file, document.pages)
    # Even a disabled bar creates a semaphore, which a worker would leak.
    tracked_pages = tqdm(document.pages, unit="page") if progress else document.pages
    pages_html = "\n".join(
        _render_page(
            page,
            image,
            sections_by_start_page[page.number],
            rejected_by_page[page.number],
            page.number in unreadable_pages,
        )
        for page, image in zip(tracked_pages, images, strict=True)
    )
    stylesheet = files(__package__).joinpath("report.css").read_text("utf-8")
    color_rules = "".join(f".{kind}{{--colour:{color}}}" for kind, color in OVERLAY_COLORS.items())
    legend = " ".join(f'<span class="key {kind}">{kind}</span>' for kind in OVERLAY_COLORS)
    collapsed_level = min(
        (section.level for section in islice(document.walk("level"), _MAX_EXPANDED_ENTRY_COUNT, None)), default=math.inf
    )
    summary = format_summary(document)
    return f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{_CONTENT_SECURITY_POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape_html(document.title)}</title><style>{stylesheet}{color_rules}</style></head><body>
<header><h1 dir="auto">{escape_html(document.title)}</h1><p>{escape_html(document.source)}: {summary}</p>
<p>{legend} Numbers give the reading order. <label><input type="checkbox" id="marks" checked> Show marks</label></p>
</header>
<nav aria-label="Outline">{_render_outline(document.sections, collapsed_level)}</nav>
<main>{pages_html}</main></body></html>
"""


def _render_outline(sections: Sequence[Section], collapsed_level: float) -> str:
    """Sections at `collapsed_level` or deeper are initially hidden."""
    parts = []
    for section in sections:
        link = (
            f'<a href="#s-{escape_html(section.id)}"><bdi>{escape_html(section.title or UNTITLED)}</bdi>'
            f"<small>{section.page_start}</small></a>"
        )
        if section.children:
            children_html = _render_outline(section.children, collapsed_level)
            open_attribute = " open" if section.level + 1 < collapsed_level else ""
            link = f"<details{open_attribute}><summary>{link}</summary><div>{children_html}</div></details>"
        parts.append(link)
    return "".join(parts)


def _render_page(
    page: Page,
    image: Image | None,
    starting_sections: list[Section],
    rejected_headings: list[RejectedHeading],
    is_unreadable: bool,
) -> str:
    notes_html = "".join(_render_notes(page, starting_sections, rejected_headings, is_unreadable))
    label_html = f" <small>printed as {escape_html(page.label)}</small>" if page.label != str(page.number) else ""
    if page.width and page.height:
        page_html = f'<div class="page-image" style="aspect-ratio:{page.width:g}/{page.height:g}">'
        page_html += f"{_render_image(page, image)}{''.join(_render_overlays(page, starting_sections))}</div>"
    else:
        page_html = (
            "<div>" + "".join(f'<b id="s-{escape_html(section.id)}"></b>' for section in starting_sections) + "</div>"
        )
    return (
        f'<section id="page-{page.number}"><h2>Page {page.number}{label_html}</h2>{page_html}'
        f"<aside>{notes_html}<details{'' if image else ' open'}>"
        f'<summary>Extracted text</summary><pre dir="auto">{escape_html(page.text)}</pre></details></aside></section>'
    )


def _render_image(page: Page, image: Image | None) -> str:
    if image is None:
        return ""
    buffer = io.BytesIO()
    image.save(buffer, "WEBP", **_WEBP_OPTIONS)
    data = base64.b64encode(buffer.getvalue()).decode()
    return f'<img loading="lazy" alt="Page {page.number}" src="data:image/webp;base64,{data}">'


def _render_overlays(page: Page, starting_sections: Iterable[Section]) -> Iterator[str]:
    for overlay in iter_overlays(page):
        position = _format_position(overlay.box, page)
        tooltip = escape_html(overlay.tooltip)
        yield f'<i class="{overlay.kind}" style="{position}" title="{tooltip}"><u>{overlay.label}</u></i>'
    for section in starting_sections:
        first_block = section.heading or next(iter(section.blocks), None)
        position = _format_position(compute_padded_bbox(first_block.spans[:1]), page) if first_block else ""
        yield f'<b id="s-{escape_html(section.id)}" style="{position}"></b>'


def _format_position(box: Box, page: Page) -> str:
    return (
        f"left:{box.x0 / page.width:.2%};top:{box.top / page.height:.2%};"
        f"width:{(box.x1 - box.x0) / page.width:.2%};height:{(box.bottom - box.top) / page.height:.2%}"
    )


def _render_notes(
    page: Page, starting_sections: Iterable[Section], rejected_headings: Iterable[RejectedHeading], is_unreadable: bool
) -> Iterator[str]:
    if is_unreadable:
        yield _render_note("removed", "Unreadable", "This page is damaged or needs OCR, so its text is missing", "")
    for section in starting_sections:
        if section.level:
            yield _render_note("heading", f"Heading, level {section.level}", section.title, ", ".join(section.evidence))
    for title, _, probability, reasons in rejected_headings:
        reason = ", ".join(reasons) or "too little evidence"
        yield _render_note("text", f"Not a heading (probability {probability:.0%})", title, reason)
    for furniture in page.furniture:
        yield _render_note("removed", f"Removed {furniture.kind}", furniture.text, furniture.reason)


def _render_note(kind: str, label: str, text: str, reason: str) -> str:
    content = f"<em>{label}</em><bdi>{escape_html(text)}</bdi><small>{escape_html(reason)}</small>"
    return f'<p class="note {kind}">{content}</p>'
