"""The result of furniture detection for one line."""

from enum import Enum
from typing import NamedTuple

from refinedoc_loaders.model.page import FurnitureKind


class Evidence(Enum):
    """Why a line is furniture. The values are shown to users as `Furniture.reason`."""

    PAGE_NUMBER = "page number"
    CONTAINS_PAGE_NUMBER = "carries the page number"
    REPEATED = "repeats on nearby pages"
    SIMILAR_TEXT = "resembles the furniture of nearby pages"
    SAME_POSITION = "stands where nearby pages have furniture"
    UNCONFIRMED_PAGE_NUMBER = "looks like a page number"
    EMBEDDED_PAGE_NUMBER = "page number of an earlier pagination"
    ISOLATED_WITH_PAGE_NUMBER = "stands apart, with a page number"
    ISOLATED = "stands apart in the margin"
    IMPRINT = "publisher's imprint"
    ARTIFACT_TAG = "marked as a pagination artifact"
    DIAGONAL_WATERMARK = "slants across the page"
    REPEATED_WATERMARK = "lies across nearby pages too"
    OVERLAPPING_WATERMARK = "large pale text behind the body"
    SIDE_STAMP = "stamp in the side margin"
    LINE_NUMBER = "line number"
    DROP_PATTERN = "matches a drop pattern"


class FurnitureLabel(NamedTuple):
    kind: FurnitureKind
    evidence: Evidence


# The labels of one page, by index into its `lines`.
PageLabels = dict[int, FurnitureLabel]
