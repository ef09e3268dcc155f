"""Group a page's glyph runs into words and lines. A PDF need not draw spaces, and never draws line ends."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

from refinedoc_loaders.extraction.backend import TextState
from refinedoc_loaders.extraction.pypdf.fonts import Glyph

# Half a typical word space: kerning stays under this, and tight justification does not.
MIN_WORD_GAP_EM = 0.125
# Runs this close to one baseline are read from left to right, whatever their drawing order.
_MAX_ROW_OFFSET_EM = 0.25
# Superscripts and subscripts stay this close to the previous run's baseline; the next line does not.
_MAX_LINE_OFFSET_EM = 0.6
# Accents move back by less than this.
_MAX_BACKWARD_GAP_EM = 1.0
# Text that is overprinted to look bold is within this offset of the original, and within this many runs.
_MAX_OVERPRINT_OFFSET_EM, _OVERPRINT_WINDOW_SIZE = 0.1, 5
# The cosine of the largest angle between consecutive runs of a line that follows a curve.
_MIN_DIRECTION_COSINE = 0.9

SPACE, LINE_END = Glyph(" ", 0.0, False, False), Glyph("\r\n", 0.0, False, False)


class MarkedContent(NamedTuple):
    """The properties of the marked-content sequences that enclose a run."""

    is_artifact: bool = False
    owner: Any = None  # the page or form XObject that is the scope of `mcid`
    mcid: int | None = None
    has_actual_text: bool = False


@dataclass(slots=True)
class GlyphRun:
    """The glyphs of one text operation, each from its start to its end along a baseline through (x, y)."""

    glyphs: list[Glyph]
    starts: list[float]
    ends: list[float]
    x: float
    y: float
    dx: float  # the direction of writing, as a unit vector
    dy: float
    em: float  # along the baseline
    tracking: float  # letter spacing
    text_state: TextState
    marked_content: MarkedContent

    def compute_offset(self, other: "GlyphRun") -> tuple[float, float]:
        """Return the offset of `other` along this baseline, and its perpendicular distance in ems."""
        x, y = other.x - self.x, other.y - self.y
        size = max(self.text_state.style.size, other.text_state.style.size) or 1.0
        return x * self.dx + y * self.dy + other.starts[0], abs(y * self.dx - x * self.dy) / size

    def is_parallel(self, other: "GlyphRun") -> bool:
        return self.dx * other.dx + self.dy * other.dy > _MIN_DIRECTION_COSINE


def apply_actual_text(glyph_runs: list[GlyphRun], text: str) -> list[GlyphRun]:
    """Replace the text of `glyph_runs` with their /ActualText, spread over their extent on the first line."""
    drawn_words = "".join(glyph.text for glyph_run in glyph_runs for glyph in glyph_run.glyphs).split()
    # Layout programs repeat a list's bullet on the adjacent space, and put a soft hyphen at a word break.
    if not glyph_runs or drawn_words == text.split() or (not drawn_words and text != "\xad"):
        return glyph_runs
    first = glyph_runs[0]
    start, end = first.starts[0], first.ends[-1]
    for glyph_run in glyph_runs[1:]:
        parallel_offset, perpendicular_offset = first.compute_offset(glyph_run)
        if perpendicular_offset < _MAX_LINE_OFFSET_EM:
            start, end = (
                min(start, parallel_offset),
                max(end, parallel_offset - glyph_run.starts[0] + glyph_run.ends[-1]),
            )
    parts = list(text) if " " in text else [text]
    if any(unicodedata.bidirectional(character) in ("R", "AL") for character in text):
        parts.reverse()
    part_width = (end - start) / len(parts)
    first.glyphs = [Glyph(part, part_width, False, False) for part in parts]
    first.starts = [start + index * part_width for index in range(len(parts))]
    first.ends = [*first.starts[1:], end]
    return [first]


def iterate_in_line_order(glyph_runs: list[GlyphRun]) -> Iterator[tuple[Glyph | None, GlyphRun]]:
    """Yield each run in order, with the space or line end that separates it from the previous run."""
    previous = None
    for row in _group_rows(glyph_runs):
        for glyph_run in row:
            yield _get_separator(previous, glyph_run) if previous else None, glyph_run
            previous = glyph_run


def _group_rows(glyph_runs: list[GlyphRun]) -> Iterator[list[GlyphRun]]:
    row: list[GlyphRun] = []
    for glyph_run in glyph_runs:
        if row and (row[-1].compute_offset(glyph_run)[1] > _MAX_ROW_OFFSET_EM or not glyph_run.is_parallel(row[-1])):
            yield _sort_and_deduplicate(row)
            row = []
        row.append(glyph_run)
    yield _sort_and_deduplicate(row)


def _sort_and_deduplicate(row: list[GlyphRun]) -> list[GlyphRun]:
    if len(row) < 2:
        return row
    unique_runs: list[GlyphRun] = []
    for glyph_run in sorted(row, key=lambda glyph_run: row[0].compute_offset(glyph_run)[0]):
        for earlier in islice(reversed(unique_runs), _OVERPRINT_WINDOW_SIZE):
            if earlier.glyphs == glyph_run.glyphs and _is_overprint(earlier, glyph_run):
                break
        else:
            unique_runs.append(glyph_run)
    return unique_runs


def _is_overprint(earlier: GlyphRun, glyph_run: GlyphRun) -> bool:
    parallel_offset, perpendicular_offset = earlier.compute_offset(glyph_run)
    return max(abs(parallel_offset - earlier.starts[0]) / glyph_run.em, perpendicular_offset) < _MAX_OVERPRINT_OFFSET_EM


def _get_separator(previous: GlyphRun, glyph_run: GlyphRun) -> Glyph | None:
    parallel_offset, perpendicular_offset = previous.compute_offset(glyph_run)
    if perpendicular_offset > _MAX_LINE_OFFSET_EM or not previous.is_parallel(glyph_run):
        return LINE_END
    gap = (parallel_offset - previous.ends[-1] - previous.tracking) / max(previous.em, glyph_run.em)
    return None if -_MAX_BACKWARD_GAP_EM < gap < MIN_WORD_GAP_EM else SPACE
