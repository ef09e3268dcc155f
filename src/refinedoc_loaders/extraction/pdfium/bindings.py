"""PDFium's hottest functions, without pypdfium2's argument checks, and buffers for their results.

Mapping these over a page's words runs the whole loop in C. Hold `LOCK` throughout: PDFium is not thread-safe.
"""

import ctypes
import os
import threading
from array import array
from collections.abc import Callable
from typing import Any, Literal

import pypdfium2.raw as raw

LOCK = threading.RLock()
if hasattr(os, "register_at_fork"):
    # Fork only between uses of PDFium, so that the child inherits neither a held lock nor a half-made change.
    os.register_at_fork(before=LOCK.acquire, after_in_parent=LOCK.release, after_in_child=LOCK.release)


def bind_unchecked(function: Any, result_type: Any = ctypes.c_int) -> Callable[..., Any]:
    """Bind `function` without argument conversion: pass pointers from `to_handle` or `byref`, and ints for C ints."""
    call: Any = ctypes.PYFUNCTYPE(result_type)(ctypes.cast(function, ctypes.c_void_p).value or 0)
    call.argtypes = None
    return call  # type: ignore[no-any-return]


to_handle = ctypes.c_void_p.from_param
_TYPICAL_ROW_COUNT = 2000
_TEXT_BUFFER = (ctypes.c_ushort * 256)()


def get_address(pointer: Any) -> int:
    return ctypes.addressof(pointer.contents)


def read_utf16_result(function: Any, *arguments: Any) -> str:
    """Call a `function` that fills a buffer with UTF-16 and returns the required length."""
    buffer: Any = _TEXT_BUFFER
    if (length := function(*arguments, buffer, ctypes.sizeof(buffer))) > ctypes.sizeof(buffer):
        function(*arguments, buffer := (ctypes.c_ushort * (length // 2))(), length)
    return ctypes.string_at(buffer, max(length - 2, 0)).decode("utf-16-le", "ignore")


class ResultBuffer:
    """A reusable array with a row of `width` C values per call, and ready-made pointers into it."""

    def __init__(self, typecode: Literal["f", "d"], width: int, pointers_per_row: int = 1) -> None:
        self._typecode, self._width, self._pointers_per_row = typecode, width, pointers_per_row
        self._capacity = -1

    def get_pointers(self, row_count: int) -> list[list[Any]]:
        """Return, for each pointer argument, its values for at least `row_count` calls."""
        if (
            row_count > self._capacity or row_count < _TYPICAL_ROW_COUNT < self._capacity // 8
        ):  # or shrink after a huge page
            self._capacity = row_count + min(row_count, _TYPICAL_ROW_COUNT)
            self._array = array(self._typecode, [0.0]) * (self._capacity * self._width + 1)
            start, size = ctypes.c_char.from_buffer(self._array), self._array.itemsize
            self._pointers = [
                [ctypes.byref(start, (row * self._width + column) * size) for row in range(self._capacity)]
                for column in range(self._pointers_per_row)
            ]
        return self._pointers

    def get_values(self, row_count: int) -> "array[float]":
        """Only the values that are then read become Python objects."""
        return self._array[: row_count * self._width]


get_char_origin = bind_unchecked(raw.FPDFText_GetCharOrigin, None)
get_char_box = bind_unchecked(raw.FPDFText_GetLooseCharBox, None)
get_char_unicode = bind_unchecked(raw.FPDFText_GetUnicode, ctypes.c_uint)
get_char_object = bind_unchecked(raw.FPDFText_GetTextObject, ctypes.c_void_p)
get_char_font_size = bind_unchecked(raw.FPDFText_GetFontSize, ctypes.c_double)
get_char_matrix = bind_unchecked(raw.FPDFText_GetMatrix, None)
get_char_color = bind_unchecked(raw.FPDFText_GetFillColor, None)
get_object_font = bind_unchecked(raw.FPDFTextObj_GetFont, ctypes.c_void_p)
get_object_render_mode = bind_unchecked(raw.FPDFTextObj_GetTextRenderMode)
get_page_object = bind_unchecked(raw.FPDFPage_GetObject, ctypes.c_void_p)
get_object_type = bind_unchecked(raw.FPDFPageObj_GetType)
get_object_bounds = bind_unchecked(raw.FPDFPageObj_GetBounds, None)
get_object_matrix = bind_unchecked(raw.FPDFPageObj_GetMatrix, None)
get_text = bind_unchecked(raw.FPDFText_GetText)
is_char_unmapped = bind_unchecked(raw.FPDFText_HasUnicodeMapError)
get_font_name = bind_unchecked(raw.FPDFFont_GetBaseFontName, ctypes.c_size_t)
get_font_flags = bind_unchecked(raw.FPDFFont_GetFlags)
get_font_weight = bind_unchecked(raw.FPDFFont_GetWeight)
count_page_objects = bind_unchecked(raw.FPDFPage_CountObjects)
count_form_objects = bind_unchecked(raw.FPDFFormObj_CountObjects)
get_form_object = bind_unchecked(raw.FPDFFormObj_GetObject, ctypes.c_void_p)
get_draw_mode = bind_unchecked(raw.FPDFPath_GetDrawMode)
count_segments = bind_unchecked(raw.FPDFPath_CountSegments)
get_segment = bind_unchecked(raw.FPDFPath_GetPathSegment, ctypes.c_void_p)
get_segment_type = bind_unchecked(raw.FPDFPathSegment_GetType)
get_segment_point = bind_unchecked(raw.FPDFPathSegment_GetPoint, None)
count_marks = bind_unchecked(raw.FPDFPageObj_CountMarks)
get_mark = bind_unchecked(raw.FPDFPageObj_GetMark, ctypes.c_void_p)
get_mark_name = bind_unchecked(raw.FPDFPageObjMark_GetName)
get_mark_value_type = bind_unchecked(raw.FPDFPageObjMark_GetParamValueType)
get_content_id = bind_unchecked(raw.FPDFPageObj_GetMarkedContentID)
get_element_type = bind_unchecked(raw.FPDF_StructElement_GetType, ctypes.c_ulong)
count_children = bind_unchecked(raw.FPDF_StructElement_CountChildren)
get_child = bind_unchecked(raw.FPDF_StructElement_GetChildAtIndex, ctypes.c_void_p)
get_child_content_id = bind_unchecked(raw.FPDF_StructElement_GetChildMarkedContentID)
