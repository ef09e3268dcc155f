"""Hide the bookmarks of the PDFs in a directory, parse them, and count the bookmarks that are recovered as sections.

A bookmark is scored if its title is printed on its page. It is recovered if a section on that page has its title, and
has the correct parent if its nearest bookmarked ancestor is the same in both trees.
"""

import argparse
import re
import unicodedata
from collections import defaultdict
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import pypdfium2
from rapidfuzz import fuzz

from refinedoc_loaders import parse

PRINTED_EVIDENCE = ("contents", "numbering", "style", "running_heads")
MIN_TITLE_SIMILARITY = 85
# Allows for a label such as "Chapter Thirteen" or "Appendix B" that only one of two titles has.
MAX_LABEL_LENGTH = 16


class OutlineEntry(NamedTuple):
    title: str
    level: int
    page: int


def extract_letters(text):
    return re.sub(r"[\W\d_]+", "", unicodedata.normalize("NFKC", text).casefold())


def compute_similarity(title, other_title):
    shorter, longer = sorted((extract_letters(title), extract_letters(other_title)), key=len)
    has_label = shorter and longer.endswith(shorter) and len(longer) - len(shorter) <= MAX_LABEL_LENGTH
    return max(fuzz.ratio(shorter, longer), MIN_TITLE_SIMILARITY if has_label else 0)


def read_bookmarks(path):
    bookmarks = ((bookmark, bookmark.get_dest()) for bookmark in pypdfium2.PdfDocument(path).get_toc())
    return [
        OutlineEntry(bookmark.get_title(), bookmark.level + 1, (destination.get_index() or 0) + 1)
        for bookmark, destination in bookmarks
        if destination
    ]


def find_parents(entries, scored_indexes):
    """Return the index of the nearest ancestor in `scored_indexes` for each entry."""
    stack, parent_indexes = [], []
    for index, entry in enumerate(entries):
        stack = [other_index for other_index in stack if entries[other_index].level < entry.level]
        parent_indexes.append(
            next((other_index for other_index in reversed(stack) if other_index in scored_indexes), None)
        )
        stack.append(index)
    return parent_indexes


def score_document(document, bookmarks):
    """Return the ratios of recovered bookmarks and of those with the correct parent, and the errors."""
    letters_by_page = {page.number: extract_letters(page.text) for page in document.pages}
    sections = [
        OutlineEntry(section.title, section.level, section.page_start) for section in document.walk() if section.title
    ]
    section_indexes_by_page = defaultdict(list)
    for index, section in enumerate(sections):
        section_indexes_by_page[section.page].append(index)
    expected_indexes = [
        index
        for index, (title, _, page) in enumerate(bookmarks)
        if extract_letters(title)
        and fuzz.partial_ratio(extract_letters(title), letters_by_page.get(page, "")) >= MIN_TITLE_SIMILARITY
        if extract_letters(title) != extract_letters(document.title)
    ]
    matched_indexes = {}
    for index in expected_indexes:
        title, _, page = bookmarks[index]
        best_index = max(
            section_indexes_by_page[page],
            key=lambda other_index: compute_similarity(title, sections[other_index].title),
            default=None,
        )
        if best_index is not None and compute_similarity(title, sections[best_index].title) >= MIN_TITLE_SIMILARITY:
            matched_indexes[index] = best_index
            section_indexes_by_page[page].remove(best_index)
    expected_parents, actual_parents = (
        find_parents(bookmarks, set(expected_indexes)),
        find_parents(sections, set(matched_indexes.values())),
    )
    matches = {None: None} | matched_indexes
    correct_indexes = {
        i for i, j in matched_indexes.items() if matches.get(expected_parents[i], "missed") == actual_parents[j]
    }
    errors = [
        f"p{bookmarks[i].page} {'wrong parent' if i in matched_indexes else 'missed'}: {bookmarks[i].title}"
        for i in expected_indexes
        if i not in correct_indexes
    ]
    return (
        (len(matched_indexes) / len(expected_indexes), len(correct_indexes) / len(expected_indexes), errors)
        if expected_indexes
        else None
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=Path)
    parser.add_argument("--each", action="store_true", help="print a row per document")
    parser.add_argument("--faults", action="store_true", help="print every error")
    arguments = parser.parse_args()
    results = []
    for path in sorted(arguments.directory.rglob("*.pdf")):
        bookmarks = read_bookmarks(path)
        if bookmarks and (result := score_document(parse(path, evidence=PRINTED_EVIDENCE, ocr="skip"), bookmarks)):
            results.append(result)
            if arguments.each or arguments.faults:
                print(f"{path.name[:50]:52}{result[0]:8.3f}{result[1]:8.3f}")
            if arguments.faults:
                print("".join(f"    {error!r:.120}\n" for error in result[2]), end="")
    recall, parent_accuracy = (mean(result[column] for result in results) for column in (0, 1))
    print(f"{len(results)} documents: {recall:.3f} recovered, {parent_accuracy:.3f} with the correct parent")


if __name__ == "__main__":
    main()
