"""The title and author in a document's XMP metadata, for files whose Info dictionary lacks them (ISO 32000, 14.3)."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any
from xml.etree.ElementTree import Element, ParseError, XMLPullParser

from refinedoc_loaders.extraction.lines.characters import normalize_phrase

_RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"
_DUBLIN_CORE = "{http://purl.org/dc/elements/1.1/}"
_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_PROPERTY_BY_INFO_KEY = {"Title": f"{_DUBLIN_CORE}title", "Author": f"{_DUBLIN_CORE}creator"}
# Thumbnails and editing history can make a packet far larger. Producers write the title and author near its start.
MAX_XMP_BYTES = 2**20


def add_xmp_fallbacks(info: dict[str, str], read_packet: Callable[[], bytes]) -> dict[str, str]:
    """Return `info` with an empty Title or Author taken from XMP. `read_packet` is called only if one is empty."""
    present_keys = {key.capitalize() for key, value in info.items() if normalize_phrase(value)}
    if not (missing_keys := [key for key in _PROPERTY_BY_INFO_KEY if key not in present_keys]):
        return info
    descriptions = _parse_descriptions(read_packet()[:MAX_XMP_BYTES])
    return info | {key: _get_property(descriptions, _PROPERTY_BY_INFO_KEY[key]) for key in missing_keys}


def _parse_descriptions(packet: bytes) -> list[Element]:
    """Return the top-level rdf:Description elements. Nested ones describe placed images, not the document."""
    # XMP has no document type declaration, and one could define entities that expand without bound.
    if b"<!DOCTYPE" in packet.replace(b"\0", b""):
        return []
    parser: Any = XMLPullParser(["start"])
    roots: list[Element] = []
    # What precedes an error is kept, since packets are often padded with NULs. The other two are unknown encodings.
    with suppress(ParseError, LookupError, ValueError):
        parser.feed(packet.lstrip())
        roots.extend(element for _, element in parser.read_events() if element.tag == f"{_RDF}RDF")
    return list(roots[0]) if roots else []


def _get_property(descriptions: list[Element], name: str) -> str:
    for description in descriptions:
        value = description.get(name, "").strip() or _get_element_text(description.find(name))
        # Some PostScript converters write an empty string as "()".
        if any(map(str.isalnum, value)):
            return value
    return ""


def _get_element_text(element: Element | None) -> str:
    """Return the default language of an rdf:Alt, all items of an rdf:Seq or rdf:Bag, or the text of a plain value."""
    if element is None:
        return ""
    items = [item for item in element.iter(f"{_RDF}li") if (item.text or "").strip()] or [element]
    if element.find(f"{_RDF}Alt") is not None:
        items = [max(items, key=lambda item: item.get(_LANGUAGE) == "x-default")]
    return "; ".join((item.text or "").strip() for item in items)
