"""Format errors for the command line, where a remedy names flags instead of Python keywords."""

from refinedoc_loaders.errors import RefinedocError
from refinedoc_loaders.export.text import to_single_line


def format_error(error: Exception) -> str:
    """Return one line without control characters."""
    if isinstance(error, RefinedocError) and error.cli_remedy:
        error = RefinedocError(error.source, error.cause, error.cli_remedy)
    return to_single_line(str(error))
