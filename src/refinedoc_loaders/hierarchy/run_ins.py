"""Find headings that share their last line with the text under them."""

import re

from refinedoc_loaders.hierarchy.candidates import Candidate, get_bullet, make_candidate
from refinedoc_loaders.hierarchy.line_index import LineIndex, is_same_style
from refinedoc_loaders.model.lines import Line
from refinedoc_loaders.model.style import Style
from refinedoc_loaders.text.lexicon import LINKING_WORDS
from refinedoc_loaders.text.numbering import SectionNumber
from refinedoc_loaders.text.patterns import ends_sentence

# "Governing Law. This", or a title in brackets as East Asian statutes have it.
_TITLE_PHRASE = re.compile(r"[^\W\d_a-z][^.:]{2,90}[.:](?= +[A-ZÀ-ÝА-Я(“\"])|[(（][^()（）]{1,40}[)）](?=.)")
_MAX_LINE_COUNT = 2


def find_run_in(index: LineIndex, start: int, end: int, number: SectionNumber | None) -> Candidate | None:
    """Return the run-in heading that opens the lines from `start` to `end`, if there is one."""
    line = index.lines[start]
    title_offset = number.length if number else 2 * len(get_bullet(line.text))
    style = _get_style_at(line, title_offset)
    if number and number.has_label and not _is_emphasized(style, index):
        last_text = index.lines[end - 1].text
        if len(line.cells) == 2 and end - start <= _MAX_LINE_COUNT and last_text[-1].isalnum():
            return None  # a title after a tab, not a sentence
        style, title_offset = _get_style_at(line, 0), 0  # only "Article 5" itself stands out
    if _is_emphasized(style, index):
        for line_index in range(start, min(start + _MAX_LINE_COUNT, end)):
            if line_index > start and not is_same_style(style, _get_style_at(index.lines[line_index], 0)):
                break
            if offset := _find_emphasis_end(index, line_index, end, style, title_offset if line_index == start else 0):
                return make_candidate(index, start, line_index + 1, offset, style)
    if number and (match := _TITLE_PHRASE.match(line.text, number.length)):
        if not match[0][0].isalpha():
            return make_candidate(index, start, start + 1, match.end(), style) if number.has_label else None
        is_title_case = not any(word[0].islower() for word in match[0].split() if word not in LINKING_WORDS)
        if is_title_case and line.style in index.body_styles:
            return make_candidate(index, start, start + 1, match.end())
    return None


def _is_emphasized(style: Style, index: LineIndex) -> bool:
    return style.bold > index.body_style.bold or style.italic > index.body_style.italic


def _get_style_at(line: Line, offset: int) -> Style:
    if not line.runs:
        return line.style
    return next((run.style for run in reversed(line.runs) if run.start <= offset), line.style)


def _find_emphasis_end(index: LineIndex, line_index: int, end: int, heading_style: Style, title_offset: int) -> int:
    """Return the offset in a line at which `heading_style` gives way to prose, or 0."""
    line = index.lines[line_index]
    for run in line.runs:
        offset, style = run
        is_lighter = style.bold < heading_style.bold or (style.italic < heading_style.italic and not heading_style.bold)
        is_body = style in index.body_styles or (line_index + 1 < end and style == index.lines[line_index + 1].style)
        if offset > title_offset and is_lighter and is_body and not style.monospaced:
            if line_index + 1 < end:  # a plain word within a heading that wraps is no prose
                resumes = run is not line.runs[-1] and is_same_style(index.lines[line_index + 1].style, heading_style)
                return 0 if resumes else offset
            is_closed = ends_sentence(line.text[:offset]) or ends_sentence(line.text) or line.text.endswith(";")
            return offset if is_closed or index.is_full_line(line_index) else 0
    return 0
