"""Detect furniture outside headers and footers: watermarks, and stamps and thumb tabs in the side margins."""

from collections.abc import Iterator

from refinedoc_loaders.model.lines import X0, X1, Line
from refinedoc_loaders.separation import patterns
from refinedoc_loaders.separation.labels import Evidence, FurnitureLabel, PageLabels
from refinedoc_loaders.separation.margin_rows import SEARCH_ZONE_RATIO, UPRIGHT_ANGLES, PageMargins
from refinedoc_loaders.separation.page_numbers import PageNumberIndex

# The ratio of the page width, on each side, that is searched for stamps.
_SIDE_MARGIN_RATIO = 0.12
# A stamp without other evidence must be on this many other pages: two charts may share an axis label.
_MIN_SUPPORTING_PAGE_COUNT = 2
# A stamp has no more cells than a header; a rotated table row does.
_MAX_CELL_COUNT = 3
# The lines of one stamp start within this many ems of each other.
_MAX_STAMP_WIDTH_EM = 3
# Relative to the body size. The diagonal labels of charts are no larger than body text.
_MIN_WATERMARK_SIZE_RATIO = 2.0
# Each of red, green and blue is at least this in a tint that text can be read through. White is no tint.
_MIN_PALE_CHANNEL, _WHITE = 0xA0, 0xFFFFFF
# Enough for a tiled watermark. Comparing every copy would be quadratic on a map.
_MAX_COPY_COUNT = 40
# Pale text with this many lines printed over it is a watermark. One line may be a subtitle over a decorative title.
_MIN_COVERED_LINE_COUNT = 2
# A thumb tab names the chapter, so only its position repeats: within this ratio of the width, on this many pages.
_TAB_MARGIN_RATIO, _MIN_TAB_PAGE_COUNT = 0.06, 3
_AXIS_ANGLES = frozenset((angle + quarter) % 360 for angle in UPRIGHT_ANGLES for quarter in (0, 90, 180, 270))


def detect_watermarks_and_stamps(
    all_margins: list[PageMargins], page_numbers: PageNumberIndex
) -> dict[int, PageLabels]:
    """Return the labels of watermarks and side stamps, by page number."""
    detector = _Detector([margins for margins in all_margins if margins.height], page_numbers)
    labels_by_page = {}
    for margins, groups in detector.candidates.items():
        if groups:
            labels = labels_by_page[margins.number] = dict(detector.find_watermarks(margins))
            labels.update(detector.find_side_stamps(margins, labels))
    return labels_by_page


def _group_candidates(margins: PageMargins) -> dict[str, list[int]]:
    """Return the indexes of the lines that are rotated, very large or in a side margin, by their letters."""
    left, right = _SIDE_MARGIN_RATIO * margins.page.width, (1 - _SIDE_MARGIN_RATIO) * margins.page.width
    min_size = _MIN_WATERMARK_SIZE_RATIO * margins.size
    groups: dict[str, list[int]] = {}
    lines = margins.page.lines
    is_plain = len(margins.lines) == len(lines) and margins.sizes[-1] < min_size
    if is_plain and min(map(X1, lines)) >= left and max(map(X0, lines)) <= right:
        return groups
    for index, line in enumerate(lines):
        if line.x1 < left or line.x0 > right or line.angle not in UPRIGHT_ANGLES or line.style.size >= min_size:
            groups.setdefault(patterns.split_text(line.text).letters, []).append(index)
    return groups


def _parse_side_number(line: Line) -> int:
    """Return the page number that `line` consists of, or 0. A shadow effect prints it twice."""
    words = line.text.split()
    return patterns.parse_page_number_value(words[0] if len(set(words)) == 1 else line.text)


def _count_covered_lines(line: Line, margins: PageMargins) -> int:
    """Return how many lines of smaller text are printed over `line`."""
    return sum(
        line.top < other.top and other.bottom < line.bottom and other.x0 < line.x1 and line.x0 < other.x1
        for other in margins.lines
    )


class _Detector:
    def __init__(self, all_margins: list[PageMargins], page_numbers: PageNumberIndex) -> None:
        self._page_numbers = page_numbers
        self.candidates = {margins: _group_candidates(margins) for margins in all_margins}

    def _iter_candidates(self, margins: PageMargins) -> Iterator[tuple[int, Line, str]]:
        for letters, indexes in self.candidates[margins].items():
            for index in indexes[:_MAX_COPY_COUNT]:
                yield index, margins.page.lines[index], letters

    def find_watermarks(self, margins: PageMargins) -> Iterator[tuple[int, FurnitureLabel]]:
        for index, line, letters in self._iter_candidates(margins):
            is_large = line.style.size >= _MIN_WATERMARK_SIZE_RATIO * margins.size
            is_pale = line.style.color != _WHITE and min(line.style.color.to_bytes(3)) >= _MIN_PALE_CHANNEL
            if line.angle not in _AXIS_ANGLES and (is_large or is_pale) and margins.lines:
                yield index, FurnitureLabel("watermark", Evidence.DIAGONAL_WATERMARK)
            elif letters and is_large and is_pale:
                if (
                    len(letters) >= patterns.MIN_LETTER_COUNT
                    and _count_covered_lines(line, margins) >= _MIN_COVERED_LINE_COUNT
                ):
                    yield index, FurnitureLabel("watermark", Evidence.OVERLAPPING_WATERMARK)
                elif line.top > SEARCH_ZONE_RATIO * margins.height and 2 * len(
                    list(self._find_occurrences(line, letters, margins))
                ) > len(margins.neighbors):
                    yield index, FurnitureLabel("watermark", Evidence.REPEATED_WATERMARK)

    def find_side_stamps(self, margins: PageMargins, watermarks: PageLabels) -> PageLabels:
        width, lines = margins.page.width, margins.page.lines
        stamps = [
            (index, evidence)
            for index, line, letters in self._iter_candidates(margins)
            if (line.x1 < _SIDE_MARGIN_RATIO * width or line.x0 > (1 - _SIDE_MARGIN_RATIO) * width)
            and (evidence := self._find_side_evidence(line, letters, margins))
        ]
        if not stamps:
            return {}
        excluded = {index for index, _ in stamps}.union(
            watermarks, *(row.line_indexes for row in margins.rows if row.evidence)
        )
        body = {index: line for index, line in enumerate(lines) if index not in excluded and not line.text.isdecimal()}
        if 2 * len(margins.lines) >= len(body):
            # Beside an upright body, an adjacent line with the angle of a stamp is part of that stamp.
            stamps += [
                (index, evidence)
                for stamp_index, evidence in stamps[:_MAX_COPY_COUNT]
                if (stamp := lines[stamp_index]).angle not in UPRIGHT_ANGLES
                for index, line in body.items()
                if line.angle == stamp.angle and abs(line.x0 - stamp.x0) < _MAX_STAMP_WIDTH_EM * stamp.style.size
            ]
            body = {index: line for index, line in body.items() if line.angle in UPRIGHT_ANGLES}
        left = min((line.x0 for line in body.values()), default=width / 2)
        right = max((line.x1 for line in body.values()), default=width / 2)
        return {
            index: FurnitureLabel("margin", evidence)
            for index, evidence in stamps
            if lines[index].x1 <= left or lines[index].x0 >= right
        }

    def _find_side_evidence(self, line: Line, letters: str, margins: PageMargins) -> Evidence | None:
        is_rotated = line.angle not in UPRIGHT_ANGLES
        if _parse_side_number(line):
            is_confirmed = not any(row.printed_page_number for row in margins.rows) and self._is_page_number(
                line, letters, margins
            )
            return Evidence.PAGE_NUMBER if is_confirmed else None
        if len(letters) < patterns.MIN_LETTER_COUNT or len(line.cells) > _MAX_CELL_COUNT:
            return None
        if is_rotated and (patterns.has_imprint(line.text) or patterns.has_url(line.text)):
            return Evidence.SIDE_STAMP
        # A landscape page among portrait pages keeps their headers, which are then at its sides.
        if is_rotated and any(
            row.is_repeated and letters in (row.letters, *row.cell_keys)
            for other in margins.neighbors
            for row in other.rows
        ):
            return Evidence.REPEATED
        occurrences = self._find_occurrences(line, letters, margins)
        pages = [other for other, copy in occurrences if is_rotated or copy.text == line.text]
        is_repeated = len(pages) >= _MIN_SUPPORTING_PAGE_COUNT and not all(map(margins.is_same_form, pages))
        if is_repeated:
            return Evidence.REPEATED
        return Evidence.SAME_POSITION if is_rotated and not pages[1:] and self._is_thumb_tab(line, margins) else None

    def _is_thumb_tab(self, line: Line, margins: PageMargins) -> bool:
        if min(line.x1, margins.page.width - line.x0) > _TAB_MARGIN_RATIO * margins.page.width:
            return False
        page_count = sum(
            any(
                other.style == line.style and other.angle == line.angle and abs(other.x0 - line.x0) < 1
                for _, other, _ in self._iter_candidates(neighbor)
            )
            for neighbor in margins.neighbors
            if neighbor.height
        )
        return page_count >= _MIN_TAB_PAGE_COUNT and 2 * len(margins.lines) > len(margins.page.lines)

    def _is_page_number(self, line: Line, letters: str, margins: PageMargins) -> bool:
        number = _parse_side_number(line)
        supporting_page_count = sum(
            _parse_side_number(copy) - number == other.number - margins.number
            for other, copy in self._find_occurrences(line, letters, margins)
        )
        return supporting_page_count >= _MIN_SUPPORTING_PAGE_COUNT or (
            line.angle not in UPRIGHT_ANGLES and self._page_numbers.is_in_sequence(margins.number, number)
        )

    def _find_occurrences(self, line: Line, letters: str, margins: PageMargins) -> Iterator[tuple[PageMargins, Line]]:
        """Yield each neighbor page that has `letters` at the position of `line`, with its line."""
        tolerance = line.style.size
        for other in margins.neighbors:
            for index in self.candidates.get(other, {}).get(letters, [])[:_MAX_COPY_COUNT]:
                copy = other.page.lines[index]
                is_aligned = min(abs(copy.top - line.top), abs(copy.bottom - line.bottom)) < tolerance
                if is_aligned and copy.angle == line.angle and abs(copy.x0 - line.x0) < tolerance:
                    yield other, copy
                    break
