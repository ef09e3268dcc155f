"""A parsed document reduced to what the tools need: one copy of its text, without boxes, and indexes into it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from refinedoc_loaders.agent.errors import MAX_SUGGESTION_COUNT, ToolInputError, find_similar_names, truncate_middle
from refinedoc_loaders.agent.search import SearchIndex
from refinedoc_loaders.export.text import UNTITLED, format_count, format_page_span
from refinedoc_loaders.model.blocks import group_by_page, join_blocks
from refinedoc_loaders.model.document import ParsedDocument, Section, collect_blocks
from refinedoc_loaders.model.section_index import SHORT_ID_LENGTH, SectionIndex
from refinedoc_loaders.records.escaping import escape_lines, unescape_markdown
from refinedoc_loaders.utils.page_ranges import format_ranges


class Excerpt(NamedTuple):
    """The Markdown of one section on one page: the unit of search."""

    section: Section
    page: int
    text: str

    @property
    def search_text(self) -> str:
        """The title is repeated, since a match in it is more significant than one in the body."""
        return f"{self.section.path_text}\n{self.section.title}\n{self.text}"

    @property
    def is_navigation(self) -> bool:
        """Tables of contents and indexes match most queries and answer none, so they rank last."""
        return self.section.kind in ("contents", "index")


class SectionEntry(NamedTuple):
    """A section, with the slices of `entries` and `excerpts` that cover it and its descendants."""

    section: Section  # without blocks or children
    outline_line: str  # Markdown
    entry_slice: slice
    excerpt_slice: slice


class IndexedDocument:
    def __init__(self, document: ParsedDocument) -> None:
        self.title, self.total_pages = document.title, document.total_pages
        self.entries: list[SectionEntry] = []
        self.excerpts: list[Excerpt] = []
        for section in document.sections:
            self._add_section(section)
        self.character_count = sum(len(excerpt.text) for excerpt in self.excerpts)
        self._unreadable_pages = document.unreadable_pages
        self._page_labels = {page.number: page.label for page in document.pages}
        self._entries_by_id = {entry.section.id: entry for entry in self.entries}
        self._section_index = SectionIndex(entry.section for entry in self.entries)
        self._search_index = SearchIndex(excerpt.search_text for excerpt in self.excerpts)
        self._texts_by_page: defaultdict[int, list[str]] = defaultdict(list)
        for excerpt in self.excerpts:
            self._texts_by_page[excerpt.page].append(excerpt.text)

    def _add_section(self, section: Section) -> None:
        summary = replace(section, heading=None, blocks=(), children=())
        entry_index, excerpt_index = len(self.entries), len(self.excerpts)
        self.entries.append(SectionEntry(summary, "", slice(0), slice(0)))  # a placeholder before its descendants
        page_blocks = group_by_page(collect_blocks([section]))
        self.excerpts += (Excerpt(summary, page, join_blocks(page_blocks[page])) for page in sorted(page_blocks))
        for child in section.children:
            self._add_section(child)
        size = format_count(sum(len(excerpt.text) for excerpt in self.excerpts[excerpt_index:]), "char")
        details = f"{format_page_span(section)}, {size}, id {section.id[:SHORT_ID_LENGTH]}"
        line = escape_lines(f"{truncate_middle(section.title or UNTITLED)} ({details})")
        self.entries[entry_index] = SectionEntry(
            summary, line, slice(entry_index, len(self.entries)), slice(excerpt_index, len(self.excerpts))
        )

    def find_entry(self, query: str) -> SectionEntry:
        # Replies escape titles as Markdown, and a model may repeat either form.
        sections = self._section_index.find(query) or self._section_index.find(unescape_markdown(query))
        if len(sections) == 1:
            return self._entries_by_id[sections[0].id]
        if sections:
            message = f"{len(sections):,} sections match {truncate_middle(query)!r}. Pass an id or a longer path"
        else:
            message = f"No section matches {truncate_middle(query)!r}. get_outline lists them. Nearest"
            titles = [entry.section.title for entry in self.entries]
            sections = [self.entries[index].section for index in find_similar_names(query.rpartition(">")[2], titles)]
        # Full ids, since the ambiguous query may have been a short id.
        suggestions = (
            f"{format_path(section)} (p. {section.page_start}, id {section.id})"
            for section in sections[:MAX_SUGGESTION_COUNT]
        )
        raise ToolInputError("\n- ".join([f"{message}:", *suggestions]))

    def format_section(self, entry: SectionEntry) -> str:
        parts, page = [], None
        for excerpt in self.excerpts[entry.excerpt_slice]:
            if excerpt.page != page:
                page = excerpt.page
                parts.append(self._format_page_marker(page))
            parts.append(excerpt.text)
        return "\n\n".join(parts)

    def format_pages(self, page_numbers: Iterable[int]) -> str:
        parts = []
        for number in page_numbers:
            parts.append(self._format_page_marker(number))
            parts += self._texts_by_page.get(number, ["(no text was read from this page)"])
        return "\n\n".join(parts)

    def search_excerpts(self, query_terms: set[str]) -> Iterator[Excerpt]:
        """Yield the best excerpt of each matching section, best first."""
        seen_ids, navigation_excerpts = set(), []
        for excerpt in map(self.excerpts.__getitem__, self._search_index.rank_texts(query_terms)):
            if excerpt.section.id not in seen_ids:
                seen_ids.add(excerpt.section.id)
                if excerpt.is_navigation:
                    navigation_excerpts.append(excerpt)
                else:
                    yield excerpt
        yield from navigation_excerpts

    @property
    def warning(self) -> str:
        """Lists the unreadable pages, so that an agent does not conclude that their content is absent."""
        if not self._unreadable_pages:
            return ""
        return f"scanned or damaged pages not read: {truncate_middle(format_ranges(self._unreadable_pages))}"

    def _format_page_marker(self, number: int) -> str:
        label = self._page_labels.get(number, str(number))
        if label == str(number):
            return f"[page {number}]"
        return escape_lines(f"[page {number}, printed as {truncate_middle(label)}]")


def format_path(section: Section) -> str:
    """Return the path of `section` as plain text."""
    return truncate_middle(section.path_text or UNTITLED)
