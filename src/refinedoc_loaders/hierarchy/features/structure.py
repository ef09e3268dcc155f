"""Features from the document's own structure: numbering, contents, bookmarks, tags, running headers and regions."""

from collections.abc import Collection, Sequence

import numpy as np

from refinedoc_loaders.hierarchy.candidates import Candidate
from refinedoc_loaders.hierarchy.features.table import (
    FeatureTable,
    assign_ids,
    count_by_group,
    find_group_neighbors,
    look_up,
)
from refinedoc_loaders.hierarchy.line_index import LineIndex
from refinedoc_loaders.hierarchy.number_sequences import NO_LINK, link_numbers
from refinedoc_loaders.hierarchy.regions import Region, Regions
from refinedoc_loaders.options import Evidence
from refinedoc_loaders.text.normalization import normalize_title
from refinedoc_loaders.text.numbering import is_first_value, parse_section_number

_TAG_LEVELS = {"H": 1} | {f"H{level}": level for level in range(1, 7)}


def add_numbering_features(table: FeatureTable, candidates: Sequence[Candidate], index: LineIndex) -> None:
    predecessor, parent, sequence = map(np.array, link_numbers(candidates, index))
    rows = [
        (
            len(number.values),
            1 + (number.rank is not None) if number.has_label else 0,
            -1 if number.rank is None else number.rank,
            _classify_counter(number.scheme),
            number.scheme[-1] == ")",
            is_first_value(number.values[-1]),
            c.title[len(number.printed) :].startswith(","),
        )
        if (number := c.number)
        else (0, 0, -1, 0, 0, 0, 0)
        for c in candidates
    ]
    names = ("number_depth", "label_kind", "label_rank", "counter_kind", "number_in_brackets", "is_first_number")
    table.update(zip((*names, "comma_after_number"), np.array(rows, np.float32).T, strict=True))
    positions = np.arange(len(candidates))
    successor, first_child, last_child = np.full((3, len(candidates) + 1), NO_LINK)  # the extra one absorbs NO_LINK
    successor[predecessor], first_child[parent[::-1]], last_child[parent] = positions, positions[::-1], positions
    successor, first_child, last_child = successor[:-1], first_child[:-1], last_child[:-1]
    offset, end_offset = table["offset"], table["end_offset"]
    table.update(
        predecessor=predecessor,
        successor=successor,
        number_parent=parent,
        first_child=first_child,
        last_child=last_child,
        sequence_id=sequence,
        has_predecessor=predecessor != NO_LINK,
        has_successor=successor != NO_LINK,
        has_number_parent=parent != NO_LINK,
        sequence_length=count_by_group(sequence),
        sequence_starts_at_one=table["is_first_number"][sequence],
        characters_from_predecessor=np.where(predecessor == NO_LINK, -1, offset - end_offset[predecessor]),
        characters_to_successor=np.where(successor == NO_LINK, -1, offset[successor] - end_offset),
        characters_to_first_child=np.where(first_child == NO_LINK, -1, offset[first_child] - end_offset),
    )


def _classify_counter(scheme: str) -> int:
    """Return a code that rises as a counter's conventional rank falls: I, A, 1, a, i."""
    return "IA1ai".find(scheme.strip("(.)")[:1]) + 1 if len(scheme.strip("(.)")) <= 2 else 0


def add_navigation_features(
    table: FeatureTable, candidates: Sequence[Candidate], index: LineIndex, evidence: Collection[Evidence]
) -> None:
    header_pages = _find_header_pages(index) if "running_heads" in evidence else {}
    use_tags, em = "tags" in evidence, index.body_style.size or 1.0
    rows = []
    for c in candidates:
        tag = index.lines[c.end - 1].tag if use_tags else ""
        entry = (0.0, 0.0, 0.0, 0.0, 0.0)
        if c.toc_line is not None:
            line = index.lines[c.toc_line]
            indent = (line.x0 - index.get_block(c.toc_line).left) / em
            entry = (1, indent, line.style.size / em, line.style.bold, line.text.isupper())
        header_lag = header_pages[c.key] - c.page if c.key in header_pages else -99
        rows.append((c.bookmark_level, c.is_bookmark_root, _TAG_LEVELS.get(tag, 0), tag == "Title", header_lag, *entry))
    names = ("bookmark_level", "is_bookmark_root", "tag_level", "has_title_tag", "header_lag")
    names += ("in_toc", "toc_indent", "toc_size", "toc_bold", "toc_uppercase")  # type: ignore[assignment]
    table.update(zip(names, np.array(rows, np.float32).T, strict=True))
    table["bookmarked"], table["tagged"] = table["bookmark_level"] > 0, table["tag_level"] > 0
    table["in_running_header"] = (table["header_lag"] >= 0) & (table["header_lag"] <= 2)  # facing pages lag
    for name in ("bookmarked", "tagged", "in_toc"):
        table[f"{name}_per_page"] = np.full(len(candidates), table[name].sum() / len(index.lines_by_page))


def _find_header_pages(index: LineIndex) -> dict[str, int]:
    """Return the first page on which each title key is a running header or footer."""
    pages_by_text: dict[str, int] = {}
    for page in index.pages.values():
        for furniture in page.furniture:
            pages_by_text.setdefault(furniture.text.rstrip("0123456789 "), page.number)
    keys = ((normalize_title(text, parse_section_number(text)), page) for text, page in reversed(pages_by_text.items()))
    return {key: page for key, page in keys if key}


def add_region_features(
    table: FeatureTable, candidates: Sequence[Candidate], index: LineIndex, regions: Regions
) -> None:
    region, page = np.array(regions.by_candidate), table["page"]
    table.update({f"in_{kind.name.lower()}": region == kind for kind in Region if kind != Region.BODY})
    pages = np.array(list(index.lines_by_page))
    page_index = np.searchsorted(pages, page)
    parts = np.array(list(regions.part_by_page.values()))
    bottoms = np.array(
        [index.lines[lines[-1]].bottom / (index.pages[n].height or 1) for n, lines in index.lines_by_page.items()]
    )
    previous_repeat, next_repeat = find_group_neighbors(key_id := assign_ids(c.key for c in candidates))
    first_repeat = np.unique(key_id, return_index=True)[1][key_id]
    table.update(
        key_id=key_id,
        page_id=page_index,
        page_index=np.minimum(page - 1, 8),  # later pages are alike
        pages_to_end=np.minimum(pages[-1] - page, 3),
        part=parts[page_index],
        opens_part=np.diff(parts, prepend=0)[page_index],
        before_toc=page < regions.first_toc_page,
        previous_page_bottom=look_up(bottoms, page_index - 1, 0),
        repeat_count=count_by_group(key_id),
        pages_from_repeat=np.where(previous_repeat < 0, -1, page - page[previous_repeat]),
        pages_to_repeat=np.where(next_repeat < 0, -1, page[next_repeat] - page),
        size_of_previous_repeat=look_up(table["size"], previous_repeat, 0) / table["size"],
        size_of_next_repeat=look_up(table["size"], next_repeat, 0) / table["size"],
        on_listing_page=table["in_contents"][first_repeat] & (page[first_repeat] < page),
        repeats_cover=(page_index[first_repeat] == 0) & (page_index > 0),
    )
