"""Font, size and color of text."""

from collections.abc import Hashable, Iterable
from typing import NamedTuple, TypeVar

_StyleKey = TypeVar("_StyleKey", bound=Hashable)


class Style(NamedTuple):
    """The font attributes of text. A `size` of 0 means that the style is unknown."""

    font: str = ""
    size: float = 0.0
    bold: bool = False
    italic: bool = False
    monospaced: bool = False
    color: int = 0  # 0xRRGGBB
    recognised: bool = False  # produced by OCR, so size and spelling are noisy


class SizeTolerance(NamedTuple):
    """The maximum difference between equal font sizes, as a ratio of the size."""

    extracted: float
    recognised: float  # OCR only estimates sizes


_DEFAULT_SIZE_TOLERANCE = SizeTolerance(extracted=0.04, recognised=0.25)


def compute_max_size_difference(size: float, is_recognised: bool, tolerance: SizeTolerance) -> float:
    """Return the number of points by which a font size may differ from `size` and still be equal to it."""
    return size * (tolerance.recognised if is_recognised else tolerance.extracted)


def is_same_size(a: Style, b: Style, tolerance: SizeTolerance = _DEFAULT_SIZE_TOLERANCE) -> bool:
    if a.size == b.size:
        return True
    return abs(a.size - b.size) <= compute_max_size_difference(
        max(a.size, b.size), a.recognised or b.recognised, tolerance
    )


def is_larger(a: Style, b: Style) -> bool:
    return a.size > b.size and not is_same_size(a, b)


def find_dominant_style(styles: Iterable[_StyleKey], char_counts: Iterable[int]) -> _StyleKey:
    """Return the style of the most characters, or the first in a tie. `styles` must not be empty.

    `char_counts` has the length of the text in each of `styles`, which may also be font sizes or text states.
    """
    totals: dict[_StyleKey, int] = {}
    pairs = zip(styles, char_counts, strict=True)
    current_style, total = next(pairs)
    for style, char_count in pairs:
        if style is not current_style:  # styles are slow to hash, and rarely change
            totals[current_style] = totals.get(current_style, 0) + total
            current_style, total = style, 0
        total += char_count
    totals[current_style] = totals.get(current_style, 0) + total
    return max(totals, key=totals.__getitem__)
