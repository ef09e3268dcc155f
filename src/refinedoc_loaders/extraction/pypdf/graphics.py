"""Matrices, colours and paths."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from refinedoc_loaders.extraction.backend import Rectangle
from refinedoc_loaders.extraction.pypdf.objects import get_array, get_name, get_number, get_numbers
from refinedoc_loaders.extraction.pypdf.tokenizer import parse_numbers
from refinedoc_loaders.model.geometry import Box

Matrix = tuple[float, float, float, float, float, float]
IDENTITY: Matrix = (1.0, 0.0, 0.0, 1.0, 0.0, 0.0)
UNIT_SQUARE = (0.0, 0.0, 1.0, 0.0, 1.0, 1.0, 0.0, 1.0)


class Path(NamedTuple):
    """A painted path. Its segments are parsed only if the page may have a table."""

    segments: list[tuple[bytes, bytes]]  # operands and operator
    matrix: Matrix
    filled: bool


def multiply_matrices(first: Sequence[float], second: Matrix) -> Matrix:
    a, b, c, d, e, f = first
    g, h, i, j, k, m = second
    return a * g + b * i, a * h + b * j, c * g + d * i, c * h + d * j, e * g + f * i + k, e * h + f * j + m


def compute_bbox(points: Sequence[float], matrix: Matrix = IDENTITY) -> Rectangle:
    """Return the bounding box of the flat coordinate list `points`, transformed by `matrix`."""
    a, b, c, d, e, f = matrix
    pairs = list(zip(points[::2], points[1::2], strict=False))
    xs, ys = [a * x + c * y + e for x, y in pairs], [b * x + d * y + f for x, y in pairs]
    return min(xs), min(ys), max(xs), max(ys)


def iterate_rulings(path: Path) -> Iterator[Box]:
    """Yield one box for each rectangle, filled subpath and straight stroke."""
    subpath: list[float] = []
    for operands, operator in [*path.segments, (b"", b"m")]:
        values = parse_numbers(operands)
        if operator in (b"m", b"re"):
            if path.filled and len(subpath) > 2:
                yield Box(*compute_bbox(subpath, path.matrix))
            subpath = []
        if operator == b"re" and len(values) == 4:
            x, y, width, height = values
            yield Box(*compute_bbox((x, y, x + width, y, x + width, y + height, x, y + height), path.matrix))
        elif len(point := subpath[:2] if operator == b"h" else values[-2:]) == 2:
            if operator in (b"l", b"h") and subpath and point != subpath[-2:] and not path.filled:
                yield Box(*compute_bbox(subpath[-2:] + point, path.matrix))
            subpath += point


def convert_to_rgb(values: list[float], color_space: Any = None) -> int:
    """Return 0xRRGGBB, accurate enough to distinguish styles, and light from dark. ICC profiles are ignored."""
    family, _, alternate, tint_function = [*get_array(color_space), None, None, None, None][:4]
    if get_name(family) in ("Separation", "DeviceN") and values:
        tint_value, color_space = max(values), alternate
        zero_tint_color, full_tint_color = get_numbers(tint_function, "/C0"), get_numbers(tint_function, "/C1")
        if get_number(tint_function, "/FunctionType") == 2 and full_tint_color:
            values = [
                low + tint_value * (high - low)
                for low, high in zip(zero_tint_color or [0.0], full_tint_color, strict=False)
            ]
        else:
            values = [1 - tint_value]
    if len(values) == 3 and get_name([*get_array(color_space), None][0]) == "Lab":
        lightness, red, yellow = (value / 100 for value in values)
        values = [lightness + red / 2, lightness - red / 4, lightness - yellow / 2]
    if len(values) == 4:
        values = [(1 - component) * (1 - values[3]) for component in values[:3]]
    # With 0 as its first argument, `max` also replaces NaN.
    red, green, blue = (round(255 * min(max(0, value), 1)) for value in (3 * values or [0, 0, 0])[:3])
    return red << 16 | green << 8 | blue
