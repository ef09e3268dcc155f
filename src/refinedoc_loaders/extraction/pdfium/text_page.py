"""The characters of a PDFium page."""

import ctypes
import re
import struct
from collections.abc import Sequence
from itertools import groupby, repeat
from typing import TYPE_CHECKING, Any

import pypdfium2.raw as raw

from refinedoc_loaders.extraction.backend import DamagedPageError, FormField, PageGraphics, TextState
from refinedoc_loaders.extraction.lines.characters import LINE_END_HYPHEN, has_unspaced_script
from refinedoc_loaders.extraction.lines.word_table import quantize_rotation
from refinedoc_loaders.extraction.pdfium import bindings, graphics
from refinedoc_loaders.extraction.pdfium.fonts import REFERENCE_GLYPH_WIDTHS, measure_type3_font
from refinedoc_loaders.extraction.pdfium.structure import get_marked_content_tag, read_heading_tags
from refinedoc_loaders.model.geometry import Box
from refinedoc_loaders.model.style import Style, find_dominant_style
from refinedoc_loaders.text.scripts import UNSPACED_CHARACTERS

if TYPE_CHECKING:
    from refinedoc_loaders.extraction.pdfium.document import PdfiumBackend

_ORIGINS = bindings.ResultBuffer("d", 2, 2)
_BOXES = bindings.ResultBuffer("f", 4)
_STATES = bindings.ResultBuffer("f", 8, 8)
_unpack_state_rows = struct.Struct("32s").iter_unpack
_HYPHEN = re.compile(LINE_END_HYPHEN)
_ARABIC_WORD = re.compile("[\u0621-\u064a\u0671-\u06d3]{2,}")
_NON_SPACE = re.compile(r"\S")
_LAM_ALEF = re.compile("\u0644[\u0622\u0623\u0625\u0627]")
# The direction of a page's text is estimated from this many characters.
_SAMPLE_COUNT = 5
_VERTICAL_ANGLE = 270
# A column of vertical writing is one em wide; the rest is tolerance.
_MAX_COLUMN_WIDTH_EM = 1.5


class PdfiumTextPage:
    text: str
    _handle: "repeat[Any]"  # the text page, for each call of a `map`

    def __init__(self, backend: "PdfiumBackend", page: Any, label: str) -> None:
        self._backend, self._page, self._text_page = backend, page, None
        self._text_state_by_object: dict[int | None, TextState] = {None: TextState(Style(), 0)}
        self._text_states = backend.text_states
        self._text_states.measure_font = self._measure_font
        self._is_vertical, self.may_hide_spaces = False, backend.may_hide_spaces
        self.label, self.crop = label, graphics.get_crop_box(page)
        self.rotation = self._text_rotation = 90 * raw.FPDFPage_GetRotation(page)

    def load(self) -> None:
        """PDFium orders and breaks lines as displayed, so the page is rotated until its text is upright."""
        self._load_text()
        self._normalize_rotation()

    def _normalize_rotation(self) -> None:
        text = self.text
        starts = range(len(text) // (2 * _SAMPLE_COUNT), len(text), len(text) // _SAMPLE_COUNT + 1)
        sample_indexes = [match.start() for match in map(_NON_SPACE.search, repeat(text), starts) if match]
        text_states = self.get_text_states(sample_indexes)
        # Pages extracted from a tagged file keep their marked content.
        self.tagged = self._backend.tagged or any(
            map(bindings.count_marks, map(bindings.to_handle, filter(None, self._text_state_by_object)))
        )
        angles = [text_state.angle for text_state in text_states]
        self._body_style = find_dominant_style(text_states, [1] * len(text_states)).style if text_states else Style()
        text_rotation = quantize_rotation(max(angles, key=angles.count, default=self._text_rotation))
        if text_rotation == 0 and has_unspaced_script(text[:: len(text) // 50 + 1]) and self._is_vertical_writing():
            self._is_vertical, text_rotation = True, _VERTICAL_ANGLE
            self._text_state_by_object = {None: TextState(Style(), 0)}
        widened = (text_rotation or not self.text) and graphics.widen_thin_text(self._page, self._backend.check_limit)
        if widened or text_rotation != self._text_rotation:
            self._text_rotation = text_rotation
            raw.FPDFText_ClosePage(self._text_page)
            raw.FPDFPage_SetRotation(self._page, text_rotation // 90)
            self._load_text()
            if widened and not sample_indexes:
                return self._normalize_rotation()
        if "\u0644" in text or "\u0627" in text:  # lam and alef, the commonest letters
            self.text = _ARABIC_WORD.sub(self._restore_ligature_order, self.text)

    def close(self) -> None:
        raw.FPDFText_ClosePage(self._text_page)
        self._text_states.end_page()
        if self._text_rotation != self.rotation:
            raw.FPDFPage_SetRotation(self._page, self.rotation // 90)

    def _load_text(self) -> None:
        self._text_page = raw.FPDFText_LoadPage(self._page)
        if not self._text_page:
            raise DamagedPageError
        self._reference_indexes: dict[str, dict[int, int]] = {}  # by character, then by font
        self._handle = repeat(bindings.to_handle(bindings.get_address(self._text_page)))
        count = max(raw.FPDFText_CountChars(self._text_page), 0)
        self._backend.check_limit("page_characters", count)
        buffer = bytearray(4 * count + 2)
        written_count = (
            bindings.get_text(next(self._handle), 0, count, ctypes.byref(ctypes.c_char.from_buffer(buffer))) - 1
        )
        text = buffer[: 2 * max(written_count, 0)].decode("utf-16-le", "surrogatepass")
        hyphens = map(re.Match.start, _HYPHEN.finditer(text))
        if len(text) != count or not all(map(bindings.get_char_unicode, self._handle, hyphens)):
            # Characters were dropped or paired, or a NUL appears as a hyphen: query each by PDFium's own index.
            codes = map(bindings.get_char_unicode, self._handle, range(count))
            text = "".join([chr(code) if code <= 0x10FFFF else "\0" for code in codes])
            text = re.sub("\x02", lambda match: self._resolve_hyphen_code(match.start()), text)
        self.text = text

    def _resolve_hyphen_code(self, index: int) -> str:
        return LINE_END_HYPHEN if raw.FPDFText_IsHyphen(self._text_page, index) == 1 else "\x02"

    def _is_vertical_writing(self) -> bool:
        """Detect vertical writing from glyph positions, since PDFium does not expose a font's writing mode."""
        starts = range(0, len(self.text), len(self.text) // (2 * _SAMPLE_COUNT) + 1)
        pairs = list(filter(None, map(re.compile(f"[{UNSPACED_CHARACTERS}]{{2}}").search, repeat(self.text), starts)))
        coordinates = self.get_origins([index for pair in pairs for index in range(*pair.span())])
        steps = zip(*(coordinates[part::4] for part in range(4)), strict=True)
        return 2 * sum(y - next_y > abs(next_x - x) for x, y, next_x, next_y in steps) > len(pairs)

    def _restore_ligature_order(self, word: re.Match[str]) -> str:
        """PDFium reverses a right-to-left word letter by letter, and with it the letters within a ligature."""
        coordinates = self.get_origins(range(*word.span()))[self._text_rotation // 90 % 2 :: 2]
        if len(set(coordinates)) == len(coordinates):
            return word[0]
        glyphs = groupby(zip(word[0], coordinates, strict=True), lambda pair: pair[1])
        texts = ("".join(letter for letter, _ in glyph) for _, glyph in glyphs)
        return "".join(text if _LAM_ALEF.fullmatch(text) else text[::-1] for text in texts)

    def _measure_font(self, font: int) -> tuple[Style, float]:
        for character in REFERENCE_GLYPH_WIDTHS:
            if character not in self._reference_indexes:
                indexes = list(map(re.Match.start, re.finditer(character, self.text)))[::-1]
                objects = map(bindings.to_handle, map(bindings.get_char_object, self._handle, indexes))
                self._reference_indexes[character] = dict(
                    zip(map(bindings.get_object_font, objects), indexes, strict=True)
                )
            if (index := self._reference_indexes[character].get(font)) is not None:
                return measure_type3_font(self._backend.handle, self._page, self._text_page, index, character)
        return Style("Type3"), 1.0

    def get_origins(self, indexes: Sequence[int]) -> Sequence[float]:
        any(map(bindings.get_char_origin, self._handle, indexes, *_ORIGINS.get_pointers(len(indexes))))
        coordinates = _ORIGINS.get_values(len(indexes))
        if self._is_vertical:
            for row, (text_state, top) in enumerate(
                zip(self.get_text_states(indexes), self.get_boxes(indexes)[1::4], strict=True)
            ):
                if text_state.angle == _VERTICAL_ANGLE:
                    coordinates[2 * row + 1] = top
        return coordinates

    def get_boxes(self, indexes: Sequence[int]) -> Sequence[float]:
        any(map(bindings.get_char_box, self._handle, indexes, *_BOXES.get_pointers(len(indexes))))
        return _BOXES.get_values(len(indexes))

    def get_text_states(self, indexes: Sequence[int]) -> list[TextState]:
        cache = self._text_state_by_object
        objects = list(map(bindings.get_char_object, self._handle, indexes))
        if uncached := {item: index for item, index in zip(objects, indexes, strict=True) if item not in cache}:
            handles, char_indexes, count = list(map(bindings.to_handle, uncached)), uncached.values(), len(uncached)
            # The colour overwrites the matrix's translation, so that equal states have equal bytes.
            matrices, *_, reds, greens, blues, alphas = _STATES.get_pointers(count)
            any(map(bindings.get_char_matrix, self._handle, char_indexes, matrices))
            any(map(bindings.get_char_color, self._handle, char_indexes, reds, greens, blues, alphas))
            raw_states = zip(
                map(bindings.get_object_font, handles),
                map(bindings.get_object_render_mode, handles),
                map(bindings.get_char_font_size, self._handle, char_indexes),
                _unpack_state_rows(_STATES.get_values(count)),
                strict=True,
            )
            text_states = map(self._text_states.__getitem__, raw_states)
            cache.update(
                zip(
                    uncached,
                    map(_apply_vertical_angle, text_states, graphics.get_bounds(handles))
                    if self._is_vertical
                    else text_states,
                    strict=True,
                )
            )
        return list(map(cache.__getitem__, objects))

    def get_unmapped_flags(self, indexes: Sequence[int]) -> list[bool]:
        return list(map((1).__eq__, map(bindings.is_char_unmapped, self._handle, indexes)))

    def get_tags(self, indexes: Sequence[int]) -> list[str]:
        objects = list(map(bindings.to_handle, map(bindings.get_char_object, self._handle, indexes)))
        tags = list(map(get_marked_content_tag, objects))
        if not self._backend.tagged:
            return tags
        content_ids = list(map(bindings.get_content_id, objects))
        # Only the structure tree gives the level of an H. Bookmarks are generated from the same headings as the tree.
        if "H" not in tags and (self._backend.has_bookmarks or not self._has_prominent_text(indexes, content_ids)):
            return tags
        headings = read_heading_tags(self._page, lambda: self._backend.role_map)
        return [
            headings.get(content_id, tag) if tag in ("", "H") else tag
            for tag, content_id in zip(tags, content_ids, strict=True)
        ]

    def _has_prominent_text(self, indexes: Sequence[int], content_ids: list[int]) -> bool:
        """Loading the structure tree costs half as much as the page: too much for a page number or body text."""
        return any(
            content_id >= 0 and style.size >= self._body_style.size and (style.bold or style != self._body_style)
            for (style, _, _), content_id in zip(self.get_text_states(indexes), content_ids, strict=True)
        )

    def get_rulings(self) -> list[Box]:
        return graphics.read_rulings(self._page, self._backend.check_limit)

    def get_form_fields(self) -> list[FormField]:
        return self._backend.read_form_fields(self._page)

    def get_graphics(self) -> PageGraphics:
        return graphics.read_graphics(self._page, self._backend.check_limit)


def _apply_vertical_angle(text_state: TextState, box: Box) -> TextState:
    """On a page of vertical writing, only text that is wider than a column is horizontal."""
    is_horizontal = text_state.angle or box.x1 - box.x0 > _MAX_COLUMN_WIDTH_EM * text_state.style.size
    return text_state if is_horizontal else text_state._replace(angle=_VERTICAL_ANGLE)
