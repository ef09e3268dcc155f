"""Find how many lines a heading takes: it may wrap, or follow a label such as "Chapter 2"."""

from itertools import pairwise

from refinedoc_loaders.hierarchy.candidates import MAX_HEADING_LINE_COUNT, Candidate, is_uppercase, make_candidate
from refinedoc_loaders.hierarchy.line_index import LineIndex, is_same_style
from refinedoc_loaders.model.lines import Line
from refinedoc_loaders.text.lexicon import LINKING_WORDS
from refinedoc_loaders.text.numbering import (
    SectionNumber,
    parse_section_number,
    parse_tentative_number,
    starts_with_number,
)
from refinedoc_loaders.text.patterns import ends_sentence

# Under a label, more lines than this in the body style are a paragraph.
_MAX_PLAIN_TITLE_LINE_COUNT = 2
# The white space between the lines of one heading, the same when double-spaced, and under a label.
_MAX_WRAP_GAP_EM, _MAX_WIDE_WRAP_GAP_EM, _MAX_LABEL_GAP_EM = 0.75, 1.5, 5.0
# A hanging number is at most this far from its title; parts further apart are cells.
_MAX_TAB_WIDTH_EM = 2.5
# A line that stops before this ratio of its column was ended on purpose, unless it is in display type.
_MIN_WRAPPED_WIDTH_RATIO, _MIN_DISPLAY_SIZE_RATIO = 0.6, 1.25
# In characters, letter spacing included.
_MAX_LABEL_LENGTH = 48
_CONTINUATION_ENDS = ("-", "–", "—", ",", "&", "/")


def find_wrapped_end(index: LineIndex, start: int) -> int:
    """Return the index after the last line that continues line `start` in its style."""
    end = start + 1
    while end < len(index.lines) and end - start <= MAX_HEADING_LINE_COUNT and _is_heading_continuation(index, end):
        end += 1
    return end


def _is_heading_continuation(index: LineIndex, line_index: int) -> bool:
    previous_line, line = index.lines[line_index - 1 : line_index + 1]
    if not is_same_style(line.style, previous_line.style):
        return False
    gap, size = index.get_gap_above(line_index), line.style.size
    if gap is None or gap > max(_MAX_WIDE_WRAP_GAP_EM * size, index.line_gap + 1):
        return False
    if index.get_block(line_index).kind == "table" or _has_wide_gap(line) or starts_with_number(line.text):
        return False
    last_word = previous_line.text.rpartition(" ")[2]
    if last_word.lower() in LINKING_WORDS or last_word.endswith(_CONTINUATION_ENDS) or line.text[:1].islower():
        return True
    opens_block = index.block_index_by_line[line_index] != index.block_index_by_line[line_index - 1]
    if opens_block and (
        gap > _MAX_WRAP_GAP_EM * size or not index.is_full_line(line_index - 1) or parse_section_number(line.text)
    ):
        return False
    # Only display type and centered lines are broken early for appearance.
    is_centered = abs(line.x0 + line.x1 - previous_line.x0 - previous_line.x1) < size < abs(line.x0 - previous_line.x0)
    is_flush = line.x0 < previous_line.x0 + 1 and not is_centered
    is_display = size > _MIN_DISPLAY_SIZE_RATIO * index.body_style.size
    if is_flush and not is_display and not index.is_full_line(line_index - 1, _MIN_WRAPPED_WIDTH_RATIO):
        return False
    return is_uppercase(previous_line.text) <= line.text.isupper()


def _has_wide_gap(line: Line) -> bool:
    return any(right.x0 - left.x1 > _MAX_TAB_WIDTH_EM * line.style.size for left, right in pairwise(line.cells))


def parse_label_line(text: str, number: SectionNumber | None) -> SectionNumber | None:
    """Return the number of a line that holds nothing else. `number` is the result of `parse_section_number`."""
    if not number and len(text) <= _MAX_LABEL_LENGTH:
        number = parse_tentative_number(text)
        if number and number.rank is None:
            return None
    return number if number and number.length == len(text) else None


def join_label_and_title(index: LineIndex, start: int, last: int, number: SectionNumber) -> Candidate | None:
    """Return the label on the lines from `start` to `last`, with the title under it if there is one."""
    label = index.lines[last]
    if last + 1 in index.lines_by_page[index.get_block(last).page]:
        line, block = index.lines[last + 1], index.get_block(last + 1)
        is_plain = line.style in index.body_styles and not line.text.isupper()
        if is_plain:
            end = index.get_block_end(last + 1)
            last_text = index.lines[end - 1].text
            is_phrase = not (ends_sentence(last_text) or last_text.endswith(";"))
            is_title = number.has_label and end - last - 1 <= _MAX_PLAIN_TITLE_LINE_COUNT and is_phrase
        else:
            end = find_wrapped_end(index, last + 1)
            is_label = number.has_label or label.style.size >= index.body_style.size
            is_title = is_label and end - last <= MAX_HEADING_LINE_COUNT + 1
        is_near = line.top - label.bottom < _MAX_LABEL_GAP_EM * max(label.style.size, line.style.size, 1)
        if is_title and is_near and _is_aligned(label, line) and block.kind != "table":
            next_number = parse_section_number(line.text)
            if not (next_number or parse_label_line(line.text, None)):
                return make_candidate(index, start, end, style=label.style if is_plain else line.style)
    return make_candidate(index, start, last + 1) if number.has_label or number.scheme == "I." else None


def _is_aligned(label: Line, title: Line) -> bool:
    """Return False if `title` starts well left of `label` and is not centered under it."""
    tolerance = _MAX_TAB_WIDTH_EM * title.style.size
    is_centered = abs(label.x0 + label.x1 - title.x0 - title.x1) <= 2 * tolerance
    return is_centered or title.x0 >= label.x0 - tolerance or abs(label.x1 - title.x1) <= tolerance
