"""The options of the tools. They are a separate module so that a loader imports without the search dependencies."""

from refinedoc_loaders.options import ParseKeywords

# About 2,000 tokens of English.
MAX_CHARS = 8000
# The text of about 15,000 pages.
CACHE_CHARS = 40_000_000


class ToolKeywords(ParseKeywords, total=False):
    max_chars: int
    cache_chars: int
