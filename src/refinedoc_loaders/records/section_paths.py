"""The section path at the start of a record's text."""

import re
from bisect import bisect_left
from collections.abc import Sequence

from refinedoc_loaders.model.document import PATH_SEPARATOR
from refinedoc_loaders.records.escaping import escape_lines
from refinedoc_loaders.records.options import RecordOptions

PATH_DELIMITER = "\n\n"  # between the path and the body
_ELLIPSIS = "…"
# LlamaIndex's splitters raise when the path alone fills their chunk, which may be as small as 128 tokens.
_MAX_PATH_TOKENS = 100
# Upper estimates for OpenAI's tokenizers. Any other character may take one token for each byte.
_TOKENS_PER_CHARACTER = (
    (re.compile("[a-z ]+"), 0.35),
    (re.compile("[A-Zа-я]+"), 0.6),
    (re.compile("[\u0370-\u06ff]+"), 1.3),  # Greek to Arabic
    (re.compile("[\u0900-\u097f\u0e00-\u0e7f\u3000-\u9fff\uac00-\ud7af]+"), 2.0),  # Devanagari, Thai, CJK
)


def format_path_prefix(path: str) -> str:
    """Return the Markdown that precedes the body of a record with the plain-text `path`."""
    return escape_lines(path) + PATH_DELIMITER if path else ""


def format_section_path(titles: Sequence[str], options: RecordOptions) -> str:
    """Join `titles` as plain text, truncated in the middle if the path would take too much of a chunk."""

    def is_within_limits(path: str) -> bool:
        escaped_path = escape_lines(path)
        if len(escaped_path.encode()) > _MAX_PATH_TOKENS and _estimate_token_count(escaped_path) > _MAX_PATH_TOKENS:
            return False
        if options.chunk_size is None or not options.include_path:
            return True
        return 2 * options.length_function(escaped_path + PATH_DELIMITER) <= options.chunk_size

    path = PATH_SEPARATOR.join(titles)
    if is_within_limits(path):
        return path
    for start_index in range(2, len(titles)):
        path = PATH_SEPARATOR.join([titles[0], _ELLIPSIS, *titles[start_index:]])
        if is_within_limits(path):
            return path

    def truncate_middle(end_length: int) -> str:
        return f"{path[:end_length].rstrip()}{_ELLIPSIS}{path[-end_length:].lstrip()}" if end_length else ""

    lengths = range(1, len(path) // 2)
    return truncate_middle(bisect_left(lengths, True, key=lambda length: not is_within_limits(truncate_middle(length))))


def _estimate_token_count(text: str) -> float:
    token_count = 0.0
    for pattern, tokens_per_character in _TOKENS_PER_CHARACTER:
        remainder = pattern.sub("", text)
        token_count += tokens_per_character * (len(text) - len(remainder))
        text = remainder
    return token_count + len(text.encode())
