"""Group lines that have no geometry, by their text alone."""

from refinedoc_loaders.layout.paragraphs import classify_block
from refinedoc_loaders.model.layout import LayoutBlock
from refinedoc_loaders.model.lines import Line
from refinedoc_loaders.model.page import ExtractedPage
from refinedoc_loaders.model.style import is_same_size
from refinedoc_loaders.text.patterns import (
    BULLET,
    ENUMERATOR,
    SECTION_LABEL,
    ends_sentence,
    has_dot_leader,
    is_sentence_continuation,
)

# A line below this ratio of the page's full line length did not wrap.
_SHORT_LINE_RATIO = 0.7
# The lower bound of the full line length, so that a page of short lines is not reflowed.
_MIN_FULL_LINE_LENGTH = 40


def group_text_only_lines(page: ExtractedPage) -> list[LayoutBlock]:
    lengths = sorted(len(line.text.strip()) for line in page.lines)
    short_length = _SHORT_LINE_RATIO * max(lengths[len(lengths) * 9 // 10], _MIN_FULL_LINE_LENGTH)
    blocks: list[LayoutBlock] = []
    previous_line: Line | None = None
    for line in page.lines:
        if not line.runs:
            line = line._replace(text=" ".join(line.text.split()))
        if line.text.strip():
            if previous_line and not _is_block_break(previous_line, line, short_length):
                blocks[-1].lines.append(line)
            else:
                blocks.append(LayoutBlock(classify_block(line.text), page.number, [line]))
        previous_line = line if line.text.strip() else None
    return blocks


def _is_block_break(previous_line: Line, line: Line, short_length: float) -> bool:
    previous_style, current_style = previous_line.style, line.style
    if previous_style.bold != current_style.bold or not is_same_size(previous_style, current_style):
        return True
    if (
        BULLET.match(line.text)
        or has_dot_leader(previous_line.text)
        or _may_be_heading(previous_line, short_length)
        or _may_be_heading(line, short_length)
    ):
        return True
    if ENUMERATOR.match(line.text) and (ends_sentence(previous_line.text) or ENUMERATOR.match(previous_line.text)):
        return True
    return len(previous_line.text) < short_length and not is_sentence_continuation(previous_line.text, line.text)


def _may_be_heading(line: Line, short_length: float) -> bool:
    """Return True if `line` is short, and numbered or in capitals."""
    text = line.text
    number = ENUMERATOR.match(text) or SECTION_LABEL.match(text)
    return len(text) < short_length and (text.isupper() or bool(number and not text[number.end() :][:1].islower()))
