"""Bounding boxes of a record's text."""

import json
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from refinedoc_loaders.model.blocks import Block, SourceSpan
from refinedoc_loaders.model.document import Page
from refinedoc_loaders.records.splitting import compute_block_offsets


class SpanIndex:
    """The source spans of `blocks`, indexed by their offset in the joined text."""

    def __init__(self, blocks: Sequence[Block]) -> None:
        self._spans = [span for block in blocks for span in block.spans]
        self._starts = [
            start + span.start
            for block, start in zip(blocks, compute_block_offsets(blocks), strict=True)
            for span in block.spans
        ]

    def find_spans(self, start: int, end: int) -> list[SourceSpan]:
        return self._spans[bisect_right(self._starts, start) - 1 : bisect_left(self._starts, end)]


def serialize_boxes(spans: Iterable[SourceSpan], pages: Mapping[int, Page]) -> str:
    """Return the value of the `boxes` metadata key."""
    boxes: dict[int, list[list[int]]] = {}
    for _, page, x0, top, x1, bottom in spans:
        if x1 > x0:  # lines passed as plain strings have no geometry
            _add_box(boxes.setdefault(page, []), x0, top, x1, bottom)
    page_entries = [
        {"page": page, "width": round(pages[page].width), "height": round(pages[page].height), "boxes": boxes[page]}
        for page in sorted(boxes)
    ]
    return _to_compact_json(page_entries)


def merge_boxes(serialized_boxes: Iterable[str]) -> str:
    """Combine the `boxes` values of several records into one."""
    page_entries: dict[int, dict[str, Any]] = {}
    for value in serialized_boxes:
        for entry in json.loads(value):
            page_entries.setdefault(entry["page"], {**entry, "boxes": []})["boxes"] += entry["boxes"]
    return _to_compact_json(list(page_entries.values()))


def _to_compact_json(page_entries: list[dict[str, Any]]) -> str:
    return json.dumps(page_entries, separators=(",", ":"))


def _add_box(boxes: list[list[int]], x0: int, top: int, x1: int, bottom: int) -> None:
    """Append a line's box, or extend the last box if the line is aligned with it. This keeps the metadata small."""
    if boxes:
        last_x0, last_top, last_x1, last_bottom = boxes[-1]
        if max(abs(x0 - last_x0), abs(x1 - last_x1), abs(top - last_bottom)) < bottom - top:
            boxes[-1] = [min(x0, last_x0), min(top, last_top), max(x1, last_x1), max(bottom, last_bottom)]
            return
    boxes.append([x0, top, x1, bottom])
