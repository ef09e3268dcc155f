"""The bookmarks of a PDFium document, and the tags of its pages."""

import ctypes
from collections.abc import Callable, Iterator, Mapping
from itertools import repeat
from typing import Any

import pypdfium2.raw as raw

from refinedoc_loaders.extraction.backend import Destination
from refinedoc_loaders.extraction.pdfium import bindings
from refinedoc_loaders.extraction.pdfium.bindings import LOCK, get_address, read_utf16_result, to_handle
from refinedoc_loaders.extraction.structure_types import HEADING_TYPES, STANDARD_TYPES, StructureContext, resolve_role

# A name has at most 127 bytes (ISO 32000, C.2), which PDFium returns as UTF-16 with a terminator.
_NAME_BUFFER = ctypes.create_string_buffer(256)
_NAME_BUFFER_SIZE, _NAME_LENGTH = ctypes.c_ulong(len(_NAME_BUFFER)), ctypes.c_ulong()
_PAGINATION_KEYS = (b"Subtype", b"Attached")
# Structure types whose descendants rarely include a heading, and are not traversed.
_SKIPPED_TYPES = frozenset({"P", "Table", "TOC", "Figure", "Formula", "Link", "Note", "Caption", "Index"})
# The indexes of x and y among the parameters of each destination view that has a top.
_COORDINATE_INDEXES = {
    raw.PDFDEST_VIEW_FITH: (None, 0),
    raw.PDFDEST_VIEW_FITBH: (None, 0),
    raw.PDFDEST_VIEW_FITR: (0, 3),
}


def iterate_bookmarks(document: Any) -> Iterator[Destination]:
    visited_addresses = set()
    with LOCK:
        pending = [(raw.FPDFBookmark_GetFirstChild(document, None), 1)]
    while pending:
        bookmark, level = pending.pop()
        if bookmark and get_address(bookmark) not in visited_addresses:
            visited_addresses.add(get_address(bookmark))
            with LOCK:
                pending.append((raw.FPDFBookmark_GetNextSibling(document, bookmark), level))
                pending.append((raw.FPDFBookmark_GetFirstChild(document, bookmark), level + 1))
                destination = Destination(
                    read_utf16_result(raw.FPDFBookmark_GetTitle, bookmark),
                    level,
                    *_resolve_destination(document, bookmark),
                )
            yield destination


def _resolve_destination(document: Any, bookmark: Any) -> tuple[int | None, float | None, float | None]:
    action = raw.FPDFBookmark_GetAction(bookmark)
    if action and raw.FPDFAction_GetType(action) != raw.PDFACTION_GOTO:
        return None, None, None
    destination = raw.FPDFBookmark_GetDest(document, bookmark)
    page_index = raw.FPDFDest_GetDestPageIndex(document, destination) if destination else -1
    if page_index < 0:
        return None, None, None
    has_x, has_y, has_zoom = ctypes.c_int(), ctypes.c_int(), ctypes.c_int()
    x, y, zoom = ctypes.c_float(), ctypes.c_float(), ctypes.c_float()
    if raw.FPDFDest_GetLocationInPage(destination, has_x, has_y, has_zoom, x, y, zoom):
        return page_index + 1, x.value if has_x else None, y.value if has_y else None
    parameters = (ctypes.c_float * 4)()
    indexes = _COORDINATE_INDEXES.get(raw.FPDFDest_GetView(destination, ctypes.c_ulong(), parameters), (None, None))
    left, top = (None if index is None else parameters[index] for index in indexes)
    return page_index + 1, left, top or None  # a null reads as 0


def get_marked_content_tag(text_object: Any) -> str:
    """Return the tag from the marks of `text_object`. Most producers name a heading's mark after its element."""
    for mark in map(to_handle, map(bindings.get_mark, repeat(text_object), range(bindings.count_marks(text_object)))):
        bindings.get_mark_name(mark, _NAME_BUFFER, _NAME_BUFFER_SIZE, ctypes.byref(_NAME_LENGTH))
        name = _decode_name_buffer(_NAME_LENGTH.value)
        # PDFium returns a mark's keys but not their values. Only pagination artifacts have /Subtype or /Attached.
        if name in HEADING_TYPES or (
            name == "Artifact" and any(map(bindings.get_mark_value_type, repeat(mark), _PAGINATION_KEYS))
        ):
            return name
    return ""


def _decode_name_buffer(length: int) -> str:
    return _NAME_BUFFER.raw[: max(length - 2, 0)].decode("utf-16-le", "replace") if length <= len(_NAME_BUFFER) else ""


def read_heading_tags(page: Any, get_role_map: Callable[[], Mapping[str, str]]) -> dict[int, str]:
    """Return the heading tag of each marked-content id that has one."""
    tree = raw.FPDF_StructTree_GetForPage(page)
    if not tree:
        return {}
    headings: dict[int, str] = {}
    visited_addresses = set()
    root_elements = map(
        raw.FPDF_StructTree_GetChildAtIndex, repeat(tree), range(raw.FPDF_StructTree_CountChildren(tree))
    )
    pending = [(get_address(element), StructureContext()) for element in root_elements if element]
    while pending:
        address, context = pending.pop()
        if address in visited_addresses:
            continue
        visited_addresses.add(address)
        element = to_handle(address)
        structure_type = _decode_name_buffer(bindings.get_element_type(element, _NAME_BUFFER, _NAME_BUFFER_SIZE))
        if structure_type not in STANDARD_TYPES:  # PDFium follows the role map for one step only
            structure_type = resolve_role(structure_type, get_role_map())
        context = context.enter_element(structure_type)
        tag = context.heading_tag
        if tag or structure_type not in _SKIPPED_TYPES:
            children = range(bindings.count_children(element))
            if tag:
                headings.update(zip(map(bindings.get_child_content_id, repeat(element), children), repeat(tag)))
            pending += zip(filter(None, map(bindings.get_child, repeat(element), children)), repeat(context))
    raw.FPDF_StructTree_Close(tree)
    headings.pop(-1, None)
    return headings
