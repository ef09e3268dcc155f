"""Documents and sections as collapsible outlines, for Jupyter."""

from collections.abc import Sequence

from refinedoc_loaders.export.text import UNTITLED, escape_html, format_count, format_page_span, format_summary
from refinedoc_loaders.model.document import ParsedDocument, Section, walk_sections

# A notebook stores its output, so a long manual shows only its upper levels and the start of each text.
_MAX_SECTION_COUNT = 500
_MAX_PREVIEW_LENGTH = 1000
_MUTED_STYLE = "opacity:.65;font-weight:normal"
# These classes prevent MathJax from parsing the text between two dollar signs as a formula.
_CONTAINER_TEMPLATE = '<div class="tex2jax_ignore mathjax_ignore">{}</div>'


def render_document_html(document: ParsedDocument) -> str:
    header = f'<b>{escape_html(document.title)}</b> <span style="{_MUTED_STYLE}">{format_summary(document)}</span>'
    return _CONTAINER_TEMPLATE.format(header + _render_outline(document.sections, is_expanded=False))


def render_section_html(section: Section) -> str:
    return _CONTAINER_TEMPLATE.format(_render_outline([section], is_expanded=True))


def _render_outline(sections: Sequence[Section], is_expanded: bool) -> str:
    visible_ids = {section.id for section in list(walk_sections(sections, "level"))[:_MAX_SECTION_COUNT]}
    return _render_subtrees(sections, visible_ids, is_expanded)


def _render_subtrees(sections: Sequence[Section], visible_ids: set[str], is_expanded: bool = False) -> str:
    parts = [
        f"<details{' open' * is_expanded}>"
        f'<summary style="cursor:pointer;display:list-item">{escape_html(section.title or UNTITLED)} '
        f'<span style="{_MUTED_STYLE}">{format_page_span(section)}</span></summary>'
        f'<div style="margin-left:1.3em">{_render_preview(section.text)}'
        f"{_render_subtrees(section.children, visible_ids)}</div></details>"
        for section in sections
        if section.id in visible_ids
    ]
    if hidden_count := len(sections) - len(parts):
        parts.append(f'<div style="{_MUTED_STYLE}">… {format_count(hidden_count, "more section")}</div>')
    return "".join(parts)


def _render_preview(text: str) -> str:
    if len(text) > _MAX_PREVIEW_LENGTH:
        text = f"{text[:_MAX_PREVIEW_LENGTH]}… ({len(text):,} characters in all)"
    return f'<pre style="white-space:pre-wrap;margin:.4em 0">{escape_html(text)}</pre>' if text else ""
