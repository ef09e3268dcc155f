"""Convert a backend's page, in PDF space, to an `ExtractedPage` in display coordinates."""

import math
from collections.abc import Iterable

from refinedoc_loaders.extraction.backend import Destination, Rectangle, TextPage
from refinedoc_loaders.extraction.decorations import select_decorations
from refinedoc_loaders.extraction.form_fields import insert_field_values
from refinedoc_loaders.extraction.lines.builder import read_lines
from refinedoc_loaders.extraction.lines.characters import normalize_phrase
from refinedoc_loaders.model.geometry import Box
from refinedoc_loaders.model.page import ExtractedPage

_new = tuple.__new__


def read_page(page_number: int, text_page: TextPage) -> ExtractedPage:
    crop, rotation = text_page.crop, text_page.rotation
    lines, pdf_rulings, may_have_table, is_garbled = read_lines(text_page)
    if fields := [field for field in text_page.get_form_fields() if math.isfinite(sum(field.box))]:
        boxes = convert_to_display([field.box for field in fields], crop, rotation)
        lines = insert_field_values(lines, [(box, field.value) for box, field in zip(boxes, fields, strict=True)])
    _, _, width, height = convert_to_display([crop], crop, rotation)[0]
    label = text_page.label and normalize_phrase(text_page.label)
    rulings = convert_to_display(pdf_rulings, crop, rotation)
    table_rulings, decorations = tuple(rulings) if may_have_table else (), select_decorations(rulings)
    return ExtractedPage(page_number, width, height, lines, label, table_rulings, is_garbled, (), decorations)


def convert_to_display(rectangles: Iterable[Rectangle], crop: Rectangle, rotation: int) -> list[Box]:
    left, bottom, right, top = crop
    boxes = [_new(Box, (x0 - left, top - y1, x1 - left, top - y0)) for x0, y0, x1, y1 in rectangles]
    return [box.rotate(rotation, right - left, top - bottom) for box in boxes] if rotation else boxes


def compute_destination_top(destination: Destination, crop: Rectangle, rotation: int) -> float | None:
    """Return the distance from the top of the displayed page to `destination`."""
    position = destination.x if rotation % 180 else destination.y
    return None if position is None else max(convert_to_display([(position,) * 4], crop, rotation)[0].top, 0.0)
