"""Underlines, rulings and fills, which may be all that marks a heading."""

from collections.abc import Collection, Iterable
from itertools import pairwise
from operator import attrgetter

from refinedoc_loaders.model.geometry import Box
from refinedoc_loaders.model.lines import Line

# In points: a narrower shape is a bullet or a vertical ruling, and a taller one is a panel.
_MIN_WIDTH, _MAX_HEIGHT = 12, 80
# A page with more shapes than this is a drawing or a large table.
_MAX_SHAPE_COUNT = 600
# A heading has fewer characters than this, and more white space above it than body lines have.
_MAX_HEADING_LENGTH, _MIN_GAP_EM = 80, 0.5
# Type larger than this marks a heading without help.
_MAX_SIZE_RATIO = 1.25


def may_have_decorated_heading(lines: Collection[Line], body_size: float) -> bool:
    """Return True if a short line near the body size stands apart. Reading a page's shapes is too slow to do always."""
    return any(
        len(line.text) < _MAX_HEADING_LENGTH
        and abs(line.top - previous.bottom) > _MIN_GAP_EM * body_size
        and body_size - 1 <= line.style.size <= _MAX_SIZE_RATIO * body_size
        and not line.text.endswith((",", ";", "."))
        and not line.text[0].islower()
        and not line.text.isdigit()
        and not line.style.monospaced
        for previous, line in pairwise([Line(""), *lines])
    )


def select_decorations(shapes: Iterable[Box]) -> tuple[Box, ...]:
    decorations = [box for box in shapes if box[2] - box[0] > _MIN_WIDTH and box[3] - box[1] < _MAX_HEIGHT]
    return tuple(sorted(decorations, key=attrgetter("top"))) if len(decorations) <= _MAX_SHAPE_COUNT else ()
