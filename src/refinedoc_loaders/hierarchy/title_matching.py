"""Find the printed lines that a bookmark or a contents entry names."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from rapidfuzz.fuzz import ratio

from refinedoc_loaders.hierarchy.candidates import MAX_HEADING_LINE_COUNT, Candidate, make_candidate
from refinedoc_loaders.hierarchy.line_index import LineIndex
from refinedoc_loaders.text.normalization import normalize_title
from refinedoc_loaders.text.numbering import SectionNumber, parse_section_number, starts_with_number

# Titles this similar, out of 100, differ only by a typo or a misread letter.
_MIN_SIMILARITY = 88
# A title of this many characters identifies a heading that it opens, though a subtitle follows.
_MIN_PREFIX_LENGTH = 12
# The characters by which a line is selected for a full comparison.
_PREFILTER_LENGTH = 5
# A page with more lines than this is a table or a map, and is not searched line by line.
_MAX_SEARCHED_LINE_COUNT = 400


class TitleMatcher:
    """The candidates by page. A matched line that is not a candidate becomes one."""

    def __init__(self, candidates: Iterable[Candidate], index: LineIndex) -> None:
        self._index = index
        self.by_page: defaultdict[int, list[Candidate]] = defaultdict(list)
        self._by_page_and_key: defaultdict[tuple[int, str], list[Candidate]] = defaultdict(list)
        self._prefixes_by_page: dict[int, list[tuple[int, str]]] = {}
        for candidate in candidates:
            self._add_candidate(candidate)

    def list_candidates(self) -> list[Candidate]:
        """Return the candidates in reading order, without contents entries."""
        candidates = (c for page in self.by_page.values() for c in page if not c.is_toc_entry)
        return sorted(candidates, key=lambda candidate: candidate.start)

    def find_heading(
        self,
        key: str,
        number: SectionNumber | None,
        page: int,
        is_matched: Callable[[Candidate], object],
        top: float | None = None,
    ) -> Candidate | None:
        """Return the likeliest candidate on `page` with the title `key`, other than those already matched."""
        if not key or page not in self._index.lines_by_page:
            return None
        searches = self._find_equal, self._find_first_cell, self._find_similar, self._find_lines, self._find_prefixed
        for search in searches:
            if matches := [c for c in search(key, page) if not (c.is_toc_entry or is_matched(c))]:
                best = min(matches, key=lambda candidate: self._rank_match(candidate, number, top))
                if best not in self.by_page[page]:
                    self._replace_overlapping(best)
                return best
        return None

    def _rank_match(self, candidate: Candidate, number: SectionNumber | None, top: float | None) -> tuple[float, ...]:
        has_other_number = number is not None and not (candidate.number and candidate.number.values == number.values)
        style, line = candidate.style, self._index.lines[candidate.start]
        distance = 0 if top is None else abs(line.top - top) // (4 * style.size + 1)
        return has_other_number, style in self._index.body_styles, distance, -candidate.style_key.size, not style.bold

    def _find_equal(self, key: str, page: int) -> list[Candidate]:
        return self._by_page_and_key.get((page, key), [])

    def _find_similar(self, key: str, page: int) -> Iterator[Candidate]:
        return (c for c in self.by_page[page][:_MAX_SEARCHED_LINE_COUNT] if ratio(key, c.key) >= _MIN_SIMILARITY)

    def _find_prefixed(self, key: str, page: int) -> Iterator[Candidate]:
        """Yield the headings that have a subtitle where the entry has none."""
        for candidate in self.by_page[page][:_MAX_SEARCHED_LINE_COUNT] if len(key) >= _MIN_PREFIX_LENGTH else ():
            if candidate.style not in self._index.body_styles and candidate.key.startswith(key):
                yield candidate

    def _find_first_cell(self, key: str, page: int) -> Iterator[Candidate]:
        """Yield the lines that open with the title and continue after a gap, as in a reference manual."""
        index = self._index
        lines = index.lines_by_page[page][:_MAX_SEARCHED_LINE_COUNT]
        for start in index.block_starts[index.block_index_by_line[lines[0]] : index.block_index_by_line[lines[-1]] + 1]:
            cells = index.lines[start].cells
            if len(cells) == 2 and not key.isdigit() and normalize_title(cells[0].text) == key:
                yield from self._claim_lines(start, start + 1)

    def _find_lines(self, key: str, page: int) -> Iterator[Candidate]:
        """Yield the runs of whole lines that spell the title, whichever blocks they are in."""
        lines, page_end = self._index.lines, self._index.lines_by_page[page].stop
        for start, prefix in self._get_line_prefixes(page):
            if key[:_PREFILTER_LENGTH] in prefix or (prefix and key.startswith(prefix)):
                text = normalize_title(lines[start].text, parse_section_number(lines[start].text))
                best_similarity, best_end = 0.0, 0
                for end in range(start + 1, min(start + MAX_HEADING_LINE_COUNT + 1, page_end) + 1):
                    if (similarity := ratio(key, text)) > best_similarity:
                        best_similarity, best_end = similarity, end
                    if len(text) >= len(key) or end == page_end or starts_with_number(lines[end].text):
                        break
                    text += normalize_title(lines[end].text)
                if best_similarity >= _MIN_SIMILARITY:
                    yield from self._claim_lines(start, best_end)

    def _get_line_prefixes(self, page: int) -> list[tuple[int, str]]:
        """Return the first letters of each line that is not inside a paragraph."""
        if page not in self._prefixes_by_page:
            index = self._index
            self._prefixes_by_page[page] = [
                (i, normalize_title(index.lines[i].text[: 5 * _PREFILTER_LENGTH]))
                for i in index.lines_by_page[page][:_MAX_SEARCHED_LINE_COUNT]
                if not index.is_prose[block := index.block_index_by_line[i]] or index.block_starts[block] == i
            ]
        return self._prefixes_by_page[page]

    def _claim_lines(self, start: int, end: int) -> Iterator[Candidate]:
        """Yield a candidate for these lines, unless they overlap one that is already matched."""
        others = self._find_overlapping(start, end)
        is_covered = len(others) == 1 and others[0].start == start and others[0].end >= end
        if is_covered and (others[0].end == end or self._index.is_full_line(end - 1)):  # a full line wraps
            yield others[0]
        elif not any(c.is_toc_entry or c.bookmark_level or c.toc_line is not None for c in others):
            yield make_candidate(self._index, start, end)

    def _find_overlapping(self, start: int, end: int) -> list[Candidate]:
        return [c for c in self.by_page[self._index.get_block(start).page] if c.start < end and start < c.end]

    def _replace_overlapping(self, candidate: Candidate) -> None:
        for other in self._find_overlapping(candidate.start, candidate.end):
            self.by_page[other.page].remove(other)
            self._by_page_and_key[other.page, other.key].remove(other)
        self._add_candidate(candidate)

    def _add_candidate(self, candidate: Candidate) -> None:
        self.by_page[candidate.page].append(candidate)
        self._by_page_and_key[candidate.page, candidate.key].append(candidate)
