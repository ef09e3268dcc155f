"""The characters of a page read with pypdf."""

from collections.abc import Sequence
from itertools import chain, repeat

from refinedoc_loaders.extraction.backend import FormField, PageGraphics, Rectangle, TextState
from refinedoc_loaders.extraction.lines.segmentation import ASCENT
from refinedoc_loaders.extraction.pypdf.catalog import Catalog
from refinedoc_loaders.extraction.pypdf.fonts import Glyph
from refinedoc_loaders.extraction.pypdf.glyph_runs import GlyphRun, iterate_in_line_order
from refinedoc_loaders.extraction.pypdf.graphics import iterate_rulings
from refinedoc_loaders.extraction.pypdf.interpreter import MAX_SEGMENT_COUNT, PageContent
from refinedoc_loaders.extraction.pypdf.objects import Dictionary
from refinedoc_loaders.model.geometry import Box


class PypdfTextPage:
    tagged, may_hide_spaces = True, False

    def __init__(
        self, page: Dictionary, content: PageContent, catalog: Catalog, view: tuple[Rectangle, int], label: str
    ) -> None:
        self._page, self._content, self._catalog = page, content, catalog
        (self.crop, self.rotation), self.label = view, label
        self._glyphs: list[Glyph] = []
        self._starts: list[float] = []
        self._ends: list[float] = []
        self._glyph_runs: list[GlyphRun] = []
        for separator, glyph_run in iterate_in_line_order(content.glyph_runs):
            if separator:
                self._append_glyphs(glyph_run, [separator], glyph_run.starts[:1], glyph_run.starts[:1])
            self._append_glyphs(glyph_run, glyph_run.glyphs, glyph_run.starts, glyph_run.ends)
        texts = [glyph.text for glyph in self._glyphs]
        content.context.check_limit("page_characters", sum(map(len, texts)))
        self.text = "".join(texts)
        # A glyph may map to several characters.
        self._glyph_indexes = list(chain.from_iterable(map(repeat, range(len(texts)), map(len, texts))))

    def _append_glyphs(self, glyph_run: GlyphRun, glyphs: list[Glyph], starts: list[float], ends: list[float]) -> None:
        self._glyphs += glyphs
        self._starts += starts
        self._ends += ends
        self._glyph_runs += [glyph_run] * len(glyphs)

    def get_origins(self, indexes: Sequence[int]) -> list[float]:
        values: list[float] = []
        for glyph_index in map(self._glyph_indexes.__getitem__, indexes):
            glyph_run, start = self._glyph_runs[glyph_index], self._starts[glyph_index]
            values += glyph_run.x + start * glyph_run.dx, glyph_run.y + start * glyph_run.dy
        return values

    def get_boxes(self, indexes: Sequence[int]) -> list[float]:
        values: list[float] = []
        for glyph_index in map(self._glyph_indexes.__getitem__, indexes):
            glyph_run, start, end = self._glyph_runs[glyph_index], self._starts[glyph_index], self._ends[glyph_index]
            dx, dy, size = glyph_run.dx, glyph_run.dy, glyph_run.text_state.style.size
            top = size * (1 - ASCENT if glyph_run.text_state.mirrored else ASCENT)
            left, right = _compute_extent(glyph_run.x, start * dx, end * dx, -top * dy, (size - top) * dy)
            bottom, top = _compute_extent(glyph_run.y, start * dy, end * dy, top * dx, (top - size) * dx)
            values += left, top, right, bottom
        return values

    def get_text_states(self, indexes: Sequence[int]) -> list[TextState]:
        return [self._glyph_runs[self._glyph_indexes[index]].text_state for index in indexes]

    def get_unmapped_flags(self, indexes: Sequence[int]) -> list[bool]:
        return [self._glyphs[self._glyph_indexes[index]].unmapped for index in indexes]

    def get_tags(self, indexes: Sequence[int]) -> list[str]:
        with self._content.context.translate_errors():
            return [
                self._catalog.get_tag(self._glyph_runs[self._glyph_indexes[index]].marked_content) for index in indexes
            ]

    def get_rulings(self) -> list[Box]:
        if self._content.segment_count > MAX_SEGMENT_COUNT:
            return []
        return [ruling for path in self._content.paths for ruling in iterate_rulings(path)]

    def get_form_fields(self) -> list[FormField]:
        with self._content.context.translate_errors():
            return list(self._catalog.iterate_fields(self._page))

    def get_graphics(self) -> PageGraphics:
        return PageGraphics(
            self._content.images, sum(len(path.segments) for path in self._content.paths if path.filled)
        )


def _compute_extent(origin: float, start: float, end: float, top: float, bottom: float) -> tuple[float, float]:
    """Return a glyph's extent on one axis, from the projections of its four sides onto that axis."""
    if start > end:
        start, end = end, start
    return (
        (origin + start + top, origin + end + bottom) if top < bottom else (origin + start + bottom, origin + end + top)
    )
