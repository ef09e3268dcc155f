"""Markdown formatting, and the minimal escaping that keeps document text from being parsed as Markdown or HTML."""

import re
from collections.abc import Sequence
from itertools import pairwise

# A backslash before punctuation, a tag or an autolink, an entity, and the parenthesis of a link.
_INLINE_MARKUP = re.compile(r"\\(?=[!-/:-@\[-`{-~])|<(?=[A-Za-z/!?]|[^\s<>@]{1,64}@)|&(?=#?\w{1,32};)|(?<=\])\(")
# Each paired delimiter, with the patterns of an opening run and of a possible closing run.
_PAIRED_DELIMITERS = (
    ("*", re.compile(r"\*++(?=\S)"), re.compile(r"[^\s*]\*")),
    ("_", re.compile(r"(?<!\w)_++(?=\S)"), re.compile(r"[^\s_]_++(?!\w)")),
    ("~", re.compile(r"~++(?=\S)"), re.compile(r"[^\s~]~")),
    ("`", re.compile(r"`+"), re.compile(r"[^`]`")),
)
_BLOCK_START = re.compile(
    r"\d{1,9}(?=[.)](?: |$))"
    r"|(?=#{1,6}(?: |$)|[>|]|[-+*](?: |$)|```|~~~|([-*_])(?: *+\1){2,}+ *$|\[[^\]]{1,999}\]:)",
    re.ASCII,
)
_MAX_HEADING_LEVEL = 6
_CLOSING_HASHES = re.compile(r"(?<![^ ])#+$")


def _may_have_markup(s: str) -> bool:
    # Many times faster than a regular expression.
    return "*" in s or "_" in s or "&" in s or "](" in s or "<" in s or "\\" in s or "`" in s or "~" in s


def find_inline_escapes(text: str) -> list[int]:
    """Return the sorted offsets in `text` that need a backslash to escape inline markup."""
    if not _may_have_markup(text):
        return []
    offsets = [match.start() for match in _INLINE_MARKUP.finditer(text)]
    for delimiter, opener, closer in _PAIRED_DELIMITERS:
        if delimiter in text and (first_opener := opener.search(text)) and closer.search(text, first_opener.end()):
            offsets += [offset for match in opener.finditer(text) for offset in range(*match.span())]
    return sorted(offsets)


def find_block_escapes(text: str) -> list[int]:
    """Return the offset, if any, that needs a backslash so that `text` starts no heading, list or other block."""
    match = _BLOCK_START.match(text)
    return [match.end()] if match else []


def insert_backslashes(text: str, offsets: list[int]) -> str:
    return "\\".join([text[start:end] for start, end in pairwise([0, *offsets, len(text)])]) if offsets else text


def escape_markdown(text: str) -> str:
    """Escape the inline markup in `text`."""
    return insert_backslashes(text, find_inline_escapes(text))


def format_heading(title: str, level: int) -> str:
    title = escape_markdown(title)
    if title.endswith("#"):
        title = _CLOSING_HASHES.sub(r"\\\g<0>", title)
    return f"{'#' * min(level, _MAX_HEADING_LEVEL)} {title}"


def format_table_row(cells: Sequence[str]) -> str:
    if "|" in (row_text := "".join(cells)) or _may_have_markup(row_text):
        cells = [escape_markdown(cell).replace("|", "\\|") for cell in cells]
    return f"| {' | '.join(cells)} |"


def format_table_rows(rows: Sequence[Sequence[str]]) -> list[str]:
    """Return the pipe-table Markdown of each of `rows`. That of the first includes the delimiter row."""
    row_texts = list(map(format_table_row, rows))
    row_texts[0] += "\n|" + " --- |" * len(rows[0])
    return row_texts
