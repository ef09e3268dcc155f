"""Find the candidates, with high recall. The scorer decides among them."""

from collections import Counter

from refinedoc_loaders.hierarchy.candidates import (
    MAX_HEADING_LINE_COUNT,
    MIN_OCCURRENCES,
    Candidate,
    is_uppercase,
    make_candidate,
    parse_printed_number,
)
from refinedoc_loaders.hierarchy.line_index import LineIndex
from refinedoc_loaders.hierarchy.run_ins import find_run_in
from refinedoc_loaders.hierarchy.wrapping import find_wrapped_end, join_label_and_title, parse_label_line
from refinedoc_loaders.text.lexicon import CONVENTIONAL_TITLES, DIVISION_RANKS
from refinedoc_loaders.text.numbering import SectionNumber, parse_section_number, parse_tentative_number
from refinedoc_loaders.text.patterns import CAPTION, ends_sentence

# In the body style, a heading of more lines than this cannot be told from a paragraph.
_MAX_PLAIN_LINE_COUNT = 3
# Light type under this ratio of the body size labels a figure.
_MIN_SIZE_RATIO = 0.8
# In characters. A longer line that ends in a period or a colon is a sentence.
_MAX_RUN_IN_LENGTH = 45
_TEXT_KINDS = ("paragraph", "list_item")


def find_candidates(index: LineIndex) -> list[Candidate]:
    candidates: list[Candidate] = []
    next_free_line = 0
    angles = (0, index.blocks[0].angle)
    for block, start in zip(index.blocks, index.block_starts, strict=False):
        if block.angle not in angles:
            continue
        position, end = start if start > next_free_line else next_free_line, start + len(block.lines)
        if block.kind not in _TEXT_KINDS:
            if block.kind in ("table", "footnote"):
                candidates += [
                    make_candidate(index, i, i + 1) for i in range(position, end) if _is_stray_heading(index, i)
                ]
            continue
        if not index.body_style.size:  # without geometry, block boundaries are uncertain
            position = next((i for i in range(position, end) if _starts_with_label(index.lines[i].text)), position)
        while position < end and (candidate := _find_candidate(index, position, end)):
            candidates.append(candidate)
            position = next_free_line = candidate.end
            if candidate.title_end_offset or position >= end:
                break
            line = index.lines[position]
            if line.style in index.body_styles and not parse_section_number(line.text):
                break
    candidates = _drop_mastheads(_join_induced_labels(_add_embedded_labels(candidates, index), index), index)
    _resolve_uppercase(candidates)
    _resolve_run_ins(candidates)
    return candidates


def _add_embedded_labels(candidates: list[Candidate], index: LineIndex) -> list[Candidate]:
    """Add the lines inside a paragraph that open with one of the document's labels, as closely set articles do."""
    labels = {c.title[: 3 if c.title[0] < "\u2e80" else 1] for c in candidates if c.number and c.number.has_label}
    if not labels:
        return candidates
    prefixes, claimed = tuple(labels), {i for c in candidates for i in range(c.start, c.end)}
    for i in [i for i, line in enumerate(index.lines) if line.text.startswith(prefixes) and i not in claimed]:
        block, is_inner = index.get_block(i), index.block_index_by_line[i] == index.block_index_by_line[i - 1]
        is_boundary = not index.body_style.size or ends_sentence(index.lines[i - 1].text)
        if is_inner and is_boundary and block.kind in _TEXT_KINDS and _starts_with_label(index.lines[i].text):
            candidate = _find_candidate(index, i, index.get_block_end(i))
            if candidate and claimed.isdisjoint(lines := range(candidate.start, candidate.end)):
                claimed.update(lines)
                candidates.append(candidate)
    return sorted(candidates, key=lambda candidate: candidate.start)


def _join_induced_labels(candidates: list[Candidate], index: LineIndex) -> list[Candidate]:
    """Join an unknown label on a line of its own to the title under it, if the label recurs with other counters."""
    labels = {}
    for c in candidates:
        text = index.lines[c.start].text
        is_possible = (
            not c.number and c.end - c.start == 1 and not c.title_end_offset and len(text) < _MAX_RUN_IN_LENGTH
        )
        if is_possible and (number := parse_tentative_number(text)) and number.has_label and number.length == len(text):
            labels[c] = number
    counts = Counter(scheme for scheme, _ in {(number.scheme, number.printed) for number in labels.values()})
    joined: list[Candidate] = []
    for c in candidates:
        if joined and c.start < joined[-1].end:
            continue
        is_label = c in labels and counts[labels[c].scheme] > 1 and not CAPTION.match(c.title)
        with_title = join_label_and_title(index, c.start, c.start, labels[c]) if is_label else None
        joined.append(with_title or c)
    return joined


def _starts_with_label(text: str) -> bool:
    number = parse_section_number(text)
    return bool(number and number.has_label)


def _is_stray_heading(index: LineIndex, line_index: int) -> bool:
    """Return True for a heading that layout has taken for a table row or a footnote."""
    line = index.lines[line_index]
    style = line.runs[0].style if line.runs else line.style
    if style in index.body_styles or not (style.bold or style.size > index.body_style.size) or "\n" in line.text:
        return False
    cells = [cell.text for cell in line.cells if cell.text]
    is_banner_row = len(cells) == 1 and cells[0] == line.cells[0].text and not cells[0].endswith(":")
    return is_banner_row or (len(cells) <= 2 and parse_section_number(" ".join(line.text.split())) is not None)


def _find_candidate(index: LineIndex, start: int, end: int) -> Candidate | None:
    """Return the heading that the lines from `start` to the `end` of their block might open with."""
    line = index.lines[start]
    text, style = line.text.strip(), line.style
    is_plain = style in index.body_styles
    is_small = style.size < _MIN_SIZE_RATIO * index.body_style.size
    if not text or (is_small and not (is_plain or style.bold or text.isupper())):
        return None
    number = parse_printed_number(text)
    if (number or line.runs or not is_plain) and (run_in := find_run_in(index, start, end, number)):
        return run_in
    if label := parse_label_line(text, number):
        if candidate := join_label_and_title(index, start, start, label):
            return candidate
        if number:
            return None
    if text.lower() in DIVISION_RANKS and start + 1 < len(index.lines):  # "CHAPTER" over "TWO"
        two_lines = f"{text} {index.lines[start + 1].text}"
        if (label := parse_section_number(two_lines)) and label.length == len(two_lines):
            return join_label_and_title(index, start, start + 1, label)
    if is_plain:
        return _find_plain_candidate(index, start, end, text, number)
    wrapped_end = find_wrapped_end(index, start)
    return make_candidate(index, start, wrapped_end) if wrapped_end - start <= MAX_HEADING_LINE_COUNT else None


def _find_plain_candidate(
    index: LineIndex, start: int, end: int, text: str, number: SectionNumber | None
) -> Candidate | None:
    if not number and (text[0].islower() or not (text[0].isalnum() or text[0] in "[<【")):
        return None
    uppercase = is_uppercase(text)
    if end - start == 1 and not uppercase:
        return make_candidate(index, start, end) if number or text[-1] not in ".,;。" else None
    if end - start == 1 or (not index.is_full_line(start) and text[-1] not in ",;" and (number or text[-1] != ".")):
        return make_candidate(index, start, find_wrapped_end(index, start) if uppercase else start + 1)
    if (number or uppercase) and end - start <= _MAX_PLAIN_LINE_COUNT:
        return make_candidate(index, start, end)
    # A numbered paragraph is no heading, and as a candidate it is evidence against its short siblings.
    return make_candidate(index, start, start + 1) if number else None


def _drop_mastheads(candidates: list[Candidate], index: LineIndex) -> list[Candidate]:
    """Remove a first line, such as a company's name, that precedes several different titles."""
    wrapped = [c for c in candidates if c.end - c.start > 1 and not (c.number or c.title_end_offset)]
    title_counts = Counter(text for text, _ in {(index.lines[c.start].text, c.key) for c in wrapped})
    affected = {c for c in wrapped if title_counts[index.lines[c.start].text] >= MIN_OCCURRENCES}
    return [make_candidate(index, c.start + 1, c.end) if c in affected else c for c in candidates]


def _resolve_uppercase(candidates: list[Candidate]) -> None:
    """A single word in capitals may be an acronym. It counts as uppercase if other lines of its style clearly are."""
    capitalized = [c for c in candidates if c.title.isupper()]
    phrases = {c for c in capitalized if c.style_key.uppercase and " " in c.title[c.number.length if c.number else 0 :]}
    clear_counts = Counter(c.style for c in capitalized if c in phrases or (c.style_key.uppercase and c.key.isalpha()))
    for c in capitalized:
        is_clear = c in phrases or (c.style_key.uppercase and c.key in CONVENTIONAL_TITLES)
        if not is_clear and len(c.key) > 2:
            own_count = c.style_key.uppercase and c.key.isalpha()
            c.style_key = c.style_key._replace(uppercase=clear_counts[c.style] > own_count)


def _resolve_run_ins(candidates: list[Candidate]) -> None:
    """A run-in heading whose text happens to start on the next line belongs to the same class as the others."""
    counts = Counter(c.style_key._replace(run_in=False) for c in candidates if c.title_end_offset and not c.number)
    for c in candidates if counts else ():
        is_closed = c.title[-1] in ":." and len(c.title) < _MAX_RUN_IN_LENGTH
        if is_closed and not c.number and counts[c.style_key] >= MIN_OCCURRENCES:
            c.style_key = c.style_key._replace(run_in=True)
