"""Group a table's printed lines into rows. A band is the lines between two horizontal rulings."""

from itertools import pairwise

from refinedoc_loaders.layout.tables.cells import TableLine
from refinedoc_loaders.model.lines import get_font_size

# The maximum gap between the lines of one cell.
MAX_CELL_LINE_GAP_EM = 0.75
# The same, if a sentence continues across the gap.
_MAX_SENTENCE_LINE_GAP_EM = 1.0
# A gap that exceeds the gaps within cells by this distance separates rows.
_MIN_EXTRA_ROW_GAP_EM = 0.25
# If this ratio of the gaps separate rows, the other gaps are within cells.
_MIN_ROW_GAP_RATIO = 0.2
# With this many bands, rulings separate all rows, and not only the header from the body.
_MIN_RULED_BAND_COUNT = 4
_MAX_HEADER_LINE_COUNT = 5


def group_table_rows(bands: list[list[TableLine]], is_lattice: bool) -> list[list[TableLine]]:
    """Return the lines of each row in `bands`. If `is_lattice`, rulings surround the cells."""
    rows: list[list[TableLine]] = []
    for index, band in enumerate(bands):
        if len(band) == 1:
            rows.append(band)
            continue
        numeric_columns = [line.numeric_columns for line in band]
        data_line_count = sum(
            0 in line.texts and bool(columns - {0}) and not _has_sentence_continuation(line)
            for line, columns in zip(band, numeric_columns, strict=True)
        )
        is_header = not index and len(bands) > 1 and len(band) <= _MAX_HEADER_LINE_COUNT
        is_ruled = len(bands) >= _MIN_RULED_BAND_COUNT or (is_lattice and not _is_one_record_per_line(band))
        if (
            data_line_count < 2
            and (is_ruled or (is_header and not _has_spanning_cell(band)))
            and (is_lattice or not _has_group_label(band))
        ):
            rows.append(band)
        else:
            rows += _group_unruled_rows(band, numeric_columns, not index)
    return rows


def _has_sentence_continuation(line: TableLine) -> bool:
    """Return True if a cell after the first column starts in the middle of a sentence."""
    return any(column and text[0].islower() and " " in text for column, text in line.texts.items())


def _is_one_record_per_line(band: list[TableLine]) -> bool:
    """Return True if each of many lines starts new text in the first column and another, or each has a quantity."""
    if len(band) > 2 and all(
        0 in line.texts and any(column and text[0].isdigit() for column, text in line.texts.items()) for line in band
    ):
        return True
    starts_record = [
        sum(not text[0].islower() for text in line.texts.values()) > 1 and 0 in line.texts for line in band
    ]
    return len(band) > _MAX_HEADER_LINE_COUNT and all(starts_record)


def _has_group_label(band: list[TableLine]) -> bool:
    """Return True if `band` starts with the title of a row group, or with a note of its unit."""
    first_text, *other_texts = band[0].texts.values()
    if not other_texts and first_text[0] == "(" and first_text[-1] == ")" and band[1].numeric_columns - {0}:
        return True
    return set(band[0].texts) == {0} and band[1].texts.get(0, " ")[0].isupper()


def _has_spanning_cell(band: list[TableLine]) -> bool:
    return any(line.spans_columns for line in band[:-1])


def _group_unruled_rows(
    band: list[TableLine], numeric_columns: list[set[int]], is_first_band: bool
) -> list[list[TableLine]]:
    gaps = [(below.line.top - above.line.bottom) / get_font_size(below.line) for above, below in pairwise(band)]
    min_row_gap = min(max(min(gaps), 0) + _MIN_EXTRA_ROW_GAP_EM, MAX_CELL_LINE_GAP_EM)
    has_row_gaps = sum(gap > min_row_gap for gap in gaps) > _MIN_ROW_GAP_RATIO * len(gaps)
    body_start = next(
        (index for index, columns in enumerate(numeric_columns) if columns - {0} and 0 in band[index].texts), 0
    )
    rows, row_numeric_columns = [[band[0]]], set(numeric_columns[0])
    for index, (line, gap) in enumerate(zip(band[1:], gaps, strict=True), 1):
        row, label = rows[-1], line.texts.get(0, "")
        if (
            not label
            and gap < _MAX_SENTENCE_LINE_GAP_EM
            and _has_sentence_continuation(line)
            and not numeric_columns[index]
        ):
            continues_row = not row[-1].spans_columns
        elif (
            gap > min_row_gap
            or row_numeric_columns & numeric_columns[index]
            or (row[-1].spans_columns and len(line.texts) > 1)
        ):
            continues_row = False
        elif not label or gap < 0:
            continues_row = True
        elif is_first_band and index < body_start <= _MAX_HEADER_LINE_COUNT and len(line.texts) > 1:
            continues_row = True  # a multi-line header
        elif all(set(previous_line.texts) == {0} for previous_line in row[-2:]):
            continues_row = label[0].islower() and not row[-1].texts[0].endswith(":")
        elif row_numeric_columns and len(line.texts) == 1 and label[0].isupper():
            continues_row = False  # the title of the next group of numeric rows
        else:
            is_partial = len(line.texts) < len(row[0].texts) and not numeric_columns[index]
            continues_row = not numeric_columns[index] and (
                has_row_gaps or (label[0].islower() and (is_partial or row[0].texts.get(0, "a")[0].isupper()))
            )
        if continues_row:
            row.append(line)
            row_numeric_columns |= numeric_columns[index]
        else:
            rows.append([line])
            row_numeric_columns = set(numeric_columns[index])
    return rows
