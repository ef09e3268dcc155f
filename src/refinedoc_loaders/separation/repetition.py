"""Compare a row with those of neighbor pages, after Lin, "Header and footer extraction by page-association" (2003)."""

from bisect import bisect_left, bisect_right
from operator import attrgetter
from typing import NamedTuple

from rapidfuzz.fuzz import ratio

from refinedoc_loaders.model.style import SizeTolerance, compute_max_size_difference
from refinedoc_loaders.separation.margin_rows import LOCAL_WINDOW_SIZE, MarginRow, PageMargins
from refinedoc_loaders.separation.patterns import MIN_LETTER_COUNT, is_continued

# Relative size difference between occurrences of one row.
_SIZE_TOLERANCE = SizeTolerance(extracted=0.11, recognised=0.45)
# Similarity (0 to 100) is significant from this many letters, and from this value.
_MIN_FUZZY_LETTER_COUNT, _MIN_SIMILARITY = 8, 60
# Rows have the same position if their distances from the edge are within this many ems.
_ALIGNMENT_TOLERANCE_EM = 0.6
# A shorter phrase occurs in the body by chance.
_MIN_PHRASE_LENGTH = 4
_IS_REPEATED, _IS_ISOLATED, _NUMBERS = map(attrgetter, ("is_repeated", "is_isolated", "numbers"))


class RepetitionFeatures(NamedTuple):
    """Counts are of neighbor pages, and ratios are of all neighbor pages unless the name says otherwise."""

    match_count: int  # equal letters, position and size, and numbers that are equal or count the pages
    match_ratio: float
    identical_count: int  # matches with equal numbers
    earlier_match_count: int
    later_match_count: int
    same_side_match_ratio: float  # of the pages with the same parity
    nearest_match_distance: int
    match_density: float  # of the pages from the first match to the last: an attachment has its own furniture
    isolated_match_ratio: float  # of the matches and the row itself
    is_same_form: bool  # as the page of the nearest match
    renumbered_count: int  # equal letters and position, but unrelated numbers
    displaced_count: int  # equal letters at another position or size
    shared_cell_ratio: float  # same position, and one cell with equal letters
    max_similarity: float  # of the letters, among the rows at the same position that do not match
    similar_ratio: float  # same position, and equal or similar letters or a shared cell
    is_continued_later: bool  # a later row at the same position has these letters and "(continued)"
    same_style_ratio: float  # same position and style, with any text
    isolated_same_style_ratio: float
    running_count: int  # same position and style, and the other row repeats
    running_ratio: float
    content_ratio: float  # text that does not repeat starts at this position or nearer to the edge
    body_ratio: float  # the same, but that text is no candidate
    repeats_heading: bool  # a line of this or an earlier page, which is no match, ends with the text of the row


def compare_with_neighbors(row: MarginRow, margins: PageMargins, fuzzy_window_size: int) -> RepetitionFeatures:
    neighbors = margins.summarize_neighbors(row.is_header)
    distance, size, letters, neighbor_count = row.distance, row.size, row.letters, len(margins.neighbors) or 1
    other_rows = neighbors.rows
    size_tolerance = compute_max_size_difference(size, row.style.recognised, _SIZE_TOLERANCE)
    # One row per page. Of two that qualify, the outer one comes last.
    aligned = {x.number: x for x in other_rows if -size <= x.distance - distance <= size}.values()
    same_style = [
        x
        for x in aligned
        if abs(x.size - size) <= size_tolerance and (x.style.bold == row.style.bold or row.style.recognised)
    ]
    matches, renumbered_count, displaced_count = _find_matches(row, other_rows, size_tolerance)
    page_distances = sorted([number - row.number for number in matches])
    earlier_count = bisect_left(page_distances, 0)
    nearest_distance = min(page_distances, key=abs, default=0)
    shared_cell_pages = {x.number for x in aligned if not row.cell_keys.isdisjoint(x.cell_keys)} if letters else set()
    different = [x for x in aligned if x.letters != letters]
    similarities = _compute_similarities(row, different, fuzzy_window_size)
    similar_pages = shared_cell_pages.union(similarities)
    running_count = sum(map(_IS_REPEATED, same_style))
    max_distance = distance + _ALIGNMENT_TOLERANCE_EM * size
    return RepetitionFeatures(
        len(matches),
        len(matches) / neighbor_count,
        list(map(_NUMBERS, matches.values())).count(row.numbers),
        earlier_count,
        len(matches) - earlier_count,
        [x % 2 for x in page_distances].count(0) / (neighbors.same_side_count or 1),
        abs(nearest_distance),
        len(matches) / (max(page_distances[-1], 0) - min(page_distances[0], 0)) if matches else 0,
        (row.is_isolated + sum(map(_IS_ISOLATED, matches.values()))) / (len(matches) + 1),
        bool(matches) and margins.is_same_form(margins.get_neighbor(row.number + nearest_distance)),
        renumbered_count,
        displaced_count,
        len(shared_cell_pages) / neighbor_count,
        max(similarities.values(), default=0),
        len(similar_pages) / neighbor_count,
        bool(letters and different)
        and any(x.number > row.number and x.letters.startswith(letters) and is_continued(x.text) for x in different),
        len(same_style) / neighbor_count,
        sum(map(_IS_ISOLATED, same_style)) / neighbor_count,
        running_count,
        running_count / neighbor_count,
        bisect_right(neighbors.content_distances, max_distance) / neighbor_count,
        bisect_right(neighbors.body_distances, max_distance) / neighbor_count,
        row.is_header and earlier_count <= LOCAL_WINDOW_SIZE and _repeats_heading(row, margins, matches),
    )


def _find_matches(
    row: MarginRow, other_rows: list[MarginRow], size_tolerance: float
) -> tuple[dict[int, MarginRow], int, int]:
    """Return the matches of `row` by page number, `renumbered_count` and `displaced_count`."""
    matches, renumbered_count, displaced_count = {}, 0, 0
    letters, size, numbers = row.letters, row.size, row.numbers
    is_comparable = len(letters) >= MIN_LETTER_COUNT or bool(numbers)
    for other in [x for x in other_rows if x.letters == letters]:
        is_aligned = abs(other.distance - row.distance) <= size
        # Scans and printed web pages have their outermost rows at uneven heights.
        may_drift = not size or (not row.depth and not other.depth and row.is_isolated and other.is_isolated)
        if abs(other.size - size) > size_tolerance or not (is_aligned or may_drift):
            displaced_count += bool(letters)
        elif is_comparable if other.numbers == numbers else _has_consistent_numbers(row, other):
            matches[other.number] = other
        else:
            renumbered_count += is_aligned
    return matches, renumbered_count, displaced_count


def _compute_similarities(row: MarginRow, other_rows: list[MarginRow], window_size: int) -> dict[int, float]:
    """Return the significant similarities of the letters of `row` to those of `other_rows`, by page number."""
    if not other_rows or len(row.letters) < _MIN_FUZZY_LETTER_COUNT:
        return {}
    return {
        other.number: similarity
        for other in other_rows
        if abs(other.number - row.number) <= window_size
        and (similarity := ratio(row.letters, other.letters, score_cutoff=_MIN_SIMILARITY))
    }


def _has_consistent_numbers(row: MarginRow, other: MarginRow) -> bool:
    """Return True if each number is equal in both rows, or differs by the distance in printed pages."""
    if len(row.numbers) != len(other.numbers):
        return False
    page_distance = other.number - row.number
    if len(row.numbers) == 1:
        return other.numbers[0] - row.numbers[0] == page_distance
    # Facing pages may have their numbers in mirrored order.
    for other_numbers in (other.numbers, other.numbers[::-1]):
        steps = [b - a for a, b in zip(row.numbers, other_numbers, strict=True) if a != b]
        if steps == [2 * page_distance] * 2 or steps.count(page_distance) == len(steps):
            return True
    return False


def _repeats_heading(row: MarginRow, margins: PageMargins, matches: dict[int, MarginRow]) -> bool:
    phrase = max([cell.text for cell in row.cells], key=len).lower().strip("0123456789.-–—|: ") + "\n"
    if len(phrase) <= _MIN_PHRASE_LENGTH:
        return False
    earlier_pages = [other for other in margins.neighbors if other.number < row.number]
    return margins.lowercase_text.count(phrase) > 1 or any(
        other.lowercase_text.count(phrase) > (other.number in matches) for other in earlier_pages
    )
