"""Time `RefinedDocument` against the refinedoc package on the same lines, and at ten times the pages.

Needs `pip install refinedoc`. Give a PDF to use its lines; otherwise the pages are generated.
"""

import argparse
import gc
import logging
import random
import string
import time
from collections.abc import Callable
from itertools import cycle, islice
from typing import Any

import pypdfium2
from refinedoc.refined_document import RefinedDocument as Peer

from refinedoc_loaders import RefinedDocument

Pages = list[list[str]]
SHORT_PAGE_COUNT, LONG_PAGE_COUNT = 300, 3000


def generate_pages(count: int) -> Pages:
    """A book with odd and even headers, a two-line footer and 40 lines to the page."""
    rng = random.Random(0)
    words = ["".join(rng.choices(string.ascii_lowercase, k=rng.randint(2, 9))) for _ in range(2000)]
    return [
        [
            f"Chapter {number // 20 + 1}: {words[number // 20]}" if number % 2 else "A Short History of Tides",
            *(" ".join(rng.choices(words, k=12)) for _ in range(40)),
            "Westquay Press",
            f"Page {number}",
        ]
        for number in range(1, count + 1)
    ]


def extract_pages(path: str, count: int) -> Pages:
    """The file's pages, repeated if it has too few."""
    pages = (page.get_textpage().get_text_bounded().splitlines() for page in pypdfium2.PdfDocument(path))
    return list(islice(cycle(pages), count))


def measure_cpu_seconds(refine: Callable[[Pages], Any], pages: Pages, repeats: int) -> float:
    times = []
    for _ in range(repeats):
        copies = [page.copy() for page in pages]  # the peer changes its input
        gc.collect()
        started = time.process_time()
        _ = refine(copies).body
        times.append(time.process_time() - started)
    return min(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pdf", nargs="?")
    path = parser.parse_args().pdf
    logging.disable(logging.WARNING)
    pages = extract_pages(path, LONG_PAGE_COUNT) if path else generate_pages(LONG_PAGE_COUNT)
    short_seconds, long_seconds = (
        measure_cpu_seconds(RefinedDocument, pages[:SHORT_PAGE_COUNT], 9),
        measure_cpu_seconds(RefinedDocument, pages, 9),
    )
    peer = measure_cpu_seconds(Peer, pages[:SHORT_PAGE_COUNT], 1)
    durations = f"{short_seconds * 1000:.0f} ms against {peer * 1000:.0f}"
    print(f"{SHORT_PAGE_COUNT} pages: {peer / short_seconds:.0f} times as fast as refinedoc ({durations})")
    print(f"{LONG_PAGE_COUNT} pages: {long_seconds / short_seconds:.1f} times as long as {SHORT_PAGE_COUNT}")


if __name__ == "__main__":
    main()
