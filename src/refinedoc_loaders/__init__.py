"""PDFs as trees of sections, without their running headers and footers."""

from importlib import import_module
from typing import TYPE_CHECKING

from refinedoc_loaders.errors import (
    InvalidPdfError,
    LimitError,
    PasswordError,
    RefinedocError,
    SourceError,
    UnreadablePagesError,
)

# Each name's module is imported on first use, so that `--help` and workers start quickly.
_LAZY_EXPORTS = {
    "HeadingCandidate": "model.candidates",
    "Limits": "limits",
    "Line": "model.lines",
    "Page": "model.document",
    "ParsedDocument": "model.document",
    "RefinedDocument": "refined_document",
    "Section": "model.document",
    "Style": "model.style",
    "highlight": "export.images",
    "parse": "pipeline",
    "parse_lines": "pipeline",
}

if TYPE_CHECKING:
    from refinedoc_loaders.export.images import highlight
    from refinedoc_loaders.limits import Limits
    from refinedoc_loaders.model.candidates import HeadingCandidate
    from refinedoc_loaders.model.document import Page, ParsedDocument, Section
    from refinedoc_loaders.model.lines import Line
    from refinedoc_loaders.model.style import Style
    from refinedoc_loaders.pipeline import parse, parse_lines
    from refinedoc_loaders.refined_document import RefinedDocument
else:  # hidden from type checkers, which would otherwise accept any misspelled name

    def __getattr__(name: str) -> object:
        if name not in _LAZY_EXPORTS:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_LAZY_EXPORTS[name]}"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


__all__ = [
    "HeadingCandidate",
    "InvalidPdfError",
    "LimitError",
    "Limits",
    "Line",
    "Page",
    "ParsedDocument",
    "PasswordError",
    "RefinedDocument",
    "RefinedocError",
    "Section",
    "SourceError",
    "Style",
    "UnreadablePagesError",
    "highlight",
    "parse",
    "parse_lines",
]
