"""Optional dependencies."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def require_extra(extra: str) -> Iterator[None]:
    """Wrap the imports that `extra` provides, so that a missing module's error names the extra."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f"{error}. This feature needs the [{extra}] extra: pip install 'refinedoc-loaders[{extra}]'",
            name=error.name,
        ) from error
