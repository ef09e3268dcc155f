"""Divide the document into regions: cover, title block, contents, body, signature block, back matter, attachments."""

from collections.abc import Sequence
from enum import IntEnum
from itertools import pairwise
from typing import NamedTuple

from refinedoc_loaders.hierarchy.candidates import Candidate
from refinedoc_loaders.hierarchy.line_index import LineIndex
from refinedoc_loaders.hierarchy.toc_entries import MIN_KEY_LENGTH, TocEntry
from refinedoc_loaders.model.page import ExtractedPage
from refinedoc_loaders.text.lexicon import SECTION_KINDS
from refinedoc_loaders.text.patterns import ends_sentence

# A page with fewer characters of prose than this is a cover, a title page or a divider.
_MAX_COVER_PROSE_LENGTH = 400
# A title page may follow a cover, a half title and their backs, and the contents come soon after.
_MAX_FRONT_PAGE_COUNT = 12
# A page lists the contents if this many of its candidates, and this ratio of them, recur on later pages.
_MIN_RECURRING_COUNT, _MIN_RECURRING_RATIO = 4, 0.35
# A signature block has no more lines than this.
_MAX_SIGNATURE_LINE_COUNT = 12
# In points: page sizes that differ by more are different paper.
_PAGE_SIZE_TOLERANCE = 8


class Region(IntEnum):
    BODY = 0
    COVER = 1
    TITLE_BLOCK = 2  # with the letterhead: all that precedes the first prose of a document or an attachment
    CONTENTS = 3
    SIGNATURE = 4
    BACK_MATTER = 5


class Regions(NamedTuple):
    by_candidate: list[Region]
    part_by_page: dict[int, int]  # 0 for the main document, then one more for each attached or bundled document
    first_toc_page: int  # 0 without contents at the front


def detect_regions(candidates: Sequence[Candidate], index: LineIndex, toc_entries: Sequence[TocEntry]) -> Regions:
    pages = list(index.lines_by_page)
    has_start = all(page in index.pages for page in range(1, pages[0]))  # `pages=` may leave the start out
    listing_pages = _find_listing_pages(candidates)
    toc_pages = listing_pages | {index.get_block(entry.last_line).page for entry in toc_entries}
    first_toc_page = min((page for page in toc_pages if page <= pages[0] + _MAX_FRONT_PAGE_COUNT), default=0)
    covers = set()
    for page in pages[:-1] if has_start else ():
        if page > pages[0] and page >= first_toc_page:
            break
        if _count_prose_characters(index, page) < _MAX_COVER_PROSE_LENGTH:
            covers.add(page)

    part_by_page, part_starts = {pages[0]: 0}, [pages[0]] if has_start else []
    for previous_page, page in pairwise(pages):
        is_new_part = page > first_toc_page and previous_page not in covers and _starts_part(index, previous_page, page)
        part_by_page[page] = part_by_page[previous_page] + is_new_part
        if is_new_part or (previous_page in covers and page not in covers):
            part_starts.append(page)
    title_block_ends = {page: _find_first_prose(index, page) for page in part_starts}
    last_pages = [page for page, following in pairwise(pages) if part_by_page[page] != part_by_page[following]]
    signature_starts = {page: _find_signature_start(index, page) for page in (*last_pages, pages[-1])}

    regions, back_matter_part = [], None
    for candidate in candidates:
        page = candidate.page
        if page in listing_pages:
            regions.append(Region.CONTENTS)
        elif page in covers:
            regions.append(Region.COVER)
        elif candidate.start < title_block_ends.get(page, 0):
            regions.append(Region.TITLE_BLOCK)
        elif candidate.start >= signature_starts.get(page, len(index.lines)):
            regions.append(Region.SIGNATURE)
        else:
            regions.append(Region.BACK_MATTER if back_matter_part == part_by_page[page] else Region.BODY)
        if SECTION_KINDS.get(candidate.key) in ("references", "index") and 2 * page > pages[0] + pages[-1]:
            back_matter_part = part_by_page[page]
    return Regions(regions, part_by_page, first_toc_page)


def _find_listing_pages(candidates: Sequence[Candidate]) -> set[int]:
    """Return the pages that list later titles, which finds contents without leaders or with leading page numbers."""
    first_pages = {candidate.key: candidate.page for candidate in reversed(candidates)}
    last_pages = {candidate.key: candidate.page for candidate in candidates}
    keys_by_page: dict[int, set[str]] = {}
    for candidate in candidates:
        if len(candidate.key) >= MIN_KEY_LENGTH:
            keys_by_page.setdefault(candidate.page, set()).add(candidate.key)
    pages = set()
    for page, keys in keys_by_page.items():
        targets = [last_pages[key] for key in keys if first_pages[key] == page < last_pages[key]]
        # The labels of a form recur too, but all on the same page.
        if len(targets) >= max(_MIN_RECURRING_COUNT, _MIN_RECURRING_RATIO * len(keys)) and len(set(targets)) > 2:
            pages.add(page)
    return pages


def _count_prose_characters(index: LineIndex, page: int) -> int:
    return sum(len(index.lines[i].text) for i in index.lines_by_page[page] if index.is_in_prose(i))


def _starts_part(index: LineIndex, previous_page: int, page: int) -> bool:
    """Return True if the page numbers restart at `page`, or its paper changes."""
    previous, current = index.pages[previous_page], index.pages[page]
    if current.label == "1" and previous.label.isdecimal():
        return True
    following = index.pages.get(page + 1)
    if not current.label and previous.label.isdecimal() and following and following.label == "2":
        return True  # a first page often has no number
    return abs(_get_long_side(previous) - _get_long_side(current)) > _PAGE_SIZE_TOLERANCE


def _get_long_side(page: ExtractedPage) -> float:
    return max(page.width, page.height)


def _find_first_prose(index: LineIndex, page: int) -> int:
    """Return the first line of `page` that belongs to a complete paragraph, a list or a table."""
    lines = index.lines_by_page[page]
    for block_index in range(index.block_index_by_line[lines[0]], index.block_index_by_line[lines[-1]] + 1):
        block = index.blocks[block_index]
        if block.kind == "table" or (index.is_prose[block_index] and ends_sentence(block.lines[-1].text)):
            return index.block_starts[block_index]
    return lines.stop


def _find_signature_start(index: LineIndex, page: int) -> int:
    """Return the first of the few short lines that follow the last prose of `page`."""
    lines = index.lines_by_page[page]
    last_prose = (i for i in lines[: -_MAX_SIGNATURE_LINE_COUNT - 2 : -1] if index.is_in_prose(i))
    return next(last_prose, lines.stop) + 1
