"""Escape plain text, such as a section path, that forms whole lines of Markdown."""

import re

from refinedoc_loaders.text.markdown import find_block_escapes, find_inline_escapes, insert_backslashes

# "1. Scope" renders with the same text as a list item, so numbered titles need no backslash.
_LIST_MARKERS = re.compile(r" *(?:(?:[0-9]{1,9}[.)]|-) +)*")
_BACKSLASH_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")


def escape_lines(text: str) -> str:
    """Escape inline markup, and any syntax that would start a heading, quotation, fence or link definition."""
    return "\n".join(map(_escape_line, text.split("\n")))


def unescape_markdown(text: str) -> str:
    return _BACKSLASH_ESCAPE.sub(r"\1", text)


def _escape_line(line: str) -> str:
    content = _LIST_MARKERS.sub("", line, count=1)
    block_offsets = (len(line) - len(content) + offset for offset in find_block_escapes(content))
    return insert_backslashes(line, sorted({*block_offsets, *find_inline_escapes(line)}))
