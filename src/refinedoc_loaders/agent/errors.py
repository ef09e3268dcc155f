"""The error that a tool reports to the model, and helpers for its message."""

from collections.abc import Sequence

from rapidfuzz import fuzz, process, utils

from refinedoc_loaders.export.text import to_single_line

MAX_SUGGESTION_COUNT = 5
# Long enough to identify a file or a section.
_MAX_NAME_LENGTH = 200


class ToolInputError(Exception):
    """A tool call cannot be answered. The message is short plain text that tells the model what to try."""


def truncate_middle(name: str) -> str:
    """Return `name` as one line of limited length. The end is kept, since it is the most specific part of a path."""
    end_length = _MAX_NAME_LENGTH // 2
    return to_single_line(name if len(name) <= _MAX_NAME_LENGTH else f"{name[:end_length]}…{name[-end_length:]}")


def find_similar_names(query: str, names: Sequence[str]) -> list[int]:
    """Return the indexes of the `names` that are most similar to `query`, best first."""
    matches = process.extract(
        query[:_MAX_NAME_LENGTH], names, scorer=fuzz.WRatio, processor=utils.default_process, limit=MAX_SUGGESTION_COUNT
    )
    return [index for _, _, index in matches]
