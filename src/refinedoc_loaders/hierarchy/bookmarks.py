"""Match the file's bookmarks to candidates."""

from collections.abc import Sequence
from operator import attrgetter

from refinedoc_loaders.hierarchy.line_index import LineIndex
from refinedoc_loaders.hierarchy.title_matching import TitleMatcher
from refinedoc_loaders.model.page import Bookmark
from refinedoc_loaders.text.normalization import normalize_title
from refinedoc_loaders.text.numbering import parse_section_number

# If a lower ratio of the bookmarks name a printed line, they are file names, page numbers or stale.
_MIN_MATCHED_RATIO = 0.4
_GET_LEVEL = attrgetter("bookmark_level")


def match_bookmarks(bookmarks: Sequence[Bookmark], matcher: TitleMatcher, index: LineIndex) -> None:
    """Set `bookmark_level` on the candidates that trustworthy bookmarks name."""
    matches, bookmark_count = [], 0
    for title, level, page, top in bookmarks:
        if page is None or page not in index.lines_by_page:
            continue
        bookmark_count += 1
        title = title.strip()
        number = parse_section_number(title)
        key = normalize_title(title, number)
        candidate = matcher.find_heading(key, number, page, _GET_LEVEL, top)
        # A destination may be set just before the page break.
        if candidate := candidate or matcher.find_heading(key, number, page + 1, _GET_LEVEL):
            candidate.bookmark_level = level
            matches.append(candidate)
    if len(matches) < _MIN_MATCHED_RATIO * bookmark_count:
        for candidate in matches:
            candidate.bookmark_level = 0
    elif len(matches) > 1:
        root, *others = matches
        is_on_first_page = root.page == next(iter(index.lines_by_page))
        if is_on_first_page and not root.number and root.bookmark_level < min(map(_GET_LEVEL, others)):
            root.bookmark_level, root.is_bookmark_root = 0, True
