"""Document-level structures: bookmarks, structure tags, form fields and embedded files."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import Any

from pypdf.generic import IndirectObject

from refinedoc_loaders.extraction.backend import Destination, FormField
from refinedoc_loaders.extraction.pypdf.glyph_runs import MarkedContent
from refinedoc_loaders.extraction.pypdf.graphics import compute_bbox
from refinedoc_loaders.extraction.pypdf.objects import (
    Dictionary,
    get_array,
    get_dictionary,
    get_entry,
    get_name,
    get_number,
    get_numbers,
    get_text,
    iterate_chain,
    iterate_tree,
    read_stream,
)
from refinedoc_loaders.extraction.pypdf.page_tree import PageObject
from refinedoc_loaders.extraction.structure_types import StructureContext, resolve_role

# The indexes of x and y in each type of destination array, or -1 if absent (ISO 32000, 12.3.2.2).
_COORDINATE_INDEXES = {
    "XYZ": (2, 3),
    "FitH": (-1, 2),
    "FitBH": (-1, 2),
    "FitV": (2, -1),
    "FitBV": (2, -1),
    "FitR": (2, 5),
}
# Flags of annotations (12.5.3) and of fields (12.7.4).
_HIDDEN, _NO_VIEW = 1 << 1, 1 << 5
_PASSWORD, _PUSH_BUTTON = 1 << 13, 1 << 16
# Real forms nest fields a few levels deep, and each widget inherits from all its ancestors.
_MAX_FIELD_DEPTH = 32


class Catalog:
    def __init__(self, root: Dictionary, pages: list[PageObject | None]) -> None:
        self._root, self._pages = root, pages
        self._context_by_element_id: dict[int, StructureContext] = {}

    def iterate_bookmarks(self) -> Iterator[Destination]:
        """pypdf's `outline` is eager and recursive, and fails entirely if one entry is damaged."""
        visited_ids = set()
        pending = [(get_entry(self._root, "/Outlines", "/First"), 1)]
        while pending:
            item, level = pending.pop()
            node = get_dictionary(item)
            if node and id(node) not in visited_ids:
                visited_ids.add(id(node))
                yield Destination(get_text(node, "/Title"), level, *self._resolve_destination(node))
                pending += [(node.get("/Next"), level), (node.get("/First"), level + 1)]

    def _resolve_destination(self, bookmark: Dictionary) -> tuple[int | None, float | None, float | None]:
        target = get_entry(bookmark, "/Dest")
        if target is None and get_name(bookmark, "/A", "/S") == "GoTo":
            target = get_entry(bookmark, "/A", "/D")
        if isinstance(target, str | bytes):
            target = self._named_destinations.get(get_text(target))
        parameters = dict(enumerate(get_array(target) or get_array(target, "/D")))
        reference = parameters.get(0)
        if isinstance(reference, IndirectObject):
            page = self._page_numbers.get(reference.idnum, 0)
        else:
            page = int(get_number(reference, default=-1)) + 1
        if not 0 < page <= len(self._pages):
            return None, None, None
        values = (
            get_entry(parameters.get(index)) for index in _COORDINATE_INDEXES.get(get_name(parameters.get(1)), (-1, -1))
        )
        x, y = (get_number(value) if isinstance(value, int | float) else None for value in values)
        return page, x, y

    @cached_property
    def _named_destinations(self) -> dict[str, Any]:
        pairs = [
            *get_dictionary(self._root, "/Dests").items(),
            *iterate_tree(get_entry(self._root, "/Names", "/Dests"), "/Names"),
        ]
        return {get_text(key): target for key, target in pairs}

    @cached_property
    def _page_numbers(self) -> dict[int, int]:
        return {page.object_number: number for number, page in enumerate(self._pages, 1) if page and page.object_number}

    def get_tag(self, marked_content: MarkedContent) -> str:
        if marked_content.is_artifact:
            return "Artifact"
        if marked_content.mcid is None or "/StructParents" not in marked_content.owner:
            return ""
        elements = get_array(self._parent_tree.get(get_number(marked_content.owner, "/StructParents")))
        element = elements[marked_content.mcid] if marked_content.mcid < len(elements) else None
        context, uncached_ancestors = StructureContext(), []
        for ancestor in iterate_chain(element, "/P"):
            if id(ancestor) in self._context_by_element_id:
                context = self._context_by_element_id[id(ancestor)]
                break
            uncached_ancestors.append(ancestor)
        for ancestor in reversed(uncached_ancestors):
            structure_type = get_name(ancestor, "/S")
            # The first step applies even to a standard type (ISO 32000, 14.7.3).
            role = resolve_role(self._role_map.get(structure_type, structure_type), self._role_map)
            context = self._context_by_element_id[id(ancestor)] = context.enter_element(role)
        return context.heading_tag

    @cached_property
    def _role_map(self) -> dict[str, str]:
        role_map = get_dictionary(self._root, "/StructTreeRoot", "/RoleMap")
        return {get_name(key): role for key in role_map if (role := get_name(role_map, key))}

    @cached_property
    def _parent_tree(self) -> dict[float, Any]:
        pairs = iterate_tree(get_entry(self._root, "/StructTreeRoot", "/ParentTree"), "/Nums")
        return {get_number(key): elements for key, elements in pairs}

    def iterate_fields(self, page: Dictionary) -> Iterator[FormField]:
        # Links are annotations too, and slow to parse, so /Annots is skipped in a file without a form.
        for widget in get_array(page, "/Annots") if "/AcroForm" in self._root else []:
            corners = get_numbers(widget, "/Rect")
            if get_name(widget, "/Subtype") != "Widget" or int(get_number(widget, "/F")) & (_HIDDEN | _NO_VIEW):
                continue
            field = {
                key: value
                for node in reversed(list(islice(iterate_chain(widget, "/Parent"), _MAX_FIELD_DEPTH)))
                for key, value in node.items()
            }
            field_type = get_name(field, "/FT")
            if (
                len(corners) == 4
                and field_type in ("Btn", "Tx", "Ch")
                and not int(get_number(field, "/Ff")) & (_PASSWORD | _PUSH_BUTTON)
            ):
                yield FormField(
                    compute_bbox(corners), _is_checked(field) if field_type == "Btn" else _get_field_value(field)
                )

    def iterate_members(self) -> Iterator[tuple[str, bytes]]:
        if "/Collection" in self._root:
            for key, file in iterate_tree(get_entry(self._root, "/Names", "/EmbeddedFiles"), "/Names"):
                content = read_stream(file, "/EF", "/F") or read_stream(file, "/EF", "/UF")
                yield get_text(file, "/UF") or get_text(file, "/F") or get_text(key), content


def _is_checked(button: Dictionary) -> bool:
    return (get_name(button, "/AS") or get_name(button, "/V")) not in ("", "Off")


def _get_field_value(field: Dictionary) -> str:
    """A choice field stores an export value, and displays the label that /Opt pairs with it."""
    labels_by_value = {
        get_text(pair[0]): get_text(pair[1]) for pair in map(get_array, get_array(field, "/Opt")) if len(pair) == 2
    }
    return ", ".join(
        labels_by_value.get(value, value) for value in map(get_text, get_array(field, "/V") or [get_entry(field, "/V")])
    )
