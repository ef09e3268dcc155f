"""The boxes to draw on a page. Page images and the report use the same overlays."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from refinedoc_loaders.model.blocks import SourceSpan
from refinedoc_loaders.model.document import Page
from refinedoc_loaders.model.geometry import Box

OVERLAY_COLORS = {
    "removed": "#c62828",
    "heading": "#1558c0",
    "table": "#1b7a3d",
    "footnote": "#8a3fb3",
    "text": "#667085",
}
# The distance between the text and its outline.
_PADDING_POINTS = 1.5


class Overlay(NamedTuple):
    kind: str  # a key of OVERLAY_COLORS
    box: Box
    label: str = ""  # its position in the reading order
    tooltip: str = ""


def iter_overlays(page: Page) -> Iterator[Overlay]:
    if not page.width or not page.height:
        return
    for furniture in page.furniture:
        yield Overlay("removed", compute_padded_bbox([furniture.box]), tooltip=f"{furniture.kind}: {furniture.reason}")
    regions = ((block.kind, region) for block in page.blocks for region in _split_at_column_breaks(block.spans))
    for reading_index, (kind, region) in enumerate(regions, 1):
        yield Overlay(
            kind if kind in OVERLAY_COLORS else "text",
            compute_padded_bbox(region),
            str(reading_index),
            kind.replace("_", " "),
        )


def compute_padded_bbox(boxes: Iterable[Box | SourceSpan]) -> Box:
    x0, top, x1, bottom = zip(*((box.x0, box.top, box.x1, box.bottom) for box in boxes), strict=True)
    return Box(
        min(x0 + x1) - _PADDING_POINTS,
        min(top + bottom) - _PADDING_POINTS,
        max(x0 + x1) + _PADDING_POINTS,
        max(top + bottom) + _PADDING_POINTS,
    )


def _split_at_column_breaks(spans: Iterable[SourceSpan]) -> list[list[SourceSpan]]:
    """Split a block's `spans` where it continues at the top of another column."""
    regions: list[list[SourceSpan]] = []
    for span in spans:
        if not regions or span.bottom < regions[-1][-1].top:
            regions.append([])
        regions[-1].append(span)
    return regions
