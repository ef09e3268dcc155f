"""Page selections, written as in a print dialog: "3,7-9"."""

import re
from collections.abc import Iterable
from itertools import groupby
from typing import SupportsIndex

PageSelection = str | int | Iterable[int]
_RANGE_PATTERN = re.compile(r"(\d{1,9})(?: ?([-–]) ?(\d{1,9})?)?")
_MAX_PAGE_NUMBER = 10**9


def parse_ranges(selection: PageSelection) -> tuple[range, ...]:
    """Return the 1-based page ranges of `selection`. "7-" extends to the last page."""
    if isinstance(selection, str):
        ranges = [_parse_range(part) for part in selection.split(",")]
    elif isinstance(selection, range) and selection.step == 1:
        ranges = [selection]
    elif isinstance(selection, Iterable) and not isinstance(selection, bytes):
        ranges = [_make_single_page_range(number) for number in selection]
    else:
        ranges = [_make_single_page_range(selection)]
    if not ranges or any(not pages or pages.start < 1 for pages in ranges):
        raise ValueError(f"pages must select at least one page, counting from 1, not {selection!r:.80}")
    return tuple(ranges)


def _make_single_page_range(number: object) -> range:
    if isinstance(number, bool) or not isinstance(number, SupportsIndex):
        raise TypeError(f"pages must be a string such as '3,7-9' or integers, not {number!r:.80}")
    return range(number, number.__index__() + 1)


def _parse_range(part: str) -> range:
    match = _RANGE_PATTERN.fullmatch(" ".join(part.split()))
    if not match:
        raise ValueError(f"pages must have the form '3,7-9', not {part!r:.80}")
    first, dash, last = match.groups()
    return range(int(first), int(last or (_MAX_PAGE_NUMBER if dash else first)) + 1)


def select_pages(ranges: Iterable[range], page_count: int) -> list[int]:
    """Return the page numbers in `ranges` up to `page_count`, sorted and without duplicates."""
    numbers: list[int] = []
    for pages in sorted(ranges, key=lambda pages: pages.start):
        numbers += range(max(pages.start, numbers[-1] + 1 if numbers else 1), min(pages.stop, page_count + 1))
    return numbers


def format_ranges(numbers: Iterable[int]) -> str:
    """Format ascending page `numbers` as "3,7-9"."""
    runs = ([number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]))
    return ",".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
