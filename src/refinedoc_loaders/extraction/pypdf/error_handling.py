"""Call pypdf within `Limits`, without its logging, and with this library's errors in place of its own."""

import logging
import sys
import traceback
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from types import FrameType

from pypdf import apply_configuration, get_configuration
from pypdf.errors import DeprecationError, LimitReachedError
from pypdf.filters import decode_stream_data

from refinedoc_loaders.extraction.backend import DamagedPageError
from refinedoc_loaders.limits import Limits

_PARSER_PACKAGES = ("pypdf", "fontTools")
# No input causes these, even when a parser raises them.
_NON_INPUT_ERRORS = (MemoryError, ImportError, NameError, DeprecationError, Warning)
# The fields of pypdf's Configuration that bound a decoded stream. Older releases lack some of them.
_STREAM_SIZE_FIELDS = (
    "ascii85_maximum_output_length",
    "brotli_maximum_output_length",
    "lzw_maximum_output_length",
    "run_length_maximum_output_length",
    "zlib_maximum_output_length",
)
_is_logging_enabled = ContextVar("is_logging_enabled", default=True)

# A filter on the package's logger would not see the records of its modules. The application's own use of pypdf still
# logs, on this thread and on others.
for _module_name in [name for name in list(sys.modules) if name.startswith("pypdf.")]:
    logging.getLogger(_module_name).addFilter(lambda _: _is_logging_enabled.get())


@contextmanager
def translate_library_errors() -> Iterator[None]:
    """Convert an exception raised inside pypdf or fontTools to `DamagedPageError`.

    On damaged input both raise built-in exceptions of every type, so the traceback decides. An exception raised by
    this library's own code, including a call with the wrong arguments, is a programming error and propagates.
    """
    try:
        yield
    except _NON_INPUT_ERRORS:
        raise
    except Exception as error:
        packages = (frame.f_globals.get("__name__", "").partition(".")[0] for frame in _get_frames(error))
        if any(package in _PARSER_PACKAGES for package in packages):
            raise DamagedPageError from error
        raise


class PypdfContext:
    """The limits that apply while pypdf reads one file."""

    def __init__(self, source_name: str, limits: Limits) -> None:
        self._source_name, self._limits = source_name, limits
        defaults = get_configuration()
        self._configuration = defaults.with_overwrites(
            maximum_declared_stream_length=limits.file_bytes,
            **{field: limits.stream_bytes for field in _STREAM_SIZE_FIELDS if hasattr(defaults, field)},
        )

    def check_limit(self, limit: str, amount: int) -> None:
        self._limits.check(self._source_name, limit, amount)

    @contextmanager
    def translate_errors(self) -> Iterator[None]:
        """Apply the limits, and convert pypdf's exceptions to `LimitError` or `DamagedPageError`."""
        token = _is_logging_enabled.set(False)
        try:
            with apply_configuration(self._configuration), translate_library_errors():
                yield
        except DamagedPageError as error:
            if _is_stream_size_error(error.__cause__):
                raise self._limits.make_limit_error(self._source_name, "stream_bytes") from None
            raise
        finally:
            _is_logging_enabled.reset(token)


def _is_stream_size_error(error: BaseException | None) -> bool:
    """pypdf also raises `LimitReachedError` for reference cycles, and when it abandons a corrupt deflate stream."""
    return (
        isinstance(error, LimitReachedError)
        and not isinstance(error.__cause__, zlib.error)
        and any(frame.f_code is decode_stream_data.__code__ for frame in _get_frames(error))
    )


def _get_frames(error: BaseException) -> list[FrameType]:
    return [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
