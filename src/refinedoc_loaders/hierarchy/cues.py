"""Readable names for the features that speak for or against a heading."""

from collections.abc import Collection, Mapping
from itertools import compress

import numpy as np

from refinedoc_loaders.hierarchy.features.table import Column, FeatureTable
from refinedoc_loaders.options import Evidence

# Type scales step by about a fifth.
_LARGER, _LARGE, _VERY_LARGE, _SMALLER = 1.02, 1.14, 1.38, 0.93
_MIN_EXTRA_GAP_EM = 0.25
# In characters.
_MAX_SHORT_LENGTH, _MIN_LONG_LENGTH = 60, 90


def detect_positive_cues(table: FeatureTable) -> dict[Evidence, dict[str, Column]]:
    """Return, by source, where each cue for a heading holds."""
    size, is_numbered = table["size_to_page_body"], table["number_depth"] > 0
    is_outlined = (table["sequence_length"] > 1) & ((table["number_depth"] > 1) | (table["label_kind"] > 0))
    is_outlined |= table["has_number_parent"] | (table["first_child"] >= 0)
    return {
        "bookmarks": {"bookmark": table["bookmarked"]},
        "tags": {"tag": table["tagged"]},
        "contents": {"contents": (table["in_toc"] > 0) | table["on_listing_page"]},
        "running_heads": {"running head": table["in_running_header"]},
        "numbering": {"outline numbering": is_outlined, "numbering": is_numbered & ~is_outlined},
        "style": {
            "very large": size >= _VERY_LARGE,
            "large": (size >= _LARGE) & (size < _VERY_LARGE),
            "larger": (size >= _LARGER) & (size < _LARGE),
            "bold": table["bold"] > 0,
            "italic": table["italic"] > 0,
            "capitals": table["uppercase"] > 0,
            "colour": table["colored"],
            "underlined": table["underlined"] > 0,
            "ruling or fill": table["ruling_below"] + table["filled"] > 0,
            "centred": table["centered"],
            "space above": table["gap_above_paragraph_gap"] > _MIN_EXTRA_GAP_EM,
            "stands alone": (table["emphasis"] == 0) & table["next_is_text"] & (table["length"] < _MAX_SHORT_LENGTH),
            "recurring style": (table["emphasis"] > 0)
            & (table["class_count"] > 2)
            & (table["class_next_is_text"] > 0.5),
            "usual title": table["is_conventional_title"] > 0,
        },
    }


def detect_negative_cues(table: FeatureTable) -> dict[str, Column]:
    """Return where each cue against a heading holds."""
    return {
        "on the cover": table["in_cover"],
        "in the title block": table["in_title_block"],
        "on a contents page": table["in_contents"],
        "in a signature block": table["in_signature"],
        "body style": table["emphasis"] == 0,
        "smaller than the body": table["size_to_page_body"] < _SMALLER,
        "no space above": table["gap_above_line_gap"] < _MIN_EXTRA_GAP_EM,
        "no text below": table["blocks_to_text"] > 1,
        "same style below": table["precedes_same_class"],
        "list item": (table["characters_to_successor"] == 0) | (table["characters_from_predecessor"] == 0),
        "bullet": table["has_list_bullet"] > 0,
        "run-in": table["run_in"] > 0,
        "cells": (table["cell_count"] > 1) & (table["number_depth"] == 0),
        "sentence": table["is_sentence"] | table["is_wrapped"],
        "long": table["length"] > _MIN_LONG_LENGTH,
        "colon": table["ends_with_colon"] | (table["has_inner_colon"] > 0),
        "lower case": table["starts_lowercase"] > 0,
        "numbers or symbols": (table["has_data"] + table["has_year"] > 0) | (table["letter_ratio"] < 0.5),
        "caption": table["is_caption"] > 0,
        "warning or note": table["is_admonition"] > 0,
        "repeated": (table["repeat_count"] > 2) | (table["is_continued"] > 0),
        "style used once": table["class_count"] == 1,
        "style of labels": (table["class_count"] > 2) & (table["class_next_is_text"] < 0.3),
        "style of sentences": (table["class_count"] > 2) & (table["class_is_sentence"] > 0.5),
    }


def select_positive_cues(table: FeatureTable, evidence: Collection[Evidence]) -> dict[str, Column]:
    by_source = detect_positive_cues(table)
    return {name: holds for source in evidence for name, holds in by_source[source].items()}


def name_cues(cues: Mapping[str, Column], weights: Mapping[str, float], indexes: Column) -> list[tuple[str, ...]]:
    """Return the cues that hold for each candidate in `indexes`, the strongest first."""
    names = sorted(cues, key=lambda name: -abs(weights[name]))
    rows = np.array([cues[name][indexes] for name in names], bool).reshape(len(names), len(indexes))
    return [tuple(compress(names, row)) for row in rows.T.tolist()]
