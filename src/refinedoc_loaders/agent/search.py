"""BM25 search, for scripts with and without spaces between words."""

import logging
import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import pairwise

import bm25s
import Stemmer  # type: ignore[import-not-found]

from refinedoc_loaders.export.text import to_single_line
from refinedoc_loaders.records.escaping import unescape_markdown
from refinedoc_loaders.text.scripts import HAN, HANGUL, KANA, SOUTHEAST_ASIAN

# bm25s sets its logger to DEBUG, which would write to the application's log for each index.
logging.getLogger("bm25s").setLevel(logging.NOTSET)

# Hangul is included because its words include their particles.
_UNSPACED_RUN = re.compile(f"[{SOUTHEAST_ASIAN}{KANA}{HAN}{HANGUL}]+")
# Indic vowel signs are not letters to `\w`. A number such as 3.2 is one term.
_WORD = re.compile(r"\d+(?:\.\d+)+|[\w\u0900-\u0963\u0970-\u0dff]+")
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05bd\u064b-\u0652]")
# A snippet consists of two adjacent segments.
_SNIPPET_SEGMENT = re.compile(r".{1,120}$|.{60,120} |.{120}")


def extract_terms(text: str) -> list[str]:
    """Return stems without case or accents. In a script without spaces, each character and each bigram is a term."""
    text = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text))).casefold()
    words = _WORD.findall(_UNSPACED_RUN.sub(" ", text).replace("_", " "))
    terms: list[str] = Stemmer.Stemmer("english", 0).stemWords(words)  # a stemmer is not thread-safe
    for run in _UNSPACED_RUN.findall(text):
        terms += [*run, *map("".join, pairwise(run))]
    return terms


class SearchIndex:
    def __init__(self, texts: Iterable[str]) -> None:
        self._term_ids: dict[str, int] = {}
        corpus = [
            [self._term_ids.setdefault(term, len(self._term_ids)) for term in extract_terms(text)] for text in texts
        ]
        self._bm25 = bm25s.BM25()
        if self._term_ids:
            self._bm25.index((corpus, self._term_ids), create_empty_token=False, show_progress=False)

    def rank_texts(self, query_terms: Iterable[str]) -> Iterator[int]:
        """Yield the indexes of the texts that contain any of `query_terms`, best first."""
        if term_ids := [self._term_ids[term] for term in query_terms if term in self._term_ids]:
            scores = self._bm25.get_scores_from_ids(term_ids)
            yield from (-scores).argsort(kind="stable")[: (scores > 0).sum()].tolist()


def extract_snippet(markdown: str, query_terms: set[str]) -> str:
    """Return the part of `markdown` that best matches `query_terms`, unescaped.

    The caller must escape it again: truncation can separate markup from its backslash or its code fence.
    """
    segments = _SNIPPET_SEGMENT.findall(to_single_line(unescape_markdown(markdown)))
    matches = [query_terms.intersection(extract_terms(segment)) for segment in segments]
    # Long terms are rarer, so they weigh more.
    scores = [sum(map(len, first | second)) for first, second in pairwise(matches)]
    # In a tie, prefer the snippet whose first segment has a match.
    start = max(range(len(scores)), key=lambda index: (scores[index], bool(matches[index])), default=0)
    return "…" * (start > 0) + "".join(segments[start : start + 2]).strip() + "…" * (start + 2 < len(segments))
