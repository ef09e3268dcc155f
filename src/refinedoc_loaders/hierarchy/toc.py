"""Find the printed table of contents, and the headings that it names."""

from collections import Counter
from collections.abc import Iterable, Iterator

from refinedoc_loaders.hierarchy.candidates import Candidate
from refinedoc_loaders.hierarchy.line_index import LineIndex
from refinedoc_loaders.hierarchy.title_matching import TitleMatcher
from refinedoc_loaders.hierarchy.toc_entries import (
    MAX_UNPAGED_LINE_COUNT,
    CandidatesByKey,
    TitleVariant,
    TocEntry,
    find_paged_entries,
    find_unpaged_entries,
    list_title_variants,
)
from refinedoc_loaders.text.lexicon import SECTION_KINDS
from refinedoc_loaders.text.normalization import normalize_title
from refinedoc_loaders.text.numbering import parse_section_number

# Blank pages and plates put a heading up to this many pages from where the offset predicts.
_MAX_PAGE_DRIFT = 3
# A title as common as "Examples" says little about the offset, and is not worth searching through a whole manual.
_MAX_VOTE_COUNT, _MAX_SEARCHED_COUNT = 6, 50
_MAX_PAGE_LABEL_LENGTH = 4


def find_toc(matcher: TitleMatcher, index: LineIndex) -> list[TocEntry]:
    """Return the entries of every table of contents, and set `is_toc_entry` on the candidates inside one."""
    candidates = matcher.list_candidates()
    by_key = _group_by_key(candidates)
    headings = {c.page: c for c in reversed(candidates) if SECTION_KINDS.get(c.key) in ("contents", "index")}
    entries: list[TocEntry] = []
    last_toc_page = None
    for page, page_lines in index.lines_by_page.items():
        heading = headings.get(page)
        if heading and SECTION_KINDS[heading.key] == "index" and 2 * page > len(index.pages):
            continue  # only at the front does "Index" mean the contents
        lines = range(heading.end, page_lines.stop) if heading else page_lines
        is_expected = bool(heading) or last_toc_page == page - 1
        page_entries = find_paged_entries(index, lines, by_key, is_expected)
        if page_entries := page_entries or (find_unpaged_entries(index, lines, by_key) if heading else []):
            start, end = _find_toc_extent(page_entries, lines, index, is_expected)
            for candidate in matcher.by_page[page]:
                candidate.is_toc_entry = candidate.end > start and candidate.start < end
            last_toc_page = page
            entries += page_entries
    return entries


def match_toc(entries: list[TocEntry], matcher: TitleMatcher, index: LineIndex) -> None:
    """Set `toc_line` on the candidates that `entries` name."""
    by_key = _group_by_key(matcher.list_candidates())
    variants_by_entry = [(entry, list(list_title_variants(entry, index))) for entry in entries]
    page_offset, position = _estimate_page_offset(variants_by_entry, index, by_key), 0
    for entry, variants in variants_by_entry:
        expected_page = None if entry.page_number is None else entry.page_number + page_offset
        heading, first_line = next(_search_heading(variants, expected_page, position, matcher, by_key), (None, 0))
        if not heading:
            continue
        heading.toc_line, position = first_line, heading.start
        if entry.page_number is not None:
            page_offset = heading.page - entry.page_number
        if first_line > entry.first_line:  # the lines before it may name a part, which has no page number
            text = " ".join(line.text for line in index.lines[entry.first_line : first_line])
            for other in by_key.get(normalize_title(text, parse_section_number(text)), ())[:_MAX_SEARCHED_COUNT]:
                is_before = heading.page - _MAX_PAGE_DRIFT < other.page and other.start < position
                # A smaller line is the byline of the previous entry.
                if is_before and other.style_key.size >= heading.style_key.size and not _is_matched(other):
                    other.toc_line = entry.first_line
                    break


def _is_matched(candidate: Candidate) -> bool:
    return candidate.toc_line is not None


def _group_by_key(candidates: Iterable[Candidate]) -> CandidatesByKey:
    by_key: dict[str, list[Candidate]] = {}
    for candidate in candidates:
        by_key.setdefault(candidate.key, []).append(candidate)
    return by_key


def _find_toc_extent(entries: list[TocEntry], lines: range, index: LineIndex, is_expected: bool) -> tuple[int, int]:
    """Return the lines of the list, with those before and after it that have no page number, such as a part's."""
    start, end = entries[0].first_line, entries[-1].last_line + 1
    if is_expected and start - lines.start < MAX_UNPAGED_LINE_COUNT:
        start = lines.start
    elif start > lines.start and parse_section_number(index.lines[start - 1].text):
        start -= 1
    ends_page = lines.stop - end < MAX_UNPAGED_LINE_COUNT and not any(map(index.is_in_prose, range(end, lines.stop)))
    return start, lines.stop if ends_page else end


def _estimate_page_offset(
    variants_by_entry: list[tuple[TocEntry, list[TitleVariant]]], index: LineIndex, by_key: CandidatesByKey
) -> int:
    """Return how far the file's page numbers are ahead of the printed ones."""
    votes = Counter(
        other.page - entry.page_number
        for entry, variants in variants_by_entry
        if entry.page_number is not None
        for variant in variants
        for other in by_key.get(variant.key, ())[:_MAX_VOTE_COUNT]
    )
    votes.update(
        page.number - int(page.label)
        for page in index.pages.values()
        if page.label.isdecimal() and len(page.label) <= _MAX_PAGE_LABEL_LENGTH
    )
    return max(votes, key=votes.__getitem__, default=0)


def _search_heading(
    variants: list[TitleVariant],
    expected_page: int | None,
    position: int,
    matcher: TitleMatcher,
    by_key: CandidatesByKey,
) -> Iterator[tuple[Candidate, int]]:
    """Yield the possible headings of an entry, the likeliest first, each with the entry's first line."""
    for key, number, first_line in variants:
        if expected_page is not None and (heading := matcher.find_heading(key, number, expected_page, _is_matched)):
            yield heading, first_line
    for key, number, first_line in variants:
        for other in by_key.get(key, ())[:_MAX_SEARCHED_COUNT]:
            is_near = expected_page is None or abs(other.page - expected_page) <= _MAX_PAGE_DRIFT
            is_possible = is_near and other.start > position
            if is_possible and (heading := matcher.find_heading(key, number, other.page, _is_matched)):
                yield heading, first_line
