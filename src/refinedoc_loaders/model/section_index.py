"""Look up sections by id, number, title or path."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from refinedoc_loaders.model.document import Section

# An id can be abbreviated to this many characters, like a commit hash.
SHORT_ID_LENGTH = 8
_NAME_PUNCTUATION = " .:)-–—、"
_PATH_SEPARATOR = re.compile("[>›]")


class SectionIndex:
    """An index of `sections`, which must be in reading order."""

    def __init__(self, sections: Iterable["Section"]) -> None:
        self._by_exact_key: defaultdict[str, list[Section]] = defaultdict(list)
        self._by_name: defaultdict[str, list[Section]] = defaultdict(list)
        self._by_counter: defaultdict[str, list[Section]] = defaultdict(list)  # "Chapter 3" under "3"
        self._names_by_title: dict[str, set[str]] = {}  # the normalized lookup keys of each title
        for section in sections:
            for key in (section.id, section.id[:SHORT_ID_LENGTH], section.path_text):
                self._by_exact_key[key].append(section)
            if section.title not in self._names_by_title:
                title_without_number = section.title.partition(section.number)[2] if section.number else ""
                self._names_by_title[section.title] = set(
                    map(_normalize_name, (section.title, section.number, title_without_number))
                ) - {""}
            for name in self._names_by_title[section.title]:
                self._by_name[name].append(section)
            if " " in section.number:
                self._by_counter[_normalize_name(section.number.rpartition(" ")[2])].append(section)

    def find(self, query: str) -> list["Section"]:
        """Return the best matches of `query`: exact ones, else by normalized name, else by a path of names."""
        if (
            matches := self._by_exact_key.get(query)
            or self._by_name.get(_normalize_name(query))
            or self._by_counter.get(_normalize_name(query))
        ):
            return list(matches)
        *ancestors, last_name = map(_normalize_name, _PATH_SEPARATOR.split(query))
        descendants = [
            section for section in self._by_name.get(last_name, []) if self._has_ancestors(section, ancestors)
        ]
        children = [
            section for section in descendants if ancestors[-1] in self._names_by_title.get(section.path[-2], ())
        ]
        return children or descendants

    def _has_ancestors(self, section: "Section", ancestors: list[str]) -> bool:
        """Return True if `ancestors` name a subsequence of the ancestors of `section`."""
        titles = iter(section.path[:-1])
        return all(any(name in self._names_by_title.get(title, ()) for title in titles) for name in ancestors)


def _normalize_name(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().replace("’", "'").split()).strip(_NAME_PUNCTUATION)
