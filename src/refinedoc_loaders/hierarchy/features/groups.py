"""Features of the candidates that share a style, a number sequence or a page. A document is consistent."""

from collections.abc import Sequence

import numpy as np

from refinedoc_loaders.hierarchy.candidates import Candidate
from refinedoc_loaders.hierarchy.features.table import (
    FeatureTable,
    assign_ids,
    average_by_group,
    count_by_group,
    find_group_neighbors,
    look_up,
)

# In characters: longer text that ends in a period is a sentence, and no length beyond the second says more.
_MIN_SENTENCE_LENGTH, _MAX_LENGTH = 45, 150
_MAX_GAP_EM = 3.0


def add_group_features(table: FeatureTable, candidates: Sequence[Candidate]) -> None:
    styles = list(zip([c.style_key for c in candidates], table["underlined"].tolist(), strict=True))
    fonts = table["other_font"].tolist()
    schemes = [c.number and (c.number.scheme, len(c.number.values)) for c in candidates]
    table["style_id"] = style_id = assign_ids(zip(styles, fonts, strict=True))
    table["scheme_id"] = scheme_id = assign_ids(schemes)
    table["class_id"] = class_id = assign_ids(zip(style_id.tolist(), schemes, strict=True))
    # A recurring first word is a label, whether or not a numeral that we know follows it.
    first_words = [c.title.partition(" ")[0].lower() if not c.number else None for c in candidates]
    table["label_id"] = assign_ids(zip(class_id.tolist(), first_words, strict=True))

    page, page_id, size = table["page"], table["page_id"], table["size"]
    is_adjacent = np.append(table["start"][1:] == table["end"][:-1], False)
    follows_adjacent = np.roll(is_adjacent, 1)
    table.update(
        precedes_candidate=is_adjacent,
        precedes_same_class=is_adjacent & (np.roll(class_id, -1) == class_id),
        follows_same_class=follows_adjacent & (np.roll(class_id, 1) == class_id),
        follows_larger=follows_adjacent & (np.roll(size, 1) > size),
        precedes_first_number=is_adjacent & (np.roll(table["is_first_number"], -1) > 0),
        next_number_depth=np.where(is_adjacent, np.roll(table["number_depth"], -1), -1),
        is_sentence=(table["ends_with_period"] & (table["length"] > _MIN_SENTENCE_LENGTH)) | table["ends_with_comma"],
        is_wrapped=(table["lines_to_block_end"] > 0) & (table["width_ratio"] > 0.8) & (table["run_in"] == 0),
    )
    averaged = {
        "next_is_text": table["next_is_text"],
        "is_sentence": table["is_sentence"] | table["is_wrapped"],
        "length": np.minimum(table["length"], _MAX_LENGTH),
        "gap_above": np.clip(table["gap_above_paragraph_gap"], -1, _MAX_GAP_EM),
        "listed": (table["in_toc"] > 0) | table["on_listing_page"],
        "marked": table["bookmarked"] | table["tagged"],
    }
    for group, ids in (("style", style_id), ("class", class_id), ("sequence", table["sequence_id"])):
        table.update({f"{group}_{name}": average_by_group(ids, values) for name, values in averaged.items()})
    for name in ("follows_larger", "precedes_same_class", "opens_page", "ends_with_colon", "starts_lowercase"):
        table[f"class_{name}"] = average_by_group(class_id, table[name])
    for name in ("has_digit", "letter_ratio", "is_conventional_title", "has_predecessor", "centered", "next_is_table"):
        table[f"class_{name}"] = average_by_group(class_id, table[name])

    previous, following = find_group_neighbors(class_id)
    class_page_count = count_by_group(class_id, look_up(page, previous) != page)
    largest_on_page = np.zeros(page_id[-1] + 1, np.float32)
    np.maximum.at(largest_on_page, page_id, size * (table["letter_ratio"] > 0.5))
    table.update(
        style_count=count_by_group(style_id),
        class_count=count_by_group(class_id),
        label_count=np.where(table["number_depth"] > 0, 0, count_by_group(table["label_id"])),
        class_page_ratio=class_page_count / (page_id[-1] + 1),
        class_count_per_page=count_by_group(class_id) / class_page_count,
        class_in_front=average_by_group(class_id, table["in_cover"] | table["in_title_block"] | table["before_toc"]),
        class_indent_deviation=abs(table["indent"] - average_by_group(class_id, table["indent"])),
        class_repeat_ratio=average_by_group(class_id, table["repeat_count"] > 1),
        characters_to_same_class=np.where(following < 0, -1, table["offset"][following] - table["end_offset"]),
        characters_from_same_class=np.where(previous < 0, -1, table["offset"] - table["end_offset"][previous]),
        sequence_emphasis=average_by_group(table["sequence_id"], table["emphasis"]),
        sequence_list_ratio=average_by_group(table["sequence_id"], table["characters_to_successor"] == 0),
        sequence_run_in=average_by_group(table["sequence_id"], table["run_in"] > 0),
        sequence_has_children=average_by_group(table["sequence_id"], table["first_child"] >= 0),
        sequence_page_span=count_by_group(table["sequence_id"], look_up(page, table["predecessor"]) != page),
        scheme_is_sentence=average_by_group(scheme_id, averaged["is_sentence"]),
        size_to_page_largest=size / np.maximum(largest_on_page[page_id], 0.1),
        size_to_document_largest=size / max(largest_on_page.max(), 0.1),
        page_candidate_ratio=count_by_group(page_id, table["line_count"]) / table["page_line_count"],
        page_repeat_ratio=average_by_group(page_id, table["pages_to_repeat"] > 0),
        page_digit_ratio=average_by_group(page_id, table["ends_with_digit"]),
        page_has_contents_title=count_by_group(page_id, table["is_contents_title"]),
        emphasized_per_page=np.full(len(page), (table["emphasis"] > 0).sum() / (page_id[-1] + 1)),
    )
