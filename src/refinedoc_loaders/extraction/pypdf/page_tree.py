"""A file's pages and their labels. pypdf's own page list omits a damaged page, which renumbers all later pages."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from string import ascii_uppercase
from typing import Any, NamedTuple

from pypdf.generic import IndirectObject

from refinedoc_loaders.extraction.backend import DamagedPageError
from refinedoc_loaders.extraction.pypdf.error_handling import PypdfContext
from refinedoc_loaders.extraction.pypdf.objects import (
    Dictionary,
    get_array,
    get_dictionary,
    get_entry,
    get_name,
    get_number,
    get_text,
    iterate_tree,
)

_INHERITABLE_KEYS = ("/Resources", "/MediaBox", "/CropBox", "/Rotate")
_ROMAN_SYMBOLS = ("M", "CM", "D", "CD", "C", "XC", "L", "XL", "X", "IX", "V", "IV", "I")
_ROMAN_VALUES = (1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1)
# Roman numerals and letters grow linearly with their value, so a larger one is written in digits.
_MAX_NON_DECIMAL_LABEL = 10_000


class PageObject(NamedTuple):
    dictionary: Dictionary  # with its inherited entries
    object_number: int | None


class _Node(NamedTuple):
    """A page, a /Pages node, or (without a `dictionary`) damage that replaces `page_count` pages."""

    dictionary: Dictionary | None
    page_count: int
    object_number: int | None = None
    is_page: bool = False


def read_page_tree(root: Dictionary, context: PypdfContext) -> list[PageObject | None]:
    """Return the pages in order, with None for each page that is missing or damaged."""
    pages: list[PageObject | None] = []
    visited_ids: set[int] = set()
    pending: list[tuple[_Node, Dictionary]] = [(_read_node(root.get("/Pages"), visited_ids, context), {})]
    while pending:
        node, inherited = pending.pop()
        if node.dictionary is None:
            context.check_limit("pages", len(pages) + node.page_count)
            pages += [None] * node.page_count
            continue
        entries = inherited | dict(node.dictionary.items())
        if node.is_page:
            pages.append(PageObject(entries, node.object_number))
            continue
        inherited = {key: entries[key] for key in _INHERITABLE_KEYS if key in entries}
        children = [_read_node(item, visited_ids, context) for item in get_array(entries, "/Kids")]
        pending += reversed([(child, inherited) for child in _size_damaged_nodes(children, node.page_count)])
    return pages


def _read_node(item: Any, visited_ids: set[int], context: PypdfContext) -> _Node:
    with suppress(DamagedPageError), context.translate_errors():
        dictionary = get_dictionary(item)
        node_type = get_name(dictionary, "/Type")
        if node_type != "Page" and get_array(dictionary, "/Kids"):
            if id(dictionary) not in visited_ids:
                visited_ids.add(id(dictionary))
                return _Node(dictionary, int(get_number(dictionary, "/Count")))
        elif node_type == "Page" or "/Contents" in dictionary or (not node_type and "/MediaBox" in dictionary):
            return _Node(dictionary, 1, item.idnum if isinstance(item, IndirectObject) else None, is_page=True)
    return _Node(None, 1)


def _size_damaged_nodes(children: list[_Node], parent_page_count: int) -> Iterator[_Node]:
    """Distribute the pages that the parent's /Count leaves unaccounted for among its damaged children."""
    damaged_count = sum(child.dictionary is None for child in children)
    missing_count = parent_page_count - sum(child.page_count for child in children) + damaged_count
    if missing_count < 0:  # /Count is wrong too
        missing_count = damaged_count
    for child in children:
        if child.dictionary is None:
            child = _Node(None, missing_count // damaged_count)
            missing_count -= child.page_count
            damaged_count -= 1
        yield child


def read_page_labels(root: Dictionary, page_count: int) -> dict[int, str]:
    """Return the label of each page number, or nothing if the file has no /PageLabels (ISO 32000, 12.4.2)."""
    ranges = {int(get_number(key)): value for key, value in iterate_tree(get_entry(root, "/PageLabels"), "/Nums")}
    labels = {page_number: str(page_number) for page_number in range(1, page_count + 1)} if ranges else {}
    for start, end in pairwise([*sorted(index for index in ranges if 0 <= index < page_count), page_count]):
        prefix, style = get_text(ranges[start], "/P"), get_name(ranges[start], "/S")
        first_value = int(get_number(ranges[start], "/St", default=1))
        for value, page_index in enumerate(range(start, end), first_value):
            labels[page_index + 1] = prefix + _format_label_number(value, style)
    return labels


def _format_label_number(value: int, style: str) -> str:
    if style not in ("D", "R", "r", "A", "a"):
        return ""
    if style == "D" or not 0 < value <= _MAX_NON_DECIMAL_LABEL:
        return str(value)
    if style in "Aa":
        repetitions, letter_index = divmod(value - 1, len(ascii_uppercase))
        text = ascii_uppercase[letter_index] * (repetitions + 1)
    else:
        text = ""
        for symbol, symbol_value in zip(_ROMAN_SYMBOLS, _ROMAN_VALUES, strict=True):
            repetitions, value = divmod(value, symbol_value)
            text += symbol * repetitions
    return text if style.isupper() else text.lower()
