"""Labelled pages for the furniture classifier, and the variants that are derived from them."""

import random
import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from refinedoc_loaders.model.lines import Cell, Line, get_cells
from refinedoc_loaders.model.page import ExtractedPage

# A shorter label, such as a page number, must match whole words.
_MIN_SUBSTRING_LENGTH = 8
# Labelled text is furniture only within this ratio of the page height from an edge, unless it fills its line.
_MAX_DISTANCE_RATIO = 0.3
_EXCERPT_LENGTHS = (1, 1, 1, 1, 1, 1, 2, 2, 3, 4)


class LabelledPage(NamedTuple):
    page: ExtractedPage
    is_furniture: list[bool]  # of each line


class Sample(NamedTuple):
    """A document or a variant of one. The weights of its rows are proportional to `weight`."""

    pages: list[LabelledPage]
    weight: float


def split_words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).casefold())


def label_page(page: ExtractedPage, furniture_texts: Sequence[str]) -> LabelledPage:
    """Label the lines that `furniture_texts` mostly cover. Each text covers its best match, nearest to an edge."""
    words = [split_words(line.text) for line in page.lines]
    keys = list(map("".join, words))
    distances = [min(line.top, page.height - line.bottom) for line in page.lines]
    outer_indexes = [i for i, key in enumerate(keys) if key and distances[i] < _MAX_DISTANCE_RATIO * page.height]
    covered_lengths = [0] * len(keys)
    for text in furniture_texts:
        text_words = split_words(text)
        if not (key := "".join(text_words)):
            continue
        exact = [
            index
            for index, line in enumerate(page.lines)
            if covered_lengths[index] < len(keys[index])
            and key in keys[index]
            and (key == keys[index] or any(split_words(cell.text) == text_words for cell in get_cells(line)))
        ]
        containing = [
            index
            for index in outer_indexes
            if key in keys[index] and (len(key) >= _MIN_SUBSTRING_LENGTH or set(text_words) <= set(words[index]))
        ]
        if matches := exact + containing:
            nearest = min(matches, key=lambda index: distances[index] + 20 * (index not in exact))
            covered_lengths[nearest] += len(key)
        else:  # the text spans several lines
            for index in outer_indexes:
                if keys[index] in key and (
                    len(keys[index]) >= _MIN_SUBSTRING_LENGTH or set(words[index]) <= set(text_words)
                ):
                    covered_lengths[index] = len(keys[index])
    return LabelledPage(
        page, [bool(key) and 2 * length >= len(key) for key, length in zip(keys, covered_lengths, strict=True)]
    )


def derive_samples(pages: list[LabelledPage], rng: random.Random) -> Iterator[Sample]:
    """Yield the document, and variants with less evidence: excerpts, no furniture, no margins, no geometry."""
    yield Sample(pages, 1.0)
    body_pages = list(map(_remove_furniture, pages))
    yield Sample(body_pages, 0.3)
    if len(pages) > 1:
        yield Sample(list(map(remove_geometry, pages)), 0.4)
    for length in _EXCERPT_LENGTHS if len(pages) > max(_EXCERPT_LENGTHS) else ():
        start = rng.randrange(len(pages) - length + 1)
        yield Sample(renumber_pages(pages[start : start + length]), 0.1)
    if len(pages) > 2:  # a short file starts with its title
        yield Sample(pages[:1], 0.2)
        yield Sample(pages[:2], 0.1)
    for length in (1, 2) if len(pages) > 1 else (1,):
        start = rng.randrange(len(pages) - length + 1)
        margin = rng.uniform(5, 45)
        yield Sample(renumber_pages([_crop(page, margin) for page in body_pages[start : start + length]]), 0.05)


def remove_geometry(labelled: LabelledPage) -> LabelledPage:
    return labelled._replace(
        page=ExtractedPage(labelled.page.number, 0, 0, [Line(x.text) for x in labelled.page.lines])
    )


def _remove_furniture(labelled: LabelledPage) -> LabelledPage:
    lines = [line for line, flag in zip(labelled.page.lines, labelled.is_furniture, strict=True) if not flag]
    return LabelledPage(labelled.page._replace(lines=lines), [False] * len(lines))


def renumber_pages(pages: list[LabelledPage]) -> list[LabelledPage]:
    return [labelled._replace(page=labelled.page._replace(number=number)) for number, labelled in enumerate(pages, 1)]


def _crop(labelled: LabelledPage, margin: float) -> LabelledPage:
    """Return the page with `margin` points above and beside its text and, if it is full, below its last."""
    page = labelled.page
    shift = min((line.top for line in page.lines), default=margin) - margin
    left = min((line.x0 for line in page.lines), default=margin) - max(margin, 20)
    lines = [
        line._replace(
            x0=line.x0 - left,
            top=line.top - shift,
            x1=line.x1 - left,
            bottom=line.bottom - shift,
            cells=tuple(Cell(cell.text, cell.x0 - left, cell.x1 - left) for cell in line.cells),
        )
        for line in page.lines
    ]
    height = max(max((line.bottom for line in lines), default=0) + margin, 0.75 * page.height)
    return labelled._replace(page=page._replace(lines=lines, width=page.width - 2 * left, height=height))
