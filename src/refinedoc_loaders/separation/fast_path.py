"""Recognize the most frequent furniture without computing its features, which would take most of this stage's time."""

from refinedoc_loaders.separation import patterns
from refinedoc_loaders.separation.labels import Evidence
from refinedoc_loaders.separation.margin_rows import MARGIN_RATIO, MarginRegion, MarginRow, PageMargins
from refinedoc_loaders.separation.page_numbers import PageNumberSupport

# With this many supporting pages, the classifier accepts the same rows.
_MIN_SUPPORTING_PAGE_COUNT = 4
# Relative to the body size. Larger text may be a slide title.
_MAX_SIZE_RATIO = 1.05
# The body usually starts within this ratio of the page height.
_MAX_DISTANCE_RATIO = 0.13
# The number of a heading or a footnote is closer to its text.
_MIN_TAB_EM = 3
# A row of more cells, apart from a page number, may belong to a table.
_MAX_CELL_COUNT = 2


def find_obvious_evidence(
    region: MarginRegion, margins: PageMargins, supports: dict[MarginRow, PageNumberSupport]
) -> list[Evidence]:
    """Return the evidence for each candidate of `region` if all are plainly furniture, and otherwise an empty list."""
    if not (region.rows[-1].is_isolated if margins.height else len(region.rows) == 1):
        return []
    all_evidence = []
    for row in region.rows:
        evidence = _find_row_evidence(row, margins, supports[row])
        if evidence is None:
            return []
        all_evidence.append(evidence)
    return all_evidence


def _find_row_evidence(row: MarginRow, margins: PageMargins, support: PageNumberSupport) -> Evidence | None:
    if row.size > _MAX_SIZE_RATIO * margins.size:
        return None
    if support.aligned_count < _MIN_SUPPORTING_PAGE_COUNT:
        is_plain = row.distance < MARGIN_RATIO * margins.height and len(row.cells) <= _MAX_CELL_COUNT
        return Evidence.REPEATED if is_plain and not support.aligned_count and _is_constant(row, margins) else None
    if patterns.parse_page_number(row.text):
        return Evidence.PAGE_NUMBER
    if row.distance >= _MAX_DISTANCE_RATIO * margins.height or 2 * support.bare_count > support.total_count:
        return None
    has_own_cell = (
        row.letters and 1 < len(row.cells) <= _MAX_CELL_COUNT + 1 and _is_separate_cell(row, str(support.value))
    )
    return Evidence.CONTAINS_PAGE_NUMBER if has_own_cell else None


def _is_separate_cell(row: MarginRow, text: str) -> bool:
    cells, min_gap = row.cells, _MIN_TAB_EM * row.size
    return (cells[0].text == text and cells[1].x0 - cells[0].x1 > min_gap) or (
        cells[-1].text == text and cells[-1].x0 - cells[-2].x1 > min_gap
    )


def _is_constant(row: MarginRow, margins: PageMargins) -> bool:
    """Return True if earlier pages have the text of `row` at its position, and are no copies of the same form."""
    if not row.is_repeated or len(row.letters) < patterns.MIN_LETTER_COUNT:
        return False
    other_rows = margins.summarize_neighbors(row.is_header).rows
    numbers = [other.number for other in other_rows if other.text == row.text and row.is_aligned_with(other)]
    return (
        len(numbers) >= _MIN_SUPPORTING_PAGE_COUNT
        and numbers[0] < row.number
        and not patterns.starts_with_note_marker(row.text)
        and not margins.is_same_form(margins.get_neighbor(numbers[0]))
    )
