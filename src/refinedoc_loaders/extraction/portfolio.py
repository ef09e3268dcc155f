"""Open a file with a backend. A portfolio opens as its members, whose pages are numbered consecutively."""

from bisect import bisect_left
from collections.abc import Callable
from contextlib import ExitStack
from typing import Generic, TypeVar

from refinedoc_loaders.extraction.backend import PdfBackend
from refinedoc_loaders.extraction.lines.characters import normalize_phrase
from refinedoc_loaders.extraction.open_errors import is_pdf
from refinedoc_loaders.limits import Limits
from refinedoc_loaders.sources.source import Source

Backend = TypeVar("Backend", bound=PdfBackend)
# A portfolio's cover is normally one generated page that asks for another viewer. A longer cover is authored content.
_PLACEHOLDER_PAGE_COUNT = 1


class PortfolioReader(Generic[Backend]):
    """The open PDFs that contain a file's pages: the file itself, or the members of a portfolio."""

    def __init__(
        self,
        backend_class: Callable[[Source, str | None, Limits], Backend],
        source: Source,
        password: str | bytes | None,
        limits: Limits,
    ) -> None:
        self._backend_class, self._limits = backend_class, limits
        self._password = password.decode(errors="replace") if isinstance(password, bytes) else password
        self.backends: list[Backend] = []
        self.page_offsets: list[int] = []
        self.page_count = 0
        self.skipped_members: list[str] = []  # members that are not PDFs
        with ExitStack() as self._handles:
            self.root_backend = self._open_recursively(source, 0)
            self._handles = self._handles.pop_all()

    def _open_recursively(self, source: Source, depth: int) -> Backend:
        self._limits.check(source.name, "form_depth", depth)
        backend = self._backend_class(source, self._password, self._limits)
        self._handles.callback(backend.close)
        members = [(normalize_phrase(name), data) for name, data in backend.read_members()]
        self.skipped_members += [name for name, data in members if not is_pdf(data)]
        pdf_members = [(name, data) for name, data in members if is_pdf(data)]
        if not pdf_members or backend.page_count > _PLACEHOLDER_PAGE_COUNT:
            self.backends.append(backend)
            self.page_offsets.append(self.page_count)
            self.page_count += backend.page_count
            self._limits.check(source.name, "pages", self.page_count)
        for name, data in pdf_members:
            self._open_recursively(Source(f"{source.name} ({name})", source.identity, data), depth + 1)
        return backend

    def locate_page(self, page_number: int) -> tuple[Backend, int]:
        """Return the backend that contains `page_number`, and the page's number in that backend."""
        index = bisect_left(self.page_offsets, page_number) - 1
        return self.backends[index], page_number - self.page_offsets[index]

    def close(self) -> None:
        self._handles.close()
