"""Select the PDF backend for the `engine` option."""

from collections.abc import Callable

from refinedoc_loaders.extraction.backend import PdfBackend
from refinedoc_loaders.limits import Limits
from refinedoc_loaders.options import EngineName
from refinedoc_loaders.sources.source import Source


def load_backend_class(engine: EngineName) -> Callable[[Source, str | None, Limits], PdfBackend]:
    """Import only the selected backend, because each import takes time."""
    if engine == "pypdf":
        from refinedoc_loaders.extraction.pypdf.document import PypdfBackend

        return PypdfBackend
    from refinedoc_loaders.extraction.pdfium.document import PdfiumBackend

    return PdfiumBackend
