"""A file opened with pypdf."""

import io
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import Any

from pypdf import PdfReader
from pypdf.generic import BooleanObject

from refinedoc_loaders.extraction.backend import DamagedPageError, Destination, Rectangle
from refinedoc_loaders.extraction.open_errors import (
    encrypts_only_attachments,
    is_pdf,
    make_dynamic_xfa_error,
    make_encrypted_members_error,
    make_invalid_pdf_error,
    make_password_error,
    make_unsupported_encryption_error,
)
from refinedoc_loaders.extraction.pypdf.catalog import Catalog
from refinedoc_loaders.extraction.pypdf.error_handling import PypdfContext
from refinedoc_loaders.extraction.pypdf.fonts import Font, load_font
from refinedoc_loaders.extraction.pypdf.graphics import compute_bbox
from refinedoc_loaders.extraction.pypdf.interpreter import PageContent
from refinedoc_loaders.extraction.pypdf.objects import (
    Dictionary,
    get_dictionary,
    get_entry,
    get_name,
    get_number,
    get_numbers,
    get_text,
    read_stream,
)
from refinedoc_loaders.extraction.pypdf.page_tree import read_page_labels, read_page_tree
from refinedoc_loaders.extraction.pypdf.text_page import PypdfTextPage
from refinedoc_loaders.extraction.xmp import add_xmp_fallbacks
from refinedoc_loaders.limits import Limits
from refinedoc_loaders.sources.source import Source

# The size that viewers assume for a page without a /MediaBox.
_LETTER_BOX: Rectangle = (0.0, 0.0, 612.0, 792.0)
_TRUE = BooleanObject(True)


class PypdfBackend:
    def __init__(self, source: Source, password: str | None, limits: Limits) -> None:
        self._source, self._context = source, PypdfContext(source.name, limits)
        self._fonts: dict[int, Font] = {}
        with self._translate_file_errors():
            self._reader = _open_reader(source, password)
            self._root = get_dictionary(self._reader.root_object)
            if get_entry(self._root, "/NeedsRendering") == _TRUE and "/XFA" in get_dictionary(self._root, "/AcroForm"):
                raise make_dynamic_xfa_error(source)
            self.page_objects = read_page_tree(self._root, self._context)
        self._catalog = Catalog(self._root, self.page_objects)
        self.page_count = len(self.page_objects)
        if not any(self.page_objects):
            raise make_invalid_pdf_error(source)

    @contextmanager
    def _translate_file_errors(self) -> Iterator[None]:
        try:
            with self._context.translate_errors():
                yield
        except DamagedPageError as damage:
            raise make_invalid_pdf_error(self._source) from damage.__cause__

    @contextmanager
    def _ignore_damage(self) -> Iterator[None]:
        """Damage outside the page content must not prevent reading the pages."""
        with suppress(DamagedPageError), self._context.translate_errors():
            yield

    def read_metadata(self) -> dict[str, str]:
        values = {}
        with self._ignore_damage():
            info = get_dictionary(self._reader.trailer, "/Info")
            values = {key.removeprefix("/"): value for key in info if (value := get_text(info, key))}
        return add_xmp_fallbacks(values, self._read_xmp_packet)

    def _read_xmp_packet(self) -> bytes:
        with self._ignore_damage():
            return read_stream(self._root, "/Metadata")
        return b""

    def iterate_bookmarks(self) -> Iterator[Destination]:
        bookmarks = self._catalog.iterate_bookmarks()
        while True:
            bookmark = None
            # The context is not held across a yield: the caller may resume in another one.
            with self._ignore_damage():
                bookmark = next(bookmarks, None)
            if bookmark is None:
                return
            yield bookmark

    def get_page_view(self, page_number: int) -> tuple[Rectangle, int]:
        with self._ignore_damage():
            return _get_page_view(self._get_page(page_number))
        return _LETTER_BOX, 0

    def read_members(self) -> list[tuple[str, bytes]]:
        with self._translate_file_errors():
            if "/Collection" in self._root and _has_only_encrypted_attachments(self._reader):
                raise make_encrypted_members_error(self._source)
            return list(self._catalog.iterate_members())

    @contextmanager
    def open_page(self, page_number: int) -> Iterator[PypdfTextPage]:
        page, content = self._get_page(page_number), PageContent(self._context, self._get_font)
        with self._context.translate_errors():
            content.interpret_page(page)
        label = self._page_labels.get(page_number, "")
        yield PypdfTextPage(page, content, self._catalog, self.get_page_view(page_number), label)

    def _get_page(self, page_number: int) -> Dictionary:
        if (page := self.page_objects[page_number - 1]) is None:
            raise DamagedPageError
        return page.dictionary

    @cached_property
    def _page_labels(self) -> dict[int, str]:
        with self._ignore_damage():
            return read_page_labels(self._root, self.page_count)
        return {}

    def _get_font(self, item: Any) -> Font:
        font = get_dictionary(item)
        # pypdf caches every object that it has parsed, so an id is never reused.
        font_id = id(font) if font else 0
        if font_id not in self._fonts:
            self._fonts[font_id] = load_font(font)
        return self._fonts[font_id]

    def close(self) -> None:
        self._reader.close()


class _NonDecryptingReader(PdfReader):
    """pypdf demands the password for every object, even if /Encrypt applies only to attachments."""

    @property
    def is_encrypted(self) -> bool:
        return False


def _open_reader(source: Source, password: str | None) -> PdfReader:
    if not is_pdf(source.data):
        raise make_invalid_pdf_error(source)
    reader: PdfReader = _NonDecryptingReader(io.BytesIO(source.data))
    if "/Encrypt" not in reader.trailer or _has_only_encrypted_attachments(reader):
        return reader
    try:
        reader = PdfReader(io.BytesIO(source.data))
    except NotImplementedError:
        raise make_unsupported_encryption_error(source) from None
    if not (password and reader.decrypt(password)) and not reader.decrypt(""):
        raise make_password_error(source, password)
    return reader


def _has_only_encrypted_attachments(reader: PdfReader) -> bool:
    encryption = get_dictionary(reader.trailer, "/Encrypt")
    filter_names = [get_name(encryption, key) for key in ("/StmF", "/StrF")]
    return encrypts_only_attachments(get_number(encryption, "/V"), filter_names)


def _get_page_view(page: Dictionary) -> tuple[Rectangle, int]:
    media_box = _intersect_page_box(get_numbers(page, "/MediaBox"), None) or _LETTER_BOX
    crop_box = _intersect_page_box(get_numbers(page, "/CropBox"), media_box) or media_box
    return crop_box, int(get_number(page, "/Rotate") / 90) % 4 * 90


def _intersect_page_box(corners: list[float], outer: Rectangle | None) -> Rectangle | None:
    """Return the intersection of the page box `corners` with `outer`, or None if it has no area."""
    if len(corners) != len(_LETTER_BOX):
        return None
    box = compute_bbox(corners)
    outer = outer or box
    left, bottom, right, top = *map(max, box[:2], outer[:2]), *map(min, box[2:], outer[2:])
    return (left, bottom, right, top) if left < right and bottom < top else None
