"""Consecutive lines that might be a heading."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from refinedoc_loaders.hierarchy.line_index import LineIndex
from refinedoc_loaders.model.style import Style
from refinedoc_loaders.text.normalization import normalize_title
from refinedoc_loaders.text.numbering import SectionNumber, parse_section_number
from refinedoc_loaders.text.patterns import SUPERSCRIPTS, UNSPACED

# A pattern needs this many occurrences to count as a convention of the document.
MIN_OCCURRENCES = 3
MAX_HEADING_LINE_COUNT = 4
# Fewer capitals than this are an acronym.
_MIN_CAPITAL_COUNT = 5
_SUPERSCRIPT = re.compile(f"[{SUPERSCRIPTS}]")
# Superscript digits after a word or a section number. After one or two letters they are an exponent, as in "m²".
_FOOTNOTE_MARK = re.compile(
    rf"(?:(?<=[^\W{SUPERSCRIPTS}]{{3}})|(?<=[ .]\d\d)|(?<=[ .]\d\w)|(?<=[.):] )|(?<=[.):]))[{SUPERSCRIPTS}]+(?= |$)"
)


class StyleKey(NamedTuple):
    """The features of a style that a reader can tell apart."""

    size: float
    bold: bool
    italic: bool
    color_index: int  # 0 for the color of the body text
    uppercase: bool
    run_in: bool
    bullet: str


@dataclass(slots=True, eq=False)
class Candidate:
    start: int  # its range in `LineIndex.lines`
    end: int
    title_end_offset: int  # for a run-in heading, where it ends in its last line; else 0
    title: str
    key: str  # from `normalize_title`
    page: int
    style: Style
    style_key: StyleKey
    number: SectionNumber | None
    bookmark_level: int = 0
    toc_line: int | None = None  # the first line of its entry in the printed table of contents
    is_toc_entry: bool = False
    is_bookmark_root: bool = False  # its bookmark holds all the others, as a document's title does


def is_uppercase(text: str) -> bool:
    start = text.partition(" (")[0][:60]
    return start.isupper() and sum(map(str.isupper, start)) >= max(_MIN_CAPITAL_COUNT, sum(map(str.isalpha, start)) / 2)


def parse_printed_number(text: str) -> SectionNumber | None:
    """Parse the section number of a printed line, where a footnote mark may follow it."""
    if not text.isascii() and _SUPERSCRIPT.search(text):
        text = _FOOTNOTE_MARK.sub(lambda mark: " " * len(mark[0]), text)
    return parse_section_number(text)


def get_bullet(text: str) -> str:
    return text[0] if text[1:2] == " " and not text[0].isalnum() else ""


def make_candidate(
    index: LineIndex, start: int, end: int, title_end_offset: int = 0, style: Style | None = None
) -> Candidate:
    line = index.lines[start]
    title = index.lines[end - 1].text[: title_end_offset or None]
    if end - start > 1:
        title = " ".join([*(other.text for other in index.lines[start : end - 1]), title])
    if not title.isascii() and _SUPERSCRIPT.search(title):
        title = _FOOTNOTE_MARK.sub("", title)
    title = " ".join(title.split())
    number = parse_section_number(title)
    name = (title[number.length :] if number else title) or title
    style = style or line.style
    uppercase = is_uppercase(name)
    if line.runs and not title_end_offset:
        if uppercase:  # small capitals have the size of their initials
            style = max((run.style for run in line.runs), key=lambda other: other.size)
        elif number and number.has_label and style in index.body_styles:  # only the label stands out
            style = line.runs[0].style
        elif style.monospaced:  # an identifier in a heading does not change the heading's class
            style = next((run.style for run in line.runs if not run.style.monospaced), style)
    size, color_index = index.quantize_style(style)
    # CJK fonts often have one weight, so a large heading would be bold only where it has Latin words.
    bold = style.bold or (size > index.body_style.size and not title.isascii() and bool(UNSPACED.search(title)))
    bullet = "" if number else get_bullet(title)
    style_key = StyleKey(size, bold, style.italic, color_index, uppercase, title_end_offset > 0, bullet)
    page = index.get_block(start).page
    return Candidate(start, end, title_end_offset, title, normalize_title(name), page, style, style_key, number)
