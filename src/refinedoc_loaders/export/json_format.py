"""Serialize a document to JSON and back. docs/documents.md describes the format.

The `_Stored...` types define the format. Fields are copied to and from the model by name, so neither the order of the
model's fields nor a new one affects it.
"""

import re
from itertools import chain, starmap
from operator import attrgetter
from typing import Any

import msgspec

from refinedoc_loaders.errors import RefinedocError
from refinedoc_loaders.export.text import to_json_line
from refinedoc_loaders.model.blocks import Block, SourceSpan
from refinedoc_loaders.model.document import (
    Page,
    ParsedDocument,
    Section,
    SectionStyle,
    SizeClass,
    build_pages,
    collect_blocks,
    walk_sections,
)
from refinedoc_loaders.model.geometry import Box
from refinedoc_loaders.model.layout import BlockKind
from refinedoc_loaders.model.page import ExtractedPage, Furniture, FurnitureKind
from refinedoc_loaders.model.style import Style
from refinedoc_loaders.model.tables import TableContent
from refinedoc_loaders.text.lexicon import SectionKind
from refinedoc_loaders.text.markdown import format_table_rows

FORMAT_VERSION = 1
# A float represents every integer up to this one exactly.
_MAX_SAFE_INTEGER = 2**53
_BACKSLASH_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")


class _StoredArray(msgspec.Struct, array_like=True, forbid_unknown_fields=True, gc=False):
    """A small, frequent value, stored as a JSON array of its fields. It is never part of a reference cycle."""


class _StoredSpan(_StoredArray):
    start: int
    page: int
    x0: int
    top: int
    x1: int
    bottom: int


class _StoredBlock(_StoredArray):
    """A table's cells are not stored: `_parse_table` restores them from `text`."""

    kind: BlockKind
    text: str
    spans: list[_StoredSpan]


class _StoredBox(_StoredArray):
    x0: float
    top: float
    x1: float
    bottom: float


class _StoredFurniture(_StoredArray):
    kind: FurnitureKind
    text: str
    box: _StoredBox
    reason: str


class _StoredStyle(_StoredArray):
    font: str
    size: float
    bold: bool
    italic: bool
    monospaced: bool
    color: int
    recognised: bool


class _StoredSectionStyle(msgspec.Struct):
    font: str
    size: float
    bold: bool
    italic: bool
    size_class: SizeClass


class _StoredSection(msgspec.Struct):
    id: str
    title: str
    number: str
    level: int
    path: tuple[str, ...]
    kind: SectionKind
    page_start: int
    page_end: int
    style: _StoredSectionStyle | None
    evidence: tuple[str, ...]
    heading: _StoredBlock | None
    blocks: list[_StoredBlock]
    children: list["_StoredSection"]


class _StoredPage(msgspec.Struct):
    """A page's blocks are not stored: `build_pages` rebuilds them from the sections."""

    number: int
    label: str
    width: float
    height: float
    furniture: list[_StoredFurniture]


class _StoredDocument(msgspec.Struct):
    source: str
    identity: str
    title: str
    total_pages: int
    unreadable_pages: tuple[int, ...]
    metadata: dict[str, str]
    style_distribution: list[tuple[_StoredStyle, int]]
    sections: list[_StoredSection]
    pages: list[_StoredPage]


_get_span_fields = attrgetter(*_StoredSpan.__struct_fields__)


def to_json(document: ParsedDocument) -> str:
    stored = _to_stored(
        document,
        _StoredDocument,
        style_distribution=[(_to_stored(style, _StoredStyle), n) for style, n in document.style_distribution.items()],
        sections=list(map(_encode_section, document.sections)),
        pages=list(map(_encode_page, document.pages)),
    )
    return to_json_line({"format_version": FORMAT_VERSION, **msgspec.to_builtins(stored)})


def from_json(text: str | bytes) -> ParsedDocument:
    try:
        data = msgspec.json.decode(text)
        version = data.get("format_version") if isinstance(data, dict) else None
        if type(version) is int and version > FORMAT_VERSION:
            raise RefinedocError("JSON", f"format version {version} is newer than this release", "Upgrade the package")
        if version != FORMAT_VERSION:
            raise ValueError(f"format_version={version!r:.40}, expected {FORMAT_VERSION}")
        stored = msgspec.convert(data, _StoredDocument)
        sections = tuple(map(_decode_section, stored.sections))
        _validate_sections(sections, {page.number for page in stored.pages})
    except (ValueError, RecursionError, msgspec.MsgspecError) as error:
        cause = f"not a saved document ({error!s:.200})"
        raise RefinedocError("JSON", cause, "Pass the output of to_json()") from error
    document: ParsedDocument = _to_model(
        stored,
        ParsedDocument,
        style_distribution={_to_model(style, Style): n for style, n in stored.style_distribution},
        sections=sections,
        pages=build_pages(map(_decode_page, stored.pages), sections),
    )
    return document


def _to_stored(value: object, stored_type: type[msgspec.Struct], **converted_fields: object) -> Any:
    """Build a `stored_type` from `converted_fields` and, for its other fields, the attributes of `value`."""
    return stored_type(**{name: getattr(value, name) for name in stored_type.__struct_fields__} | converted_fields)


def _to_model(stored: msgspec.Struct, model_type: type, **converted_fields: object) -> Any:
    """Build a `model_type` from `converted_fields` and the other fields of `stored`."""
    return model_type(**msgspec.structs.asdict(stored) | converted_fields)


def _encode_section(section: Section) -> Any:
    return _to_stored(
        section,
        _StoredSection,
        style=section.style and _to_stored(section.style, _StoredSectionStyle),
        heading=section.heading and _encode_block(section.heading),
        blocks=list(map(_encode_block, section.blocks)),
        children=list(map(_encode_section, section.children)),
    )


def _decode_section(stored: _StoredSection) -> Any:
    return _to_model(
        stored,
        Section,
        style=stored.style and _to_model(stored.style, SectionStyle),
        heading=stored.heading and _decode_block(stored.heading),
        blocks=tuple(map(_decode_block, stored.blocks)),
        children=tuple(map(_decode_section, stored.children)),
    )


def _encode_block(block: Block) -> _StoredBlock:
    return _StoredBlock(block.kind, block.text, list(starmap(_StoredSpan, map(_get_span_fields, block.spans))))


def _decode_block(stored: _StoredBlock) -> Block:
    spans = [SourceSpan(start=s.start, page=s.page, x0=s.x0, top=s.top, x1=s.x1, bottom=s.bottom) for s in stored.spans]
    table = _parse_table(stored.text) if stored.kind == "table" else None
    return Block(kind=stored.kind, text=stored.text, spans=tuple(spans), table=table)


def _parse_table(text: str) -> TableContent | None:
    """Invert `format_table_rows`. Return None if `text` is not its output, so that an edited table still loads."""
    lines = text.split("\n")
    del lines[1:2]  # the delimiter row
    rows = [line[2:-2].split(" | ") for line in lines]
    if "\\" in text:
        rows = [[_BACKSLASH_ESCAPE.sub(r"\1", cell) for cell in row] for row in rows]
    is_valid = len(set(map(len, rows))) == 1 and "\n".join(format_table_rows(rows)) == text
    return TableContent.from_rows(rows) if is_valid else None


def _encode_page(page: Page) -> Any:
    furniture = [_to_stored(item, _StoredFurniture, box=_to_stored(item.box, _StoredBox)) for item in page.furniture]
    return _to_stored(page, _StoredPage, furniture=furniture)


def _decode_page(stored: _StoredPage) -> Any:
    furniture = tuple(_to_model(item, Furniture, box=_to_model(item.box, Box)) for item in stored.furniture)
    return _to_model(stored, ExtractedPage, lines=[], furniture=furniture)


def _validate_sections(sections: tuple[Section, ...], page_numbers: set[int]) -> None:
    """Raise ValueError unless `sections` satisfy the invariants that the rest of the library relies on."""
    for section in walk_sections(sections):
        name = f"section {section.id!r:.40}"
        if section.level != len(section.path):
            raise ValueError(f"{name} has level={section.level}, but a path of length {len(section.path)}")
        used_pages = {section.page_start, section.page_end}
        for block in collect_blocks([section]):
            starts = [span.start for span in block.spans]
            if starts[:1] != [0] or starts != sorted(starts):
                raise ValueError(f"{name} has span starts that do not ascend from 0: {starts}")
            if max(map(abs, chain.from_iterable(block.spans))) > _MAX_SAFE_INTEGER:
                raise ValueError(f"{name} has a span value whose magnitude exceeds {_MAX_SAFE_INTEGER}")
            used_pages.update(span.page for span in block.spans)
        if missing_pages := used_pages - page_numbers:
            raise ValueError(f"{name} is on page {min(missing_pages)}, which is not in `pages`")
