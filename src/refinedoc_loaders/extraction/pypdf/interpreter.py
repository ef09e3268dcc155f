"""Interpret a page's content streams, and collect the text, paths and images that they paint."""

from collections import deque
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Any

from pypdf.generic import IndirectObject, StreamObject

from refinedoc_loaders.extraction.backend import PAGINATION_TYPES, DamagedPageError, Rectangle
from refinedoc_loaders.extraction.pypdf.error_handling import PypdfContext
from refinedoc_loaders.extraction.pypdf.fonts import Font
from refinedoc_loaders.extraction.pypdf.glyph_runs import GlyphRun, MarkedContent, apply_actual_text
from refinedoc_loaders.extraction.pypdf.graphics import (
    IDENTITY,
    UNIT_SQUARE,
    Path,
    compute_bbox,
    convert_to_rgb,
    multiply_matrices,
)
from refinedoc_loaders.extraction.pypdf.graphics_state import GraphicsState
from refinedoc_loaders.extraction.pypdf.objects import (
    Dictionary,
    get_array,
    get_dictionary,
    get_entry,
    get_name,
    get_number,
    get_numbers,
    get_text,
    has_corrupt_deflate_data,
    read_stream,
)
from refinedoc_loaders.extraction.pypdf.tokenizer import (
    iterate_operations,
    parse_name,
    parse_numbers,
    parse_string,
    split_tokens,
)

_SEGMENT_OPERATORS = frozenset({b"m", b"l", b"c", b"v", b"y", b"h", b"re"})
_STATE_FIELD_BY_OPERATOR = {
    b"Tc": "character_spacing",
    b"Tw": "word_spacing",
    b"Tz": "scale",
    b"TL": "leading",
    b"Ts": "rise",
    b"Tr": "render_mode",
}
# Unbalanced `q` and `BDC` operators would exhaust memory. Real pages nest a few dozen.
_MAX_STACK_DEPTH = 10_000
# Each nested form takes two Python frames, whatever `Limits.form_depth` allows.
_MAX_RECURSION_DEPTH = 300
# A page with more segments is a map or a plot: its paths are not table rulings, and the excess is discarded.
MAX_SEGMENT_COUNT = 25_000


class PageContent:
    """The text, paths and images of one page."""

    def __init__(self, context: PypdfContext, get_font: Callable[[Any], Font]) -> None:
        self.context, self.get_font = context, get_font
        self.glyph_runs: list[GlyphRun] = []
        self.paths: list[Path] = []
        self.segment_count = 0
        self.images: list[Rectangle] = []
        self.open_form_ids: set[int] = set()
        self._streams_by_id: dict[int, StreamObject] = {}
        self._usage_by_limit = dict.fromkeys(["stream_bytes", "page_objects", "page_characters"], 0)

    def interpret_page(self, page: Dictionary) -> None:
        streams = get_array(page, "/Contents") or [page.get("/Contents")]
        parts = list(map(self.read_content_stream, streams))
        if not any(parts) and any(isinstance(item, IndirectObject) and get_entry(item) is None for item in streams):
            raise DamagedPageError  # The content stream is missing from the file, so the page is not blank.
        resources, state = get_dictionary(page, "/Resources"), GraphicsState(self.get_font(None))
        _Interpreter(self, page, resources, state, MarkedContent()).run_stream(b"\n".join(parts))
        if not self.glyph_runs and any(map(has_corrupt_deflate_data, self._streams_by_id.values())):
            raise DamagedPageError

    def read_content_stream(self, item: Any) -> bytes:
        if not isinstance(stream := get_entry(item), StreamObject):
            return b""
        self._streams_by_id[id(stream)] = stream
        content = read_stream(stream)
        # A page's streams share one limit; otherwise a repeatedly drawn form could take unbounded time.
        self.add_usage("stream_bytes", len(content))
        return content

    def add_usage(self, limit: str, amount: int = 1) -> None:
        self._usage_by_limit[limit] += amount
        self.context.check_limit(limit, self._usage_by_limit[limit])


class _Interpreter:
    """Runs the stream of a page or of one form XObject."""

    def __init__(
        self,
        content: PageContent,
        owner: Dictionary,
        resources: Dictionary,
        state: GraphicsState,
        marked_content: MarkedContent,
    ) -> None:
        self._content, self._owner, self._resources = content, owner, resources
        self._state, self._marked_content = state, marked_content
        self._state_stack: deque[GraphicsState] = deque(maxlen=_MAX_STACK_DEPTH)
        # For each open sequence: the enclosing sequence, its /ActualText, and the index of its first run.
        self._marked_content_stack: deque[tuple[MarkedContent, str, int]] = deque(maxlen=_MAX_STACK_DEPTH)
        self._segments: list[tuple[bytes, bytes]] = []

    def run_stream(self, stream: bytes) -> None:
        content = self._content
        for operation in iterate_operations(stream):
            operands, operator = operation
            if operator in _SEGMENT_OPERATORS:
                content.segment_count += 1
                if content.segment_count <= MAX_SEGMENT_COUNT:
                    self._segments.append(operation)
            elif handler := _HANDLERS.get(operator):
                handler(self, operands)

    def _get_resource(self, category: str, token: bytes) -> Any:
        return get_entry(self._resources, category, parse_name(token))

    def save_state(self, _: bytes) -> None:
        self._state_stack.append(self._state.copy())

    def restore_state(self, _: bytes) -> None:
        if self._state_stack:
            self._state = self._state_stack.pop()

    def concatenate_matrix(self, operands: bytes) -> None:
        self._state.matrix = multiply_matrices(_parse_last_numbers(6, operands), self._state.matrix)

    def set_number(self, operands: bytes, field_name: str) -> None:
        setattr(self._state, field_name, *_parse_last_numbers(1, operands))

    def set_font(self, operands: bytes) -> None:
        self._state.font = self._content.get_font(self._get_resource("/Font", _parse_first_token(operands)))
        (self._state.size,) = _parse_last_numbers(1, operands)

    def apply_extended_state(self, operands: bytes) -> None:
        match get_array(self._get_resource("/ExtGState", _parse_first_token(operands)), "/Font"):
            case [font, size]:
                self._state.font, self._state.size = self._content.get_font(font), get_number(size)

    def set_color_space(self, operands: bytes) -> None:
        self._state.color_space, self._state.color = self._get_resource("/ColorSpace", _parse_first_token(operands)), 0

    def set_color(self, operands: bytes) -> None:
        self._state.color = convert_to_rgb(parse_numbers(operands), self._state.color_space)

    def set_device_color(self, operands: bytes) -> None:
        self._state.color_space, self._state.color = None, convert_to_rgb(parse_numbers(operands))

    def begin_text(self, _: bytes) -> None:
        self._state.line_matrix, self._state.advance = IDENTITY, 0.0

    def set_text_matrix(self, operands: bytes) -> None:
        a, b, c, d, e, f = _parse_last_numbers(6, operands)
        self._state.line_matrix, self._state.advance = (a, b, c, d, e, f), 0.0

    def move_text_position(self, operands: bytes) -> None:
        self._state.move_text_position(*_parse_last_numbers(2, operands))

    def move_and_set_leading(self, operands: bytes) -> None:
        self._state.leading = -_parse_last_numbers(1, operands)[0]
        self.move_text_position(operands)

    def move_to_next_line(self, _: bytes) -> None:
        self._state.move_text_position(0, -self._state.leading)

    def show_text(self, operands: bytes) -> None:
        self._content.add_usage("page_objects")
        # No glyph takes more than 16 bytes to encode, so a string far over the limit fails before it is positioned.
        self._content.context.check_limit("page_characters", len(operands) // 16)
        if glyph_run := self._state.show_text(split_tokens(operands), self._marked_content):
            self._content.add_usage("page_characters", len(glyph_run.glyphs))
            self._content.glyph_runs.append(glyph_run)

    def show_text_on_next_line(self, operands: bytes) -> None:
        self.move_to_next_line(b"")
        self.show_text(b"".join(split_tokens(operands)[-1:]))

    def set_spacing_and_show_text(self, operands: bytes) -> None:
        self._state.word_spacing, self._state.character_spacing = _parse_last_numbers(
            2, b" ".join(split_tokens(operands)[:-1])
        )
        self.show_text_on_next_line(operands)

    def paint_path(self, _: bytes, filled: bool) -> None:
        self._content.add_usage("page_objects")
        self._content.paths.append(Path(self._segments, self._state.matrix, filled))
        self._segments = []

    def discard_path(self, _: bytes) -> None:
        self._segments = []

    def draw_image(self, _: bytes) -> None:
        self._content.add_usage("page_objects")
        self._content.images.append(compute_bbox(UNIT_SQUARE, self._state.matrix))

    def draw_xobject(self, operands: bytes) -> None:
        content, xobject = self._content, self._get_resource("/XObject", _parse_first_token(operands))
        subtype = get_name(xobject, "/Subtype")
        if subtype == "Image":
            self.draw_image(b"")
        elif subtype == "Form" and id(xobject) not in content.open_form_ids:
            content.add_usage("page_objects")
            content.open_form_ids.add(id(xobject))
            content.context.check_limit("form_depth", len(content.open_form_ids))
            if len(content.open_form_ids) > _MAX_RECURSION_DEPTH:
                raise DamagedPageError
            state = self._state.copy()
            if len(matrix := get_numbers(xobject, "/Matrix")) == len(IDENTITY):
                state.matrix = multiply_matrices(matrix, state.matrix)
            resources = {**self._resources, **get_dictionary(xobject, "/Resources")}
            _Interpreter(content, xobject, resources, state, self._marked_content).run_stream(
                content.read_content_stream(xobject)
            )
            content.open_form_ids.remove(id(xobject))

    def begin_marked_content(self, operands: bytes) -> None:
        tag, *rest = split_tokens(operands) or [b""]
        properties = _parse_properties(rest) if len(rest) != 1 else self._get_resource("/Properties", rest[0])
        outer = self._marked_content
        actual_text = "" if outer.has_actual_text else get_text(properties, "/ActualText")
        self._marked_content_stack.append((outer, actual_text, len(self._content.glyph_runs)))
        if tag == b"/Artifact" and PAGINATION_TYPES & {get_name(properties, "/Type"), get_name(properties, "/Subtype")}:
            self._marked_content = outer._replace(is_artifact=True)
        elif (mcid := get_number(properties, "/MCID", default=-1)) >= 0:
            self._marked_content = outer._replace(owner=self._owner, mcid=int(mcid))
        if actual_text:
            self._marked_content = self._marked_content._replace(has_actual_text=True)

    def end_marked_content(self, _: bytes) -> None:
        if self._marked_content_stack:
            self._marked_content, actual_text, first_run_index = self._marked_content_stack.pop()
            if actual_text:
                self._content.add_usage("page_characters", len(actual_text))
                self._content.glyph_runs[first_run_index:] = apply_actual_text(
                    self._content.glyph_runs[first_run_index:], actual_text
                )


def _parse_first_token(operands: bytes) -> bytes:
    return (split_tokens(operands) or [b""])[0]


def _parse_last_numbers(count: int, operands: bytes) -> list[float]:
    """Return the last `count` numbers. As in viewers, extra operands are ignored and missing ones are 0."""
    values = parse_numbers(operands)
    return values if len(values) == count else ([0.0] * count + values)[-count:]


def _parse_properties(items: list[bytes]) -> Dictionary:
    """Parse the entries of an inline property list that affect text."""
    properties: Dictionary = {}
    for key, value in pairwise(items):
        if key == b"/MCID" and value.isdigit():
            properties["/MCID"] = float(value)
        elif key == b"/ActualText" and value[0] in b"(<":
            properties["/ActualText"] = parse_string(value)
        elif key in (b"/Type", b"/Subtype"):
            properties[parse_name(key)] = parse_name(value)
    return properties


_HANDLERS: dict[bytes, Callable[[_Interpreter, bytes], None]] = {
    b"q": _Interpreter.save_state,
    b"Q": _Interpreter.restore_state,
    b"cm": _Interpreter.concatenate_matrix,
    b"gs": _Interpreter.apply_extended_state,
    b"cs": _Interpreter.set_color_space,
    **dict.fromkeys([b"sc", b"scn"], _Interpreter.set_color),
    **dict.fromkeys([b"g", b"rg", b"k"], _Interpreter.set_device_color),
    **{
        operator: partial(_Interpreter.set_number, field_name=field_name)
        for operator, field_name in _STATE_FIELD_BY_OPERATOR.items()
    },
    b"Tf": _Interpreter.set_font,
    b"BT": _Interpreter.begin_text,
    b"Tm": _Interpreter.set_text_matrix,
    b"Td": _Interpreter.move_text_position,
    b"TD": _Interpreter.move_and_set_leading,
    b"T*": _Interpreter.move_to_next_line,
    **dict.fromkeys([b"Tj", b"TJ"], _Interpreter.show_text),
    b"'": _Interpreter.show_text_on_next_line,
    b'"': _Interpreter.set_spacing_and_show_text,
    **dict.fromkeys([b"S", b"s"], partial(_Interpreter.paint_path, filled=False)),
    **dict.fromkeys([b"f", b"F", b"f*", b"B", b"B*", b"b", b"b*"], partial(_Interpreter.paint_path, filled=True)),
    b"n": _Interpreter.discard_path,
    b"BI": _Interpreter.draw_image,
    b"Do": _Interpreter.draw_xobject,
    **dict.fromkeys([b"BMC", b"BDC"], _Interpreter.begin_marked_content),
    b"EMC": _Interpreter.end_marked_content,
}
