"""The five tools. The model reads their docstrings and argument descriptions."""

import functools
import os
from collections.abc import Callable, Sequence
from itertools import islice
from typing import Annotated, Unpack

from pydantic import BeforeValidator, Field, ValidationError, validate_call

from refinedoc_loaders.agent.document_store import DocumentStore
from refinedoc_loaders.agent.errors import MAX_SUGGESTION_COUNT, ToolInputError, truncate_middle
from refinedoc_loaders.agent.indexed_document import Excerpt, IndexedDocument, SectionEntry, format_path
from refinedoc_loaders.agent.options import CACHE_CHARS, MAX_CHARS
from refinedoc_loaders.agent.search import SearchIndex, extract_snippet, extract_terms
from refinedoc_loaders.export.text import format_count, replace_control_characters
from refinedoc_loaders.model.section_index import SHORT_ID_LENGTH
from refinedoc_loaders.options import Options, ParseKeywords
from refinedoc_loaders.records.escaping import escape_lines
from refinedoc_loaders.text.markdown import escape_markdown
from refinedoc_loaders.utils.page_ranges import parse_ranges, select_pages

# Below this, the header and footer of a reply would leave little room for its body.
_MIN_REPLY_CHARS = 1000
# Reserved in each reply for the footer, which gives the next cursor.
_FOOTER_CHARS = 130
_MAX_HIT_COUNT = 10

# Models send null for an omitted argument, and 3 for "3". A float is rejected: 3.10 would become "3.1".
_COERCE_TO_STR = BeforeValidator(lambda value: "" if value is None else str(value) if type(value) is int else value)
_NULL_TO_ZERO = BeforeValidator(lambda value: value or 0)
DocumentName = Annotated[str, Field(description="A file name, as list_documents returns it."), _COERCE_TO_STR]
Cursor = Annotated[int, Field(description="The offset to continue from, given in the last reply.", ge=0), _NULL_TO_ZERO]
SectionName = Annotated[
    str, Field(description='An id, a number ("3.2"), a title, or a path ("Method > Scope").'), _COERCE_TO_STR
]
Depth = Annotated[int, Field(description="Levels to show. By default, as many as fit.", ge=0), _NULL_TO_ZERO]
PageRanges = Annotated[
    str, Field(description='Such as "3" or "3,7-9". The first page in the file is 1.'), _COERCE_TO_STR
]
Query = Annotated[str, Field(description="Words likely to be in the text, in its language."), _COERCE_TO_STR]

ErrorType = Callable[[str], Exception]
SearchHit = tuple[str, Excerpt]  # with the name of its document


class SectionTools:
    def __init__(
        self,
        root: str | os.PathLike[str],
        *,
        max_chars: int = MAX_CHARS,
        cache_chars: int = CACHE_CHARS,
        **options: Unpack[ParseKeywords],
    ) -> None:
        if max_chars < _MIN_REPLY_CHARS:
            raise ValueError(f"max_chars must be at least {_MIN_REPLY_CHARS}, not {max_chars}")
        if cache_chars < 1:
            raise ValueError(f"cache_chars must be at least 1, not {cache_chars}")
        self._max_chars = max_chars
        self._store = DocumentStore(root, Options(**options), cache_chars)

    def get_functions(self, error_type: ErrorType | None = None) -> list[Callable[..., str]]:
        """Return the tools, with argument validation. An error message is raised as `error_type`, or else returned."""
        tools = (self.list_documents, self.get_outline, self.read_section, self.read_pages, self.search_sections)
        return [self._wrap_tool(tool, error_type) for tool in tools]

    def list_documents(self, cursor: Cursor = 0) -> str:
        """List the PDF documents that can be searched and read."""
        files = self._store.list_files()
        lines = (f"{name} ({-(-file.size // 1000):,} kB)" for name, file in files.items())
        return self._format_reply(format_count(len(files), "document"), escape_lines("\n".join(lines)), cursor)

    def get_outline(
        self, document: DocumentName, section: SectionName = "", depth: Depth = 0, cursor: Cursor = 0
    ) -> str:
        """Show the headings of a PDF document, or those under one section, with their pages, sizes and ids.

        Use it to choose what to read with read_section. Sizes include subsections.
        """
        indexed = self._load_document(document)
        if section:
            root_entry = indexed.find_entry(section)
            entries, base_level = indexed.entries[root_entry.entry_slice], root_entry.section.level
            description = format_path(root_entry.section)
        else:
            entries, base_level = indexed.entries, 0
            description = f"{truncate_middle(indexed.title)}, {format_count(indexed.total_pages, 'page')}"
        header = _append_warning(f"{truncate_middle(document)}: {description}", indexed)
        available_chars = self._max_chars - len(escape_lines(header)) - 2 * _FOOTER_CHARS
        depth = depth or _compute_outline_depth(entries, base_level, available_chars)
        lines = [_indent_entry(entry, base_level) for entry in entries if entry.section.level <= base_level + depth]
        if omitted_count := len(entries) - len(lines):
            omitted = format_count(omitted_count, "deeper section")
            header += f"\n{omitted} not shown: pass a section, or a depth over {depth}."
        return self._format_reply(header, "\n".join(lines), cursor)

    def read_section(self, document: DocumentName, section: SectionName, cursor: Cursor = 0) -> str:
        """Read one section of a PDF document, with its subsections, as Markdown."""
        indexed = self._load_document(document)
        entry = indexed.find_entry(section)
        header = _append_warning(f"{truncate_middle(document)}: {format_path(entry.section)}", indexed)
        return self._format_reply(header, indexed.format_section(entry), cursor)

    def read_pages(self, document: DocumentName, pages: PageRanges, cursor: Cursor = 0) -> str:
        """Read pages of a PDF document as Markdown, without their running headers and footers."""
        try:
            ranges = parse_ranges(pages)
        except ValueError as error:
            raise ToolInputError(f"{error}.") from None
        indexed = self._load_document(document)
        header = f"{truncate_middle(document)} has {format_count(indexed.total_pages, 'page')}"
        if not (page_numbers := select_pages(ranges, indexed.total_pages)):
            raise ToolInputError(f"{header}, so pages={truncate_middle(pages)!r} is out of range.")
        return self._format_reply(_append_warning(header, indexed), indexed.format_pages(page_numbers), cursor)

    def search_sections(self, query: Query, document: DocumentName = "", cursor: Cursor = 0) -> str:
        """Find the sections that best match some keywords, in one PDF document or, by default, in all of them.

        Returns each section's path, page and id, and a snippet. Follow it with read_section or read_pages.
        """
        if not (query_terms := set(extract_terms(query))):
            raise ToolInputError(f"query={truncate_middle(query)!r} has no words to search for.")
        files = {document: self._store.find_file(document)} if document else self._store.list_files()
        hits: list[SearchHit] = []
        warnings = []
        # Cached documents are searched first, before the others can evict them.
        for name, file in sorted(files.items(), key=lambda item: not self._store.is_cached(item[1])):
            try:
                indexed = self._store.load_document(name, file)
            except ToolInputError as error:
                if document:
                    raise
                warnings.append(f"Not searched: {error}")
                continue
            hits += ((name, excerpt) for excerpt in islice(indexed.search_excerpts(query_terms), _MAX_HIT_COUNT))
            if indexed.warning:
                warnings.append(f"Partly searched: {truncate_middle(name)}: {indexed.warning}.")
        if len(files) > 1:
            hits = _rerank_hits(hits, query_terms)
        lines = [_format_hit(name, excerpt, query_terms) for name, excerpt in hits]
        lines += map(escape_lines, sorted(warnings)[:MAX_SUGGESTION_COUNT])
        if len(warnings) > MAX_SUGGESTION_COUNT:
            lines.append(f"And {len(warnings) - MAX_SUGGESTION_COUNT:,} more with unread text.")
        header = "Best matches first. Open one with read_section." if hits else "Nothing matches. Try other words."
        return self._format_reply(header, "\n".join(lines), cursor)

    def _load_document(self, name: str) -> IndexedDocument:
        return self._store.load_document(name, self._store.find_file(name))

    def _format_reply(self, header: str, body: str, cursor: int) -> str:
        """Return the plain-text `header`, escaped, then the Markdown `body` from `cursor` on, within `max_chars`."""
        if cursor and cursor >= len(body):
            raise ToolInputError(f"cursor={cursor} is past the end, which is at {len(body)}. Omit it to start again.")
        # Escaping can double the length of the header, and the body must still advance.
        header = escape_lines(header)[: self._max_chars - 2 * _FOOTER_CHARS]
        end, footer = cursor + self._max_chars - len(header) - _FOOTER_CHARS, ""
        if end < len(body):
            min_end = (cursor + end) // 2
            end = body.rfind("\n", min_end, end) + 1 or body.rfind(" ", min_end, end) + 1 or end
            end -= (end - cursor - len(body[cursor:end].rstrip("\\"))) % 2  # keep a backslash with what it escapes
            footer = f"\n[{len(body) - end:,} more characters. To continue, repeat this call with cursor={end}]"
        return replace_control_characters(f"{header}\n\n{body[cursor:end]}{footer}" if body else header)

    def _wrap_tool(self, tool: Callable[..., str], error_type: ErrorType | None) -> Callable[..., str]:
        validated_tool = validate_call(tool)

        @functools.wraps(tool)
        def call_tool(*args: object, **kwargs: object) -> str:
            try:
                return validated_tool(*args, **kwargs)
            except ValidationError as error:
                message = format_validation_error(error)
            except ToolInputError as error:
                message = escape_lines(replace_control_characters(str(error)))[: self._max_chars]
            if error_type:
                raise error_type(message)
            return message

        return call_tool


def format_validation_error(error: ValidationError) -> str:
    details = (f"{'.'.join(map(str, detail['loc']))}: {detail['msg']}" for detail in error.errors())
    return "Invalid arguments. " + truncate_middle("; ".join(details))


def _append_warning(header: str, indexed: IndexedDocument) -> str:
    return f"{header} ({indexed.warning})" if indexed.warning else header


def _indent_entry(entry: SectionEntry, base_level: int) -> str:
    return "  " * (entry.section.level - max(base_level, 1)) + entry.outline_line


def _compute_outline_depth(entries: Sequence[SectionEntry], base_level: int, available_chars: int) -> int:
    """Return how many levels below `base_level` fit in `available_chars`, and at least 1."""
    for entry in sorted(entries, key=lambda entry: entry.section.level):
        available_chars -= len(_indent_entry(entry, base_level)) + 1
        if available_chars < 0:
            return max(1, entry.section.level - base_level - 1)
    return len(entries)


def _format_hit(name: str, excerpt: Excerpt, query_terms: set[str]) -> str:
    section = excerpt.section
    location = f"{name}: {format_path(section)} (p. {excerpt.page}, id {section.id[:SHORT_ID_LENGTH]})"
    return f"{escape_lines(location)}\n  {escape_markdown(extract_snippet(excerpt.text, query_terms))}"


def _rerank_hits(hits: list[SearchHit], query_terms: set[str]) -> list[SearchHit]:
    """BM25 scores of different documents are not comparable, so their best hits are scored again in one index."""
    hits = sorted(hits, key=lambda hit: hit[0])  # so that ties do not depend on the content of the cache
    search_index = SearchIndex(excerpt.search_text for _, excerpt in hits)
    ranked_hits = [hits[index] for index in search_index.rank_texts(query_terms)]
    return sorted(ranked_hits, key=lambda hit: hit[1].is_navigation)[:_MAX_HIT_COUNT]
