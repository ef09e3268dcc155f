"""The graphics and text state, and glyph positioning (ISO 32000, 9.3 and 9.4)."""

import math
from dataclasses import dataclass
from itertools import accumulate, pairwise
from operator import add
from typing import Any

from refinedoc_loaders.extraction.fonts import make_text_state
from refinedoc_loaders.extraction.pypdf.fonts import Font, Glyph
from refinedoc_loaders.extraction.pypdf.glyph_runs import MIN_WORD_GAP_EM, SPACE, GlyphRun, MarkedContent
from refinedoc_loaders.extraction.pypdf.graphics import IDENTITY, Matrix, multiply_matrices
from refinedoc_loaders.extraction.pypdf.tokenizer import parse_numbers, parse_string

# Character spacing between only two glyphs is a word space. Between more, it is letter spacing.
_MIN_TRACKED_GLYPH_COUNT = 3
# Letter spacing stays under this. Wider character spacing lays out columns of single digits.
_MAX_TRACKING_EM = 1.0


@dataclass
class GraphicsState:
    """The state that the `q` operator saves."""

    font: Font
    size: float = 1.0
    character_spacing: float = 0.0
    word_spacing: float = 0.0
    scale: float = 100.0
    leading: float = 0.0
    rise: float = 0.0
    render_mode: float = 0
    color: int = 0
    color_space: Any = None
    matrix: Matrix = IDENTITY
    line_matrix: Matrix = IDENTITY  # the text matrix at the start of the line
    advance: float = 0.0  # from the start of the line, in text space

    def copy(self) -> "GraphicsState":
        return GraphicsState(**vars(self))

    def move_text_position(self, x: float, y: float) -> None:
        a, b, c, d, e, f = self.line_matrix
        self.line_matrix, self.advance = (a, b, c, d, e + x * a + y * c, f + x * b + y * d), 0.0

    def show_text(self, items: list[bytes], marked_content: MarkedContent) -> GlyphRun | None:
        """Position the strings in the TJ array `items`, applying the numeric adjustments between them."""
        font, size = self.font, self.size
        a, b, c, d, x, y = multiply_matrices(self.line_matrix, self.matrix)
        # A vertical font is treated as a horizontal one rotated clockwise, with glyphs centred on the baseline.
        if font.is_vertical:
            (a, b, c, d), scale, rise, direction = (-c, -d, a, b), 1.0, -size / 2, -1
        else:
            scale, rise, direction = self.scale / 100, self.rise, 1
        x, y = x + self.advance * a + rise * c, y + self.advance * b + rise * d
        a, b = a * scale, b * scale
        length = math.copysign(math.hypot(a, b), size)

        glyphs: list[Glyph] = []
        kerns: dict[int, float] = {}
        for item in items:
            if item[0] in b"(<":
                glyphs += font.get_glyphs(parse_string(item))
            elif item[0] not in b"[]/":
                kerns[len(glyphs)] = kerns.get(len(glyphs), 0) - direction * sum(parse_numbers(item)) * size / 1000
        spacing = direction * self.character_spacing
        # Before each glyph, and after the last.
        gaps = [0.0, *[spacing] * len(glyphs)]
        for index, kern in kerns.items():
            gaps[index] += kern
        widths = [glyph.width * size + glyph.is_space * self.word_spacing for glyph in glyphs]
        offsets = list(accumulate(map(add, gaps[1:], widths), initial=gaps[0]))
        self.advance += offsets.pop() * scale
        em = size * font.em * length
        if not glyphs or not 0 < em < math.inf or not math.isfinite(x + y + c + d + offsets[-1]):
            return None

        starts = [offset * length for offset in offsets]
        ends = [start + glyph.width * size * length for start, glyph in zip(starts, glyphs, strict=True)]
        tracking = 0.0
        if spacing and len(glyphs) >= _MIN_TRACKED_GLYPH_COUNT:
            tracking = max(min(gap * length for gap in gaps[1:-1]), 0.0)
            tracking *= tracking < _MAX_TRACKING_EM * em
        space_indexes = [
            index for index in range(1, len(glyphs)) if gaps[index] * length - tracking >= MIN_WORD_GAP_EM * em
        ]
        if space_indexes:
            glyphs, starts, ends = (
                _insert_at(glyphs, space_indexes, SPACE),
                *(_insert_at(values, space_indexes, 0) for values in (starts, ends)),
            )
        text_state = make_text_state(font.style, size * font.em, (a, b, c, d), self.render_mode, self.color)
        return GlyphRun(glyphs, starts, ends, x, y, a / length, b / length, em, tracking, text_state, marked_content)


def _insert_at(values: list[Any], indexes: list[int], value: Any) -> list[Any]:
    result = values[: indexes[0]]
    for start, end in pairwise([*indexes, len(values)]):
        result.append(value)
        result += values[start:end]
    return result
