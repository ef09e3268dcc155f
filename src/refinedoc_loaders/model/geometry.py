"""Rectangles on a page."""

from typing import NamedTuple


class Box(NamedTuple):
    x0: float
    top: float
    x1: float
    bottom: float

    def rotate(self, angle: int, width: float, height: float) -> "Box":
        """Return this box after rotating its `width` by `height` page clockwise by `angle` degrees.

        The rotation makes text with that `angle` upright.
        """
        x0, top, x1, bottom = self
        if angle == 90:
            return Box(height - bottom, x0, height - top, x1)
        if angle == 180:
            return Box(width - x1, height - bottom, width - x0, height - top)
        if angle == 270:
            return Box(top, width - x1, bottom, width - x0)
        return self

    def unrotate(self, angle: int, width: float, height: float) -> "Box":
        """Invert `rotate`, given the same arguments."""
        return self.rotate(-angle % 360, *((height, width) if angle % 180 else (width, height)))
