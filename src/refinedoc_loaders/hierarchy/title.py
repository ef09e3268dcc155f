"""Choose the document's title from its first pages and its metadata."""

import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from rapidfuzz.fuzz import partial_ratio, ratio

from refinedoc_loaders.hierarchy.candidates import MIN_OCCURRENCES
from refinedoc_loaders.hierarchy.features import DescribedCandidates
from refinedoc_loaders.hierarchy.features.table import Column, FeatureTable
from refinedoc_loaders.hierarchy.line_index import LineIndex
from refinedoc_loaders.text.lexicon import DOCUMENT_TYPE, ISSUER
from refinedoc_loaders.text.normalization import normalize_title

# A title page may follow a cover and a half title, and the title is among its first candidates.
_MAX_PAGE_COUNT, _MAX_CANDIDATE_COUNT = 4, 60
# The log-odds below which a printed title is worse than none, and worse than the one in the metadata.
_MIN_SCORE, _MIN_SCORE_AGAINST_METADATA = -2.0, -0.5
# Adjacent lines are parts of one title if both have these log-odds, and their sizes are this close.
_MIN_PART_SCORE, _MIN_PART_SIZE_RATIO = -1.0, 0.7
# Type that is larger than this, relative to the body, is decoration rather than a more important title.
_MAX_SIZE_RATIO = 4.0
# The log-odds added to a line that the metadata repeats, unless it is so short that it may be a company's name.
_METADATA_BONUS, _MIN_METADATA_SIMILARITY, _MIN_STATED_LENGTH = 4.0, 0.95, 14
# The pages whose running headers may repeat the title.
_MAX_HEADER_PAGE_COUNT = 8
# What programs write as the title when the author gives none: their own name, a placeholder, a file name or a path.
_PLACEHOLDER_TITLE = re.compile(
    r"(?i)^(microsoft \w+( \w+)? - |[a-z]:\\|/|\\\\|\w+://)"
    r"|^\(?(untitled( document| presentation)?|no title|title|unknown|unspecified|anonymous|none|null"
    r"|(powerpoint )?presentation|(word )?document|slide|book|sheet|layout|print"
    r"|sans titre|sin título|ohne titel|unbenannt)[\s\d_-]*\)?$"
    r"|\.(pdf|docx?|rtf|txt|od[tps]|pptx?|xlsx?|indd|qx[dp]|p65|pmd|fm|dvi|tex|e?ps|ai|cdr|pub|wpd|html?|tiff?|jpe?g)$"
)


class Title(NamedTuple):
    text: str  # "" if there is none
    candidate_indexes: list[int]  # its printed lines, unless they are more likely to be a heading


def clean_metadata_title(title: str) -> str:
    """Return the title from Info or XMP, or "" if it is a placeholder."""
    title = " ".join(title.split())
    return title if any(map(str.isalpha, title)) and not _PLACEHOLDER_TITLE.search(title) else ""


def describe_titles(
    described: DescribedCandidates, index: LineIndex, heading_scores: Column, metadata_title: str
) -> FeatureTable:
    """Return the features of the first candidates. The table is empty if the start of the file was not selected."""
    candidates, candidate_table = described
    count = min(int(np.searchsorted(candidate_table["page_id"], _MAX_PAGE_COUNT)), _MAX_CANDIDATE_COUNT)
    if not count or 1 not in index.pages:
        return {}
    table = {name: column[:count] for name, column in candidate_table.items()}
    keys = [normalize_title(candidate.title) for candidate in candidates[:count]]
    pages = [index.pages[number] for number in list(index.lines_by_page)[:_MAX_HEADER_PAGE_COUNT]]
    headers = " ".join({normalize_title(furniture.text): None for page in pages for furniture in page.furniture})
    metadata_key = normalize_title(metadata_title)
    is_worded = (table["letter_ratio"] > 0.5) & (table["length"] > 3)
    size = np.minimum(table["size"], _MAX_SIZE_RATIO) * is_worded
    area = size**2 * np.minimum(table["length"], 60)  # a title is large and not short
    is_first_page = table["page_id"] == table["page_id"][0]
    table.update(
        heading_score=heading_scores[:count].clip(-6, 6),
        headings_before=np.cumsum(heading_scores[:count] > 0) - (heading_scores[:count] > 0),
        position=np.arange(count),
        names_document_type=np.array([bool(DOCUMENT_TYPE.search(c.title)) for c in candidates[:count]]),
        names_issuer=np.array([bool(ISSUER.search(c.title)) for c in candidates[:count]]),
        on_first_page=is_first_page,
        size_to_largest=size / max(size.max(), 0.1),
        size_to_first_page_largest=size / max(size[is_first_page].max(), 0.1),
        size_to_largest_before=size / np.maximum.accumulate(np.concatenate([[1.0], size[:-1]])),
        larger_count=(size > 1.02 * size[:, None]).sum(axis=1),
        area_to_largest=area / max(area.max(), 0.1),
        area_to_first_page_largest=area / max(area[is_first_page].max(), 0.1),
        emphasis_to_largest=table["emphasis"] - table["emphasis"][is_first_page].max(),
        header_similarity=np.array(
            [partial_ratio(key, headers) / 100 * (len(headers) >= len(key) > 5) for key in keys]
        ),
        has_metadata_title=np.full(count, bool(metadata_key)),
        metadata_similarity=np.array([ratio(key, metadata_key) / 100 for key in keys]),
        in_metadata_title=np.array([len(key) > 5 and key in metadata_key for key in keys]),
    )
    return table


def select_title(
    described: DescribedCandidates,
    index: LineIndex,
    heading_scores: Column,
    metadata_title: str,
    score_titles: Callable[[FeatureTable], Column],
) -> Title:
    table = describe_titles(described, index, heading_scores, metadata_title)
    if not table:
        return Title(metadata_title, [])
    scores = score_titles(table)
    is_stated = (table["metadata_similarity"] > _MIN_METADATA_SIMILARITY) & (table["length"] >= _MIN_STATED_LENGTH)
    is_stated &= table["class_count"] == 1  # programs also store a first heading
    scores += _METADATA_BONUS * is_stated
    best = first = last = int(scores.argmax())
    if scores[best] < (_MIN_SCORE_AGAINST_METADATA if metadata_title else _MIN_SCORE):
        return Title(metadata_title, [])
    is_part = (scores > _MIN_PART_SCORE) & (table["page"] == table["page"][best]) & ~is_stated[best]
    is_part &= table["size"] >= _MIN_PART_SIZE_RATIO * table["size"][best]
    while first and is_part[first - 1] and table["precedes_candidate"][first - 1]:
        first -= 1
    while last + 1 < len(scores) and is_part[last + 1] and table["precedes_candidate"][last]:
        last += 1
    parts = range(first, last + 1)
    text = " ".join(described.candidates[position].title for position in parts)
    is_heading = (table["heading_score"] > scores) | (
        (table["heading_score"] > 0) & (table["class_count"] >= MIN_OCCURRENCES)
    )
    return Title(text, [position for position in parts if is_stated[position] or not is_heading[position]])
