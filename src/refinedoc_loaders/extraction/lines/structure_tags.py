"""Assign structure tags to lines. Reading the structure tree is slow, so only distinctive lines are queried."""

from refinedoc_loaders.extraction.lines.segmentation import LineSegmentation
from refinedoc_loaders.extraction.lines.word_table import WordTable
from refinedoc_loaders.model.lines import Line

# Fractions of the page height. Body text starts an inch from the edge; smaller text further in may be a footer.
_MARGIN_RATIO, _SMALL_TEXT_MARGIN_RATIO = 0.085, 0.15
# A header has a left, a center and a right part. A line with more cells is a table row.
_MAX_HEADER_CELL_COUNT = 3


def tag_lines(lines: dict[int, Line], words: WordTable, segmentation: LineSegmentation) -> None:
    body_style = segmentation.body_state.style
    _, height = words.get_page_size(words.text_page.rotation)
    queried_indexes = []
    for line_index, (_, _, top, _, bottom, style, cells, runs, angle, _) in lines.items():
        margin = (_SMALL_TEXT_MARGIN_RATIO if style.size < body_style.size else _MARGIN_RATIO) * height
        differs_from_body = style.size > body_style.size or (
            style.size == body_style.size and (style.bold or style != body_style)
        )
        is_prominent = differs_from_body and len(cells) <= 2 and len(runs) <= 2 and not style.monospaced
        is_in_margin = (top < margin or bottom > height - margin) and len(cells) <= _MAX_HEADER_CELL_COUNT
        if is_prominent or is_in_margin or angle or len(lines) <= 2:
            queried_indexes.append(line_index)
    # A heading's number may be tagged separately as a label or artifact, so the last word's tag is used.
    for line_index, tag in zip(
        queried_indexes,
        words.text_page.get_tags(
            [words.style_char_indexes[segmentation.ranges[index][1] - 1] for index in queried_indexes]
        ),
        strict=True,
    ):
        if tag:
            lines[line_index] = lines[line_index]._replace(tag=tag)
