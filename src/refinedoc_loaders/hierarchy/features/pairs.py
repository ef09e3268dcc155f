"""Features of pairs of headings: an earlier one that may be the ancestor or the sibling of a later one."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from refinedoc_loaders.hierarchy.candidates import Candidate
from refinedoc_loaders.hierarchy.features.table import (
    Column,
    FeatureTable,
    assign_ids,
    average_by_group,
    count_by_group,
    find_group_neighbors,
    look_up,
)

# A heading is paired with the latest one of this many classes. No outline has more levels open.
_MAX_PAIRED_CLASS_COUNT = 14
# A heading this probable counts in the statistics of its class, and ends an earlier heading of its class.
_MIN_CONFIDENT_PROBABILITY = 0.5
_DIFFERENCES = (
    *("size", "bold", "italic", "colored", "uppercase", "underlined", "ruling_below", "filled", "emphasis"),
    *("centered", "other_font", "x0", "indent", "number_depth", "counter_kind", "in_toc", "bookmarked", "tagged"),
    *("class_gap_above", "class_opens_page", "class_centered", "class_next_is_text", "class_listed", "part"),
    *("mean_class_span", "class_first_position", "class_heading_ratio", "class_empty_ratio", "page", "top_ratio"),
    *("capped_gap_above", "prominence_rank", "ends_with_colon"),
)
_EQUALITIES = ("style_id", "class_id", "scheme_id", "sequence_id", "label_id", "key_id", "color_id", "font_id")
_ATTRIBUTES = (
    *("probability", "size", "run_in", "number_depth", "label_kind", "label_rank", "is_first_number", "in_toc"),
    *("is_attachment", "is_conventional_title", "is_contents_title", "opens_page", "class_size", "is_empty"),
    *("length", "page_length", "class_opens_page", "has_predecessor", "has_successor", "prominence_rank"),
    *("ends_with_colon", "emphasis", "centered", "is_admonition", "uppercase"),
)


class HeadingPairs(NamedTuple):
    earlier: Column  # positions among the headings
    later: Column  # in ascending order
    table: FeatureTable


def describe_pairs(
    candidates: Sequence[Candidate], candidate_table: FeatureTable, selected: Column, probability: Column
) -> HeadingPairs:
    """Pair the `selected` candidates, which are called headings here. `probability` has one value for each."""
    headings = _HeadingTable(candidate_table, selected)
    chosen = [candidates[index] for index in selected]
    is_confident = probability >= _MIN_CONFIDENT_PROBABILITY
    _add_heading_features(headings, chosen, probability, is_confident)
    earlier, later = _list_pairs(headings, is_confident)

    table: FeatureTable = {}
    columns = np.array([headings[name] for name in _DIFFERENCES], np.float32)
    table.update(
        zip((f"{name}_difference" for name in _DIFFERENCES), columns[:, earlier] - columns[:, later], strict=True)
    )
    columns = np.array([headings[name] for name in _EQUALITIES])
    table.update(zip((f"same_{name}" for name in _EQUALITIES), columns[:, earlier] == columns[:, later], strict=True))
    columns = np.array([headings[name] for name in _ATTRIBUTES], np.float32)
    table.update(zip((f"earlier_{name}" for name in _ATTRIBUTES), columns[:, earlier], strict=True))
    table.update(zip((f"later_{name}" for name in _ATTRIBUTES), columns[:, later], strict=True))
    for name, condition in (
        ("bookmark_level", "bookmarked"),
        ("tag_level", "tagged"),
        ("toc_indent", "in_toc"),
        ("toc_size", "in_toc"),
        ("toc_bold", "in_toc"),
        ("label_rank", "has_known_label"),
    ):
        is_known = (headings[condition][earlier] > 0) & (headings[condition][later] > 0)
        table[f"{name}_difference"] = difference = is_known * (headings[name][earlier] - headings[name][later])
        table[f"same_{name}"] = is_known & (abs(difference) < 0.3)
    table.update(
        distance=later - earlier,
        is_adjacent=headings["end"][earlier] == headings["start"][later],
        earlier_position=np.minimum(earlier, 5),
        earlier_in_front=(headings["in_cover"] | headings["in_title_block"] | headings["before_toc"])[earlier],
        earlier_is_abstract=headings["is_abstract_title"][earlier],
        later_previous_page_bottom=np.where(headings["opens_page"], headings["previous_page_bottom"], -1)[later],
        page_aspect=headings["page_aspect"][later],
    )
    _add_number_relations(table, headings, chosen, selected[earlier], selected[later], earlier, later)
    _add_order_relations(table, headings, is_confident, earlier, later)
    return HeadingPairs(earlier, later, table)


class _HeadingTable(FeatureTable):
    """The rows of the candidates' table that are headings. A column is copied on first use."""

    def __init__(self, candidate_table: FeatureTable, selected: Column) -> None:
        self._candidate_table, self._selected = candidate_table, selected

    def __missing__(self, name: str) -> Column:
        column = self[name] = self._candidate_table[name][self._selected]
        return column


def _add_heading_features(
    headings: FeatureTable, chosen: Sequence[Candidate], probability: Column, is_confident: Column
) -> None:
    class_id = headings["class_id"] = assign_ids(headings["class_id"].tolist())
    positions = np.arange(len(class_id))
    class_size = count_by_group(class_id, probability)
    _, following = find_group_neighbors(class_id)
    # A heading with no text of its own is directly followed by its first child.
    is_empty = np.append(headings["start"][1:] == headings["end"][:-1], False) & (headings["run_in"] == 0)
    span = np.where(following < 0, headings["offset"][-1] + 1000, headings["offset"][following]) - headings["offset"]
    prominence = 8 * headings["size"] + headings["emphasis"] / 8 - (headings["run_in"] > 0) / 2
    confident_levels = np.unique(prominence[is_confident])
    headings.update(
        probability=probability,
        color_id=assign_ids(c.style_key.color_index for c in chosen),
        font_id=assign_ids(c.style.font for c in chosen),
        has_known_label=headings["label_rank"] >= 0,
        capped_gap_above=np.minimum(headings["gap_above"], 4),
        class_size=class_size,
        class_heading_ratio=class_size / probability.sum(),
        class_first_position=np.unique(class_id, return_index=True)[1][class_id],
        mean_class_span=np.log(average_by_group(class_id, span) + 1),
        is_empty=is_empty,
        class_empty_ratio=average_by_group(class_id, is_empty),
        prominence=prominence,
        prominence_rank=len(confident_levels) - np.searchsorted(confident_levels, prominence, "right"),
        next_in_class=np.where(following < 0, len(positions), following),
    )


def _list_pairs(headings: FeatureTable, is_confident: Column) -> tuple[Column, Column]:
    """Pair each heading with those that may be open when it starts."""
    # Headings of one class may nest if bookmarks, contents, numbers, position or a missing body say so.
    keys = zip(
        *(headings[name].tolist() for name in ("class_id", "bookmark_level", "tag_level", "is_empty", "centered")),
        headings["toc_indent"].round().tolist(),
        (headings["indent"] > 1).tolist(),
        strict=True,
    )
    recent: dict[object, int] = {}
    earlier: list[int] = []
    pair_counts = []
    # The least prominent heading goes first, since a later one has most likely closed it.
    priority = (
        headings["prominence"]
        + headings["probability"]
        + np.minimum(headings["label_kind"], 1)
        + (headings["has_successor"] | headings["is_empty"]) * 2
        + np.arange(len(is_confident)) / 50
    ).tolist()
    for position, (key, confident) in enumerate(zip(keys, is_confident.tolist(), strict=True)):
        earlier += recent.values()
        pair_counts.append(len(recent))
        recent.pop((key, False), None)
        recent.pop((key, confident), None)
        recent[key, confident] = position
        if len(recent) > _MAX_PAIRED_CLASS_COUNT:
            del recent[min(list(recent)[:-3], key=lambda other: priority[recent[other]])]
    return np.array(earlier, np.intp), np.repeat(np.arange(len(pair_counts)), pair_counts)


def _add_number_relations(
    table: FeatureTable,
    headings: FeatureTable,
    chosen: Sequence[Candidate],
    earlier_index: Column,
    later_index: Column,
    earlier: Column,
    later: Column,
) -> None:
    """Number links are indexes of candidates, as `earlier_index` and `later_index` are."""
    values = [c.number.values if c.number else () for c in chosen]
    ids = assign_ids([(), *values, *(v[:-1] for v in values), *(v[:-2] for v in values)])[1:].reshape(3, -1)
    own, stem, grandparent = ids[0][earlier], ids[1][later], ids[2][later]
    predecessor, parent = headings["predecessor"][later], headings["number_parent"][later]
    is_orphan = (headings["number_depth"] > 1) & (headings["is_first_number"] > 0) & ~headings["has_number_parent"]
    successor, last_child = headings["successor"], headings["last_child"][earlier]
    table.update(
        is_number_prefix=(own > 0) * (2 * (own == stem) + (own == grandparent)),
        same_number_stem=(stem > 0) & (ids[1][earlier] == stem),
        is_number_parent=parent == earlier_index,
        # A chapter's number may be an image. The heading before a 3.1 that has no parent is then chapter 3.
        earlier_precedes_orphan=np.roll(is_orphan, -1)[earlier] & (own == 0),
        later_precedes_orphan=np.roll(is_orphan, -1)[later] & (ids[0][later] == 0),
        is_predecessor=predecessor == earlier_index,
        predecessor_follows_earlier=_compare(predecessor >= 0, predecessor > earlier_index),
        parent_follows_earlier=_compare(parent >= 0, parent >= earlier_index),
        sequence_follows_earlier=_compare(
            headings["number_depth"][later] > 0, headings["sequence_id"][later] > earlier_index
        ),
        successor_follows_later=_compare(successor[earlier] >= 0, successor[earlier] > later_index),
        child_follows_later=_compare(last_child >= 0, last_child >= later_index),
        successor_order=_compare(
            (successor[earlier] >= 0) & (successor[later] >= 0), successor[later] < successor[earlier]
        ),
    )


def _compare(is_known: Column, holds: Column) -> Column:
    """Return 1 where a condition `holds`, -1 where it does not, and 0 where it does not apply."""
    signs: Column = is_known * (2 * holds.astype(np.int8) - 1)
    return signs


def _add_order_relations(
    table: FeatureTable, headings: FeatureTable, is_confident: Column, earlier: Column, later: Column
) -> None:
    """Describe what lies between the two headings, and how their classes alternate in the whole document."""
    class_id, count = headings["class_id"], len(is_confident)
    confident = np.flatnonzero(is_confident)
    members = np.sort(class_id[confident] * count + confident)

    def count_members(classes: Column, start: Column | int, end: Column | int) -> Column:
        member_count: Column = np.searchsorted(members, classes * count + end) - np.searchsorted(
            members, classes * count + start
        )
        return member_count

    earlier_class, later_class = class_id[earlier], class_id[later]
    next_in_class = headings["next_in_class"]
    table.update(
        earlier_class_between=count_members(earlier_class, earlier + 1, later),
        later_class_between=count_members(later_class, earlier + 1, later),
        earlier_class_after=np.minimum(count_members(earlier_class, later + 1, count), 5),
        later_class_before=np.minimum(count_members(later_class, 0, earlier), 5),
        later_class_until_earlier_class=count_members(later_class, earlier + 1, next_in_class[earlier]),
        earlier_class_until_later_class=count_members(earlier_class, later + 1, next_in_class[later]),
        earlier_span_ratio=(next_in_class[earlier] - earlier) / count,
    )
    for name, values in (("size", headings["size"]), ("prominence", headings["prominence"])):
        for comparison, margin in (("greater", 1e-3), ("equal", -1e-3)):
            closing = _find_next_greater(values.tolist(), is_confident.tolist(), margin)
            table[f"{comparison}_{name}_between"] = closing[earlier] < later
            if comparison == "equal":
                table[f"earlier_{name}_span_ratio"] = (closing[earlier] - earlier) / count

    class_count = class_id.max() + 1
    transitions = class_id[:-1] * class_count + class_id[1:]
    forward, backward = earlier_class * class_count + later_class, later_class * class_count + earlier_class
    for name, mask in (
        ("transition", slice(None)),
        ("empty_transition", headings["is_empty"][:-1]),
        ("restart", headings["is_first_number"][1:] > 0),
    ):
        codes = np.sort(transitions[mask])
        for direction, code, classes in (("forward", forward, earlier), ("backward", backward, later)):
            occurrences = np.searchsorted(codes, code, "right") - np.searchsorted(codes, code)
            table[f"{direction}_{name}_ratio"] = occurrences / (headings["class_size"][classes] + 1)
    table["later_follows_class"] = look_up(class_id, later - 1) == earlier_class


def _find_next_greater(values: list[float], is_confident: list[bool], margin: float) -> Column:
    """Return, for each value, the position of the next confident one that exceeds it by more than `margin`."""
    result = [len(values)] * len(values)
    pending: dict[float, list[int]] = {}
    for position, value in enumerate(values):
        if is_confident[position]:
            for other in [other for other in pending if value > other + margin]:
                for earlier in pending.pop(other):
                    result[earlier] = position
        pending.setdefault(value, []).append(position)
    return np.array(result)
