"""Parse the entries of a printed table of contents."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from refinedoc_loaders.hierarchy.candidates import MAX_HEADING_LINE_COUNT, MIN_OCCURRENCES, Candidate
from refinedoc_loaders.hierarchy.line_index import LineIndex, is_same_style
from refinedoc_loaders.text.normalization import normalize_title
from refinedoc_loaders.text.numbering import SectionNumber, parse_section_number, starts_with_number
from refinedoc_loaders.text.patterns import CAPTION

CandidatesByKey = Mapping[str, Sequence[Candidate]]

# Entries may wrap or have a byline, but no more lines than this in a row lack a page number.
MAX_UNPAGED_LINE_COUNT = 6
_PAGE_REFERENCE = re.compile(r"(?:(?<=[\s.…·_])|(?<=[^\W\d])(?=\d))(?:(?:[A-Z\d]{1,2}-)?(\d{1,4})|[ivx]{1,6})$")
_PAGE_REFERENCE_ENDS = "0123456789０１２３４５６７８９٠١٢٣٤٥٦٧٨٩ivx"
_LEADER_CHARACTERS = " .…·_-–・‥\ufffd"
# In characters: "AB-1234" with the one before it, and more dots than end a sentence.
_MAX_PAGE_REFERENCE_LENGTH, _MIN_LEADER_LENGTH = 8, 4
# Shorter texts, such as codes in a table, recur by chance.
MIN_KEY_LENGTH = 4
# The ratio of a list's page numbers that must not fall, and of its titles that must recur if nothing else marks it.
_MIN_ASCENDING_RATIO, _MIN_RECURRING_RATIO = 0.75, 0.4


class TocEntry(NamedTuple):
    first_line: int  # the lines that it may wrap over
    last_line: int
    text: str  # of the last line, without leader and page number
    page_number: int | None = None  # as printed
    has_leader: bool = False


class TitleVariant(NamedTuple):
    """A title that an entry may stand for."""

    key: str
    number: SectionNumber | None
    first_line: int


def list_title_variants(entry: TocEntry, index: LineIndex) -> Iterator[TitleVariant]:
    """Yield the longest first. A line above an entry may be its start, or a byline of the previous entry."""
    lines, top = index.lines, entry.last_line - (not entry.text)
    limit = max(entry.first_line, entry.last_line - MAX_HEADING_LINE_COUNT)
    while top > limit and is_same_style(lines[top - 1].style, lines[top].style):
        if starts_with_number(lines[top].text):
            break
        top -= 1
    for first_line in range(max(top, entry.first_line), entry.last_line + 1):
        title = " ".join([*(line.text for line in lines[first_line : entry.last_line]), entry.text]).strip()
        if any(map(str.isalpha, title)) and not CAPTION.match(title):
            number = parse_section_number(title)
            yield TitleVariant(normalize_title(title, number), number, first_line)


def find_paged_entries(index: LineIndex, lines: range, by_key: CandidatesByKey, is_expected: bool) -> list[TocEntry]:
    """Return the longest run of `lines` that end in a page number, if it is a table of contents."""
    numbered_lines = [i for i in lines if index.lines[i].text[-1:] in _PAGE_REFERENCE_ENDS]
    if len(numbered_lines) < MIN_OCCURRENCES - is_expected:
        return []
    runs: list[list[TocEntry]] = [[]]
    for i in numbered_lines:
        line = index.lines[i]
        if not (match := _PAGE_REFERENCE.search(line.text, max(len(line.text) - _MAX_PAGE_REFERENCE_LENGTH, 0))):
            continue
        text = line.text[: match.start()].rstrip(_LEADER_CHARACTERS)
        has_leader = match.start() - len(text) >= _MIN_LEADER_LENGTH
        if text[-1:] in ",0123456789" and not (has_leader or line.cells):
            continue  # a row of numbers, or an entry of an index
        if runs[-1] and i - runs[-1][-1].last_line > MAX_UNPAGED_LINE_COUNT:
            runs.append([])
        block_start = index.block_starts[index.block_index_by_line[i - (not text)]]
        first_line = runs[-1][-1].last_line + 1 if runs[-1] else max(block_start, lines.start)
        runs[-1].append(TocEntry(first_line, i, text.strip(), int(match[1]) if match[1] else None, has_leader))
    entries = max(runs, key=len)
    return entries if _is_toc(entries, index, by_key, is_expected) else []


def _is_toc(entries: list[TocEntry], index: LineIndex, by_key: CandidatesByKey, is_expected: bool) -> bool:
    titled_count = sum(any(map(str.isalpha, entry.text)) or entry.first_line < entry.last_line for entry in entries)
    numbers = [entry.page_number for entry in entries if entry.page_number is not None]
    ascending_count = sum(a <= b for a, b in pairwise(numbers))
    if titled_count < MIN_OCCURRENCES - is_expected or ascending_count < _MIN_ASCENDING_RATIO * (len(numbers) - 1):
        return False
    if 2 * sum(entry.has_leader and bool(entry.text) for entry in entries) > len(entries):
        return True
    if is_expected and 2 * sum(bool(index.lines[entry.last_line].cells) for entry in entries) > len(entries):
        return True
    recurring_count = sum(_recurs_after(entry, entries[-1].last_line, index, by_key) for entry in entries)
    return recurring_count >= max(MIN_OCCURRENCES, _MIN_RECURRING_RATIO * len(entries))


def find_unpaged_entries(index: LineIndex, lines: range, by_key: CandidatesByKey) -> list[TocEntry]:
    """Return entries without page numbers, as a web page lists its sections, for as long as their titles recur."""
    entries: list[TocEntry] = []
    for i in lines:
        entry = TocEntry(entries[-1].last_line + 1 if entries else lines.start, i, index.lines[i].text)
        if i - entry.first_line >= MAX_UNPAGED_LINE_COUNT or (entries and entry.text == entries[0].text):
            break
        if _recurs_after(entry, i, index, by_key):
            entries.append(entry)
    return entries if len(entries) >= MIN_OCCURRENCES else []


def _recurs_after(entry: TocEntry, line_index: int, index: LineIndex, by_key: CandidatesByKey) -> bool:
    keys = (variant.key for variant in list_title_variants(entry, index))
    return any(len(key) >= MIN_KEY_LENGTH and key in by_key and by_key[key][-1].start > line_index for key in keys)
