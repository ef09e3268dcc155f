"""Time each interface on some PDFs, as a ratio to PDFium's plain text of the same file in the same run.

    python benchmarks/interfaces.py small.pdf large.pdf

Everything runs in one process, and is measured in wall-clock time. benchmarks/agent_tools.py times the agent tools.
"""

import subprocess
import sys
import time
from pathlib import Path

import pypdfium2

from refinedoc_loaders import ParsedDocument, RefinedDocument, parse, parse_lines
from refinedoc_loaders.langchain import SectionLoader
from refinedoc_loaders.llamaindex import SectionNodeParser, SectionReader

RUN_COUNT = 3
# A job that takes longer than this is not repeated.
MAX_REPEAT_SECONDS = 5


def measure_seconds(job):
    durations = []
    while len(durations) < RUN_COUNT and sum(durations) < MAX_REPEAT_SECONDS:
        start_time = time.perf_counter()
        job()
        durations.append(time.perf_counter() - start_time)
    return min(durations)


def extract_plain_text(path):
    return [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(path)]


def make_jobs(path):
    options = {"workers": 1, "ocr": "skip"}
    document, lines = parse(path, **options), [text.splitlines() for text in extract_plain_text(path)]
    stored_json, sections = document.to_json(), SectionReader(**options).load_data(path)
    command = [sys.executable, "-m", "refinedoc_loaders", "sections", "--workers", "1", "--ocr", "skip", path]
    return {
        "parse": lambda: parse(path, **options),
        "parse, pypdf engine": lambda: parse(path, engine="pypdf", **options),
        "SectionLoader": lambda: SectionLoader(path, **options).load(),
        "SectionLoader, chunk_size=1000": lambda: SectionLoader(path, chunk_size=1000, **options).load(),
        "SectionReader": lambda: SectionReader(**options).load_data(path),
        "command, with startup": lambda: subprocess.run(command, stdout=subprocess.DEVNULL, check=True),
        "SectionNodeParser": lambda: SectionNodeParser().get_nodes_from_documents(sections),
        "RefinedDocument": lambda: RefinedDocument(lines).body,
        "parse_lines": lambda: parse_lines(lines),
        "to_markdown": document.to_markdown,
        "to_pretty": document.to_pretty,
        "to_records": document.to_records,
        "to_json": document.to_json,
        "from_json": lambda: ParsedDocument.from_json(stored_json),
        "to_html": document.to_html,
    }


if __name__ == "__main__":
    for path in sys.argv[1:]:
        baseline_seconds, page_count = (
            measure_seconds(lambda path=path: extract_plain_text(path)),
            len(pypdfium2.PdfDocument(path)),
        )
        print(
            f"{Path(path).name}: {page_count} pages, plain text {1000 * baseline_seconds / page_count:.2f} ms per page"
        )
        for name, job in make_jobs(path).items():
            print(f"  {name:34}{measure_seconds(job) / baseline_seconds:8.2f}x", flush=True)
