"""Plain-text views of a document, and escaping of text for output."""

import html
import json
import re
import textwrap

from refinedoc_loaders.model.document import ParsedDocument, Section

UNTITLED = "(untitled)"
# Terminal control codes, separators that break a line of JSON Lines, and surrogates, which UTF-8 cannot encode.
_CONTROL_CHARACTER = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")


def replace_control_characters(text: str) -> str:
    return _CONTROL_CHARACTER.sub("\ufffd", text)


def to_single_line(text: str) -> str:
    return replace_control_characters(" ".join(text.split()))


def escape_html(text: str) -> str:
    return html.escape(replace_control_characters(text))


def to_json_line(value: object) -> str:
    """Return compact JSON in which control characters are escaped, and non-ASCII letters are not."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return _CONTROL_CHARACTER.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def format_count(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def format_page_span(section: Section) -> str:
    """Return the pages of `section` and its descendants: "p. 3" or "pp. 3-9"."""
    first_page, last_page = section.page_start, max(descendant.page_end for descendant in section.walk())
    return f"p. {first_page}" if first_page == last_page else f"pp. {first_page}-{last_page}"


def format_summary(document: ParsedDocument) -> str:
    heading_count = sum(section.level > 0 for section in document.walk())
    removed_line_count = sum(len(page.furniture) for page in document.pages)
    total_pages = format_count(document.total_pages, "page")
    parts = [
        total_pages if len(document.pages) == document.total_pages else f"{len(document.pages):,} of {total_pages}",
        format_count(heading_count, "heading"),
        f"{format_count(removed_line_count, 'line')} removed",
    ]
    if document.unreadable_pages:
        parts.append(format_count(len(document.unreadable_pages), "unreadable page"))
    return ", ".join(parts)


def to_outline(document: ParsedDocument, max_depth: int | None = None) -> str:
    lines = [f"{to_single_line(document.source)}: {to_single_line(document.title)} ({format_summary(document)})"]
    for section in document.walk(max_depth=max_depth):
        lines.append(f"{'  ' * max(section.level, 1)}{section.title or UNTITLED}  {format_page_span(section)}")
    return "\n".join(lines) + "\n"


def to_pretty(document: ParsedDocument, max_depth: int | None = None) -> str:
    parts = []
    for section in document.walk(max_depth=max_depth):
        if section.level:
            parts.append("\t" * (section.level - 1) + f"[{section.title}]\n")
        if section.blocks:
            parts.append(textwrap.indent(section.text, "\t" * section.level) + "\n\n")
    return "".join(parts)
