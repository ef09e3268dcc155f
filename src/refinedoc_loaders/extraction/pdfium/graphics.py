"""The paths and images of a PDFium page."""

import ctypes
from collections.abc import Callable, Iterator
from itertools import compress, pairwise, repeat
from typing import Any

import pypdfium2.raw as raw

from refinedoc_loaders.extraction.backend import PageGraphics, Rectangle
from refinedoc_loaders.extraction.pdfium import bindings
from refinedoc_loaders.model.geometry import Box

Matrix = tuple[float, ...]
LimitCheck = Callable[[str, int], None]

# A page with more paths, or a path with more points, is a map or a plot and has no table rulings.
_MAX_PATH_COUNT, _MAX_POINT_COUNT = 5000, 2000
_RECTANGLE_POINT_COUNT = 5
# In points: a stroke that deviates less is horizontal or vertical.
_AXIS_TOLERANCE = 0.5
# In points: a path that is smaller both ways is a letter, a bullet or a corner, not a grid.
_MIN_GRID_SIZE = 20
# PDFium skips text objects narrower than _MIN_TEXT_WIDTH points. _SHEAR widens them without a visible shift.
_MIN_TEXT_WIDTH, _SHEAR = 0.01, 0.002
_BOUNDS = bindings.ResultBuffer("f", 4, 4)
_POINTS = bindings.ResultBuffer("f", 2, 2)
_MATRIX = bindings.ResultBuffer("f", 6)
_new_tuple = tuple.__new__


class _PageObjects:
    def __init__(self, addresses: list[int]) -> None:
        self._addresses = addresses
        self._types = bytes(map(bindings.get_object_type, map(bindings.to_handle, addresses)))

    def select_type(self, object_type: int) -> list[Any]:
        if object_type not in self._types:
            return []
        mask = self._types.translate(bytes(object_type) + b"\1" + bytes(255 - object_type))
        return list(map(bindings.to_handle, compress(self._addresses, mask)))


def get_crop_box(page: Any) -> Rectangle:
    crop = raw.FS_RECTF()
    raw.FPDF_GetPageBoundingBox(page, crop)
    return crop.left, crop.bottom, crop.right, crop.top


def get_bounds(objects: list[Any]) -> list[Box]:
    """Return the left, bottom, right and top of each object."""
    any(map(bindings.get_object_bounds, objects, *_BOUNDS.get_pointers(len(objects))))
    values = iter(_BOUNDS.get_values(len(objects)))
    return list(map(_new_tuple, repeat(Box), zip(values, values, values, values, strict=True)))


def read_rulings(page: Any, check_limit: LimitCheck) -> list[Box]:
    rulings: list[Box] = []
    for objects, matrices in _iterate_object_groups(page, check_limit):
        paths = objects.select_type(raw.FPDF_PAGEOBJ_PATH)
        if len(rulings) + len(paths) > _MAX_PATH_COUNT:
            return []
        boxes = get_bounds(paths)
        point_counts = list(map(bindings.count_segments, paths))
        if max(point_counts, default=0) > _RECTANGLE_POINT_COUNT - 1:
            boxes = [
                part
                for path, point_count, box in zip(paths, point_counts, boxes, strict=True)
                for part in (
                    _split_path(path, point_count, box)
                    if point_count > _RECTANGLE_POINT_COUNT or point_count == 4
                    else (box,)
                )
            ]
        rulings += [_transform_box(box, matrices) for box in boxes] if matrices else boxes
    return rulings


def read_graphics(page: Any, check_limit: LimitCheck) -> PageGraphics:
    images: list[Rectangle] = []
    segment_count, fill_mode = 0, ctypes.c_int()
    for objects, matrices in _iterate_object_groups(page, check_limit):
        image_objects = objects.select_type(raw.FPDF_PAGEOBJ_IMAGE)
        images += [_transform_box(box, matrices) for box in get_bounds(image_objects)]
        for path in objects.select_type(raw.FPDF_PAGEOBJ_PATH):
            bindings.get_draw_mode(path, ctypes.byref(fill_mode), ctypes.byref(ctypes.c_int()))
            segment_count += bindings.count_segments(path) if fill_mode.value else 0
    return PageGraphics(images, segment_count)


def widen_thin_text(page: Any, check_limit: LimitCheck) -> bool:
    """Shear zero-width text, such as a vertical column in a missing font, so that PDFium extracts it."""
    widened = False
    for objects, _ in _iterate_object_groups(page, check_limit):
        texts = objects.select_type(raw.FPDF_PAGEOBJ_TEXT)
        for text, (left, bottom, right, top) in zip(texts, get_bounds(texts), strict=True):
            if right - left < _MIN_TEXT_WIDTH < (top - bottom) * _SHEAR:
                raw.FPDFPageObj_Transform(ctypes.cast(text, raw.FPDF_PAGEOBJECT), 1, 0, _SHEAR, 1, -_SHEAR * top, 0)
                widened = True
    return widened


def measure_form_depth(page: Any, check_limit: LimitCheck) -> int:
    """Return the nesting depth of the form XObjects that PDFium has loaded."""
    return max(len(matrices) for _, matrices in _iterate_object_groups(page, check_limit))


def _iterate_object_groups(page: Any, check_limit: LimitCheck) -> Iterator[tuple[_PageObjects, tuple[Matrix, ...]]]:
    """Yield the objects of the page and of each form XObject, with the matrices that map them to page space."""
    pending: list[tuple[Any, tuple[Matrix, ...]]] = [(bindings.to_handle(bindings.get_address(page)), ())]
    object_count = 0
    while pending:
        parent, matrices = pending.pop()
        count_objects, get_object = (
            (bindings.count_form_objects, bindings.get_form_object)
            if matrices
            else (bindings.count_page_objects, bindings.get_page_object)
        )
        indexes = range(count_objects(parent))
        check_limit("page_objects", object_count := object_count + len(indexes))
        check_limit("form_depth", len(matrices))
        objects = _PageObjects(list(map(get_object, repeat(parent), indexes)))
        pending += [(form, (_get_matrix(form), *matrices)) for form in objects.select_type(raw.FPDF_PAGEOBJ_FORM)]
        yield objects, matrices


def _get_matrix(item: Any) -> Matrix:
    bindings.get_object_matrix(item, _MATRIX.get_pointers(1)[0][0])
    return tuple(_MATRIX.get_values(1))


def _transform_box(box: Box, matrices: tuple[Matrix, ...]) -> Box:
    x0, y0, x1, y1 = box
    for a, b, c, d, e, f in matrices:
        x0, y0, x1, y1 = a * x0 + c * y0 + e, b * x0 + d * y0 + f, a * x1 + c * y1 + e, b * x1 + d * y1 + f
    return Box(min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1))


def _split_path(path: Any, point_count: int, path_box: Box) -> list[Box]:
    """Return the rectangles and straight strokes of a path, which may be an entire grid."""
    if point_count > _MAX_POINT_COUNT or max(path_box[2] - path_box[0], path_box[3] - path_box[1]) < _MIN_GRID_SIZE:
        return [path_box]
    segments = list(map(bindings.to_handle, map(bindings.get_segment, repeat(path), range(point_count))))
    segment_types = list(map(bindings.get_segment_type, segments))
    if raw.FPDF_SEGMENT_BEZIERTO in segment_types:
        return [path_box]
    any(map(bindings.get_segment_point, segments, *_POINTS.get_pointers(point_count)))
    values = _POINTS.get_values(point_count)
    parts = []
    for start, end in pairwise(
        [*compress(range(point_count), map(raw.FPDF_SEGMENT_MOVETO.__eq__, segment_types)), point_count]
    ):
        xs, ys = values[2 * start : 2 * end : 2], values[2 * start + 1 : 2 * end : 2]
        if len(xs) >= _RECTANGLE_POINT_COUNT - 1 and len(set(xs)) == len(set(ys)) == 2:
            parts.append(Box(min(xs), min(ys), max(xs), max(ys)))
        else:
            strokes = map(Box, xs, ys, xs[1:], ys[1:])
            parts += [box for box in strokes if min(abs(box[2] - box[0]), abs(box[3] - box[1])) < _AXIS_TOLERANCE]
    matrices = (_get_matrix(path),)
    return [_transform_box(part, matrices) for part in parts]
