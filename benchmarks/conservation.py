"""Check that every character extracted from the PDFs is in exactly one section or in its page's furniture.

    python benchmarks/conservation.py DIRECTORY_OR_FILE...

Exits with 1 if a page lost or gained any. Whitespace and the characters that Markdown adds or replaces are not counted.
"""

import argparse
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from refinedoc_loaders import ParsedDocument, RefinedocError, parse
from refinedoc_loaders.extraction import PdfExtractor
from refinedoc_loaders.model.blocks import Block, get_fragment_affixes
from refinedoc_loaders.options import Options
from refinedoc_loaders.sources.reader import read_source
from refinedoc_loaders.text.patterns import BULLET

MARKUP = re.compile(r"[\s\-‐|\\#`]")
MAX_HEADER_ROW_COUNT = 3


def count_characters(text: str) -> Counter[str]:
    counts = Counter(MARKUP.sub("", text))
    return Counter({character: count for character, count in counts.items() if not BULLET.fullmatch(character)})


def iter_line_texts(block: Block) -> Iterator[tuple[int, str]]:
    """Yield the page number and text of each printed line or row of `block`."""
    ends = [*(span.start for span in block.spans[1:]), len(block.text)]
    return ((span.page, block.text[span.start : end]) for span, end in zip(block.spans, ends, strict=True))


def collect_texts_by_page(document: ParsedDocument) -> tuple[dict[int, list[str]], dict[int, str]]:
    """Return the texts of each page in `document`, and the table header rows that the page may repeat."""
    page_texts: dict[int, list[str]] = defaultdict(list)
    repeated_headers: dict[int, str] = defaultdict(str)
    for page in document.pages:
        page_texts[page.number] += [furniture.text for furniture in page.furniture]
    for section in document.walk():
        for block in filter(None, (section.heading, *section.blocks)):
            rows = list(iter_line_texts(block))
            for number, text in rows:
                page_texts[number].append(text)
            if block.kind == "table":
                for previous, span in zip(block.spans, block.spans[1:], strict=False):
                    if span.page != previous.page or span.top < previous.top:
                        repeated_headers[span.page] += "".join(text for _, text in rows[:MAX_HEADER_ROW_COUNT])
    return page_texts, repeated_headers


def collect_inherited_headers(document: ParsedDocument) -> dict[int, str]:
    """Where each page is a section, return the first rows of the table whose header row a page's table inherits."""
    tables = [block for section in document.walk() if not section.title for block in section.blocks]
    inherited_headers: dict[int, str] = {}
    for previous, table in pairwise(block for block in tables if block.kind == "table"):
        page = table.spans[0].page
        if page == previous.spans[-1].page + 1 and get_fragment_affixes(previous) == get_fragment_affixes(table):
            rows, previous_header = (
                "".join([text for _, text in iter_line_texts(previous)][:MAX_HEADER_ROW_COUNT]),
                inherited_headers.get(page - 1, ""),
            )
            inherited_headers[page] = (
                previous_header if previous_header.startswith(get_fragment_affixes(table)[0]) else rows
            )
    return inherited_headers


def check_file(path: Path) -> tuple[int, list[str]]:
    """Return the page count and the error messages."""
    document = parse(path, ocr="skip", workers=1)
    (page_texts, repeated_headers), inherited_headers = (
        collect_texts_by_page(document),
        collect_inherited_headers(document),
    )
    errors = []
    with PdfExtractor(read_source(path), Options(ocr="skip")) as extractor:
        for page in extractor.extract_pages(range(1, extractor.page_count + 1)):
            extracted, retained = (
                count_characters("".join(line.text for line in page.lines)),
                count_characters("".join(page_texts[page.number])),
            )
            header, _, subheaders = inherited_headers.get(page.number, "").partition("\n")
            lost = extracted - retained - count_characters(repeated_headers[page.number] + subheaders)
            for verb, difference in (("lost", lost), ("gained", retained - extracted - count_characters(header))):
                if difference:
                    errors.append(f"page {page.number} {verb} {''.join(difference.elements())!r:.80}")
        return extractor.page_count, errors


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("paths", nargs="+", type=Path)
    files = [
        file
        for path in parser.parse_args().paths
        for file in (sorted(path.rglob("*.pdf")) if path.is_dir() else [path])
    ]
    total_page_count = error_count = rejected_count = 0
    for file in files:
        try:
            page_count, errors = check_file(file)
        except RefinedocError as error:
            print(f"rejected: {error}")
            rejected_count += 1
            continue
        total_page_count, error_count = total_page_count + page_count, error_count + len(errors)
        for message in errors:
            print(f"{file.name}: {message}")
    print(f"{len(files) - rejected_count} files, {total_page_count} pages, {error_count} errors")
    return int(error_count > 0)


if __name__ == "__main__":
    sys.exit(main())
