"""An open PDFium document."""

import ctypes
import math
import re
import weakref
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any

import pypdfium2.raw as raw

from refinedoc_loaders.errors import InvalidPdfError
from refinedoc_loaders.extraction import open_errors
from refinedoc_loaders.extraction.backend import DamagedPageError, Destination, FormField, Rectangle, TextPage
from refinedoc_loaders.extraction.pdfium import graphics, structure
from refinedoc_loaders.extraction.pdfium.bindings import LOCK, read_utf16_result
from refinedoc_loaders.extraction.pdfium.fonts import TextStateCache
from refinedoc_loaders.extraction.pdfium.raw_objects import RawObjectReader
from refinedoc_loaders.extraction.pdfium.stream_limits import find_oversized_stream_size
from refinedoc_loaders.extraction.pdfium.text_page import PdfiumTextPage
from refinedoc_loaders.extraction.pdfium.widgets import read_fields
from refinedoc_loaders.extraction.xmp import MAX_XMP_BYTES, add_xmp_fallbacks
from refinedoc_loaders.limits import Limits
from refinedoc_loaders.model.geometry import Box
from refinedoc_loaders.sources.source import Source

if TYPE_CHECKING:
    from PIL.Image import Image

    from refinedoc_loaders.extraction.pypdf.document import PypdfBackend

# The upper bound on a rendered page, whatever its size: an A1 page at 200 dpi.
_MAX_PIXEL_COUNT = 32_000_000
_ENCRYPT_KEY = re.compile(rb"/Encrypt(?=\s+\d+\s+\d+\s+R)")
_WHITE = 0xFFFFFFFF
# PDFium loads a form XObject that is nested deeper than this as empty, and reports no error.
_MAX_PDFIUM_FORM_DEPTH = 40
# A decrypted copy costs time and memory in proportion to the file, and is needed only for XMP and the role map.
_MAX_DECRYPTED_COPY_BYTES = 32 * 2**20


class PdfiumBackend:
    """Uses raw handles, since pypdfium2's objects close themselves on any thread, outside the lock."""

    def __init__(self, source: Source, password: str | None, limits: Limits) -> None:
        source = source.load_content()
        self.source, self.limits, self._password = source, limits, password
        self._views: dict[tuple[float, float], tuple[Rectangle, int]] = {}
        self._raw_objects = RawObjectReader(source.data)
        self._pdfium_indexes: dict[int, int] | None = None  # by page number, if the page tree is damaged
        limits.check(source.name, "stream_bytes", find_oversized_stream_size(source.data, limits.stream_bytes))
        with LOCK:
            self.handle, data = _open_document(source, password)
            self._handles = ExitStack()
            self._handles.callback(raw.FPDF_CloseDocument, self.handle)
            self.close = weakref.finalize(self, _close_handles, self._handles, data)
            self.close.atexit = False  # pypdfium2 may have unloaded the library by then
            self.page_count: int = raw.FPDF_GetPageCount(self.handle)
            self.tagged = bool(raw.FPDFCatalog_IsTagged(self.handle))
            self.has_bookmarks = bool(raw.FPDFBookmark_GetFirstChild(self.handle, None))
            # PDFium never converts character spacing to a space, but Ghostscript encodes some troff word spaces so.
            self.may_hide_spaces = "Ghostscript" in read_utf16_result(raw.FPDF_GetMetaText, self.handle, b"Producer")
            self.text_states = TextStateCache(self.handle)
            self._handles.callback(self.text_states.clear)
            self._loaded_pages: dict[int, Any] = {}  # by page number; only the most recent page
            self._handles.callback(_close_pages, self._loaded_pages)
        try:
            self._validate_document()
        except BaseException:
            self.close()
            raise

    def _validate_document(self) -> None:
        if self.page_count < 1:
            raise open_errors.make_invalid_pdf_error(self.source)
        self.check_limit("pages", self.page_count)
        with LOCK:
            if raw.FPDF_GetFormType(self.handle) == raw.FORMTYPE_XFA_FULL:
                raise open_errors.make_dynamic_xfa_error(self.source)
        # Finding the last page makes PDFium cache the index of every page. Otherwise a bookmark's page is found by
        # another traversal, which skips damaged pages and caches wrong indexes, so that pages vanish or repeat.
        if not self._has_page(self.page_count - 1):
            self._pdfium_indexes = self._map_damaged_page_tree()

    def _has_page(self, pdfium_index: int) -> bool:
        with LOCK:
            return bool(raw.FPDF_GetPageSizeByIndexF(self.handle, pdfium_index, raw.FS_SIZEF()))

    def _map_damaged_page_tree(self) -> dict[int, int] | None:
        """PDFium counts a missing subtree as one page, which shifts all later pages. pypdf's tree has their numbers."""
        with suppress(InvalidPdfError):
            if self._pypdf_backend.page_count == self.page_count:
                page_numbers = [number for number, page in enumerate(self._pypdf_backend.page_objects, 1) if page]
                pdfium_indexes = list(filter(self._has_page, range(self.page_count)))
                if len(page_numbers) == len(pdfium_indexes):
                    return dict(zip(page_numbers, pdfium_indexes, strict=True))
        return None

    def _get_pdfium_index(self, page_number: int) -> int:
        """Return -1, which PDFium rejects, for a page that is known to be missing."""
        return page_number - 1 if self._pdfium_indexes is None else self._pdfium_indexes.get(page_number, -1)

    @cached_property
    def _pypdf_backend(self) -> "PypdfBackend":
        """For the rare structures that PDFium cannot read. Ordinary files never import pypdf."""
        from refinedoc_loaders.extraction.pypdf.document import PypdfBackend

        return PypdfBackend(self.source, self._password, self.limits)

    def check_limit(self, limit: str, amount: int) -> None:
        self.limits.check(self.source.name, limit, amount)

    def read_metadata(self) -> dict[str, str]:
        keys = self._raw_objects.read_info_keys()
        with LOCK:
            values = [read_utf16_result(raw.FPDF_GetMetaText, self.handle, key) for key in keys]
        info = {key.decode(errors="replace"): value for key, value in zip(keys, values, strict=True)}
        return add_xmp_fallbacks(info, self._read_xmp_packet)

    def _read_xmp_packet(self) -> bytes:
        packet, catalog = self._raw_objects.read_xmp_packet(MAX_XMP_BYTES), self._raw_objects.catalog
        # An encrypted file may leave its XMP in plain text.
        if b"rdf:" in packet or b"/Metadata" not in (catalog or self.source.data):
            return packet
        return self._decrypted_objects.read_xmp_packet(MAX_XMP_BYTES)

    @cached_property
    def role_map(self) -> dict[str, str]:
        return self._raw_objects.read_role_map() or self._decrypted_objects.read_role_map()

    @cached_property
    def _decrypted_objects(self) -> RawObjectReader:
        with LOCK:
            is_encrypted = raw.FPDF_GetSecurityHandlerRevision(self.handle) >= 0
            if is_encrypted and len(self.source.data) <= _MAX_DECRYPTED_COPY_BYTES:
                return RawObjectReader(_save_decrypted_copy(self.handle))
        return self._raw_objects

    def iterate_bookmarks(self) -> Iterator[Destination]:
        bookmarks = structure.iterate_bookmarks(self.handle)
        if self._pdfium_indexes is None:
            return bookmarks
        page_numbers = {index + 1: page_number for page_number, index in self._pdfium_indexes.items()}
        return (bookmark._replace(page=page_numbers.get(bookmark.page or 0)) for bookmark in bookmarks)

    def get_page_view(self, page_number: int) -> tuple[Rectangle, int]:
        """Only a page's size is known without parsing it, so pages of equal size are assumed to share a crop box."""
        size = raw.FS_SIZEF()
        with LOCK:
            raw.FPDF_GetPageSizeByIndexF(self.handle, self._get_pdfium_index(page_number), size)
        key = size.width, size.height
        if key not in self._views:
            self._views[key] = (0, 0, *key), 0
            with suppress(DamagedPageError), self._load_page(page_number) as page:
                self._views[key] = graphics.get_crop_box(page), 90 * raw.FPDFPage_GetRotation(page)
        return self._views[key]

    def read_members(self) -> list[tuple[str, bytes]]:
        with LOCK:
            if raw.FPDFDoc_GetAttachmentCount(self.handle) < 1:
                return []
        # PDFium does not expose /Collection, which distinguishes a portfolio from a file with attachments.
        if catalog := self._raw_objects.catalog:
            return self._pypdf_backend.read_members() if b"/Collection" in catalog else []
        with suppress(InvalidPdfError):
            return self._pypdf_backend.read_members()
        return []

    @contextmanager
    def open_page(self, page_number: int) -> Iterator[TextPage]:
        with self._load_page(page_number) as page:
            self.check_limit("page_objects", raw.FPDFPage_CountObjects(page))
            if not self._has_truncated_forms(page):
                label = read_utf16_result(raw.FPDF_GetPageLabel, self.handle, page_number - 1)
                with closing(PdfiumTextPage(self, page, label)) as text_page:
                    text_page.load()
                    if not text_page.text:
                        self._check_content_streams(page, page_number)
                    yield text_page
                return
        with self._open_pypdf_page(page_number) as pypdf_page:
            yield pypdf_page

    def _check_content_streams(self, page: Any, page_number: int) -> None:
        """PDFium loads a missing or corrupt content stream as empty, and reports no error."""
        is_encrypted = raw.FPDF_GetSecurityHandlerRevision(self.handle) >= 0
        if is_encrypted and (raw.FPDFPage_CountObjects(page) or len(self.source.data) > _MAX_DECRYPTED_COPY_BYTES):
            return  # a decrypted copy is too expensive for every scan, and for a large file
        if self._decrypted_objects.may_have_damaged_content(page_number - 1):
            # Only a full parser can confirm the damage. It raises DamagedPageError.
            with suppress(InvalidPdfError):
                if self._pypdf_backend.page_count == self.page_count:
                    with self._pypdf_backend.open_page(page_number):
                        pass

    def _has_truncated_forms(self, page: Any) -> bool:
        return (
            self._may_have_deep_forms and graphics.measure_form_depth(page, self.check_limit) > _MAX_PDFIUM_FORM_DEPTH
        )

    @cached_property
    def _may_have_deep_forms(self) -> bool:
        """Each level of nesting is a separate stream, and a stream's dictionary is never compressed or encrypted."""
        return self.source.data.count(b"/Form") > min(_MAX_PDFIUM_FORM_DEPTH, self.limits.form_depth)

    def _open_pypdf_page(self, page_number: int) -> AbstractContextManager[TextPage]:
        with suppress(InvalidPdfError):
            if self._pypdf_backend.page_count == self.page_count:
                return self._pypdf_backend.open_page(page_number)
        raise DamagedPageError

    def read_form_fields(self, page: Any) -> list[FormField]:
        return read_fields(self._form_environment, page) if self._form_environment else []

    def render(self, page_number: int, scale: float, box: Box | None = None, antialias: bool = True) -> "Image":
        """Render the page, or only `box` in display coordinates. `antialias=False` point-samples its images."""
        from PIL import Image

        with self._load_page(page_number) as page:
            if self._has_truncated_forms(page):
                self._check_images_are_loaded(page, page_number)
            width, height = raw.FPDF_GetPageWidthF(page), raw.FPDF_GetPageHeightF(page)
            scale = min(
                scale, (_MAX_PIXEL_COUNT / max(width * height, 1)) ** 0.5, _MAX_PIXEL_COUNT**0.7 / max(width, height, 1)
            )
            page_size = max(math.ceil(width * scale), 1), max(math.ceil(height * scale), 1)
            x0, top, x1, bottom = (round(side * scale) for side in box) if box else (0, 0, *page_size)
            size = max(x1 - x0, 1), max(bottom - top, 1)
            flags = raw.FPDF_ANNOT | (0 if antialias else raw.FPDF_RENDER_NO_SMOOTHIMAGE)
            pixels = ctypes.create_string_buffer(4 * size[0] * size[1])
            bitmap = raw.FPDFBitmap_CreateEx(*size, raw.FPDFBitmap_BGRx, pixels, 4 * size[0])
            raw.FPDFBitmap_FillRect(bitmap, 0, 0, *size, _WHITE)
            raw.FPDF_RenderPageBitmap(bitmap, page, -x0, -top, *page_size, 0, flags)
            raw.FPDFBitmap_Destroy(bitmap)
        return Image.frombytes("RGB", size, memoryview(pixels), "raw", "BGRX")

    def _check_images_are_loaded(self, page: Any, page_number: int) -> None:
        """A scan in a truncated form would render as a blank page, and so would not be reported as unreadable."""
        with self._open_pypdf_page(page_number) as pypdf_page:
            if len(pypdf_page.get_graphics().images) > len(graphics.read_graphics(page, self.check_limit).images):
                raise DamagedPageError

    @contextmanager
    def _load_page(self, page_number: int) -> Iterator[Any]:
        """A page stays loaded until the next one is requested, so that rendering reuses its objects and images."""
        with LOCK:
            if not self.close.alive:
                raise ValueError(f"{self.source.name} is closed")
            if page_number not in self._loaded_pages:
                _close_pages(self._loaded_pages)
                page = raw.FPDF_LoadPage(self.handle, self._get_pdfium_index(page_number))
                if not page:
                    raise DamagedPageError
                self._loaded_pages[page_number] = page
            yield self._loaded_pages[page_number]

    @cached_property
    def _form_environment(self) -> Any:
        if raw.FPDF_GetFormType(self.handle) == raw.FORMTYPE_NONE:
            return None
        self._callbacks = raw.FPDF_FORMFILLINFO(version=1)
        form = raw.FPDFDOC_InitFormFillEnvironment(self.handle, self._callbacks)
        self._handles.callback(lambda _: raw.FPDFDOC_ExitFormFillEnvironment(form), self._callbacks)
        return form


def _open_document(source: Source, password: str | None) -> tuple[Any, bytes]:
    """Return the document's handle, and the buffer that PDFium reads from until the document is closed."""
    data = source.data
    # In a batch, the password for some files must not block files that open without one.
    for candidate in dict.fromkeys([password or "", ""]):
        if document := raw.FPDF_LoadMemDocument64(data, len(data), candidate.encode(errors="replace")):
            return document, data
    error = raw.FPDF_GetLastError()
    if open_errors.encrypts_only_attachments(*RawObjectReader(data).read_crypt_filters()):
        # PDFium rejects some such files. A key of equal length keeps all offsets valid.
        data = _ENCRYPT_KEY.sub(b"/Ignored", data)
        if document := raw.FPDF_LoadMemDocument64(data, len(data), b""):
            return document, data
    if error == raw.FPDF_ERR_PASSWORD:
        raise open_errors.make_password_error(source, password)
    if error == raw.FPDF_ERR_SECURITY:
        raise open_errors.make_unsupported_encryption_error(source)
    raise open_errors.make_invalid_pdf_error(source)


def _save_decrypted_copy(document: Any) -> bytes:
    blocks = []

    def write_block(_writer: Any, data: Any, size: int) -> int:
        blocks.append(ctypes.string_at(data, size))
        return 1

    writer = raw.FPDF_FILEWRITE(version=1)
    writer.WriteBlock = type(writer.WriteBlock)(write_block)
    return b"".join(blocks) if raw.FPDF_SaveAsCopy(document, writer, raw.FPDF_REMOVE_SECURITY) else b""


def _close_pages(pages: dict[int, Any]) -> None:
    while pages:
        raw.FPDF_ClosePage(pages.popitem()[1])


def _close_handles(handles: ExitStack, _data_in_use: bytes) -> None:
    with LOCK:
        handles.close()
