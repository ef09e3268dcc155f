"""Measure how time and memory grow with the size of a file and of a batch, and the time of a cold start.

Each figure comes from a new process. Times are CPU times; an idle machine is still required.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections import deque
from itertools import islice, repeat
from pathlib import Path
from statistics import median

import psutil
import pypdfium2

SAMPLE = Path(__file__).parents[1] / "examples" / "sample.pdf"
PAGE_COUNTS = (240, 600, 1200, 2400)
COLD_START_SCRIPTS = {
    "ours": "import sys, refinedoc_loaders; refinedoc_loaders.parse(sys.argv[1]).text",
    "pypdf": "import sys, pypdf; [page.extract_text() for page in pypdf.PdfReader(sys.argv[1]).pages]",
}


def write_pages(source: Path, count: int, target: Path) -> Path:
    """Write the first `count` pages of `source`, which is repeated if it has fewer."""
    original, copy = pypdfium2.PdfDocument(source), pypdfium2.PdfDocument.new()
    copy.import_pages(original, [index % len(original) for index in range(count)])
    copy.save(target)
    return target


def get_peak_megabytes() -> float:
    """Return the peak RSS of this process. On Linux, getrusage would include that of the parent."""
    status = Path("/proc/self/status")
    if status.exists():
        return int(status.read_text().partition("VmHWM:")[2].split()[0]) / 2**10

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20


def measure_file(path: str) -> list[float]:
    from refinedoc_loaders.langchain import SectionLoader

    SectionLoader(SAMPLE).load()
    start_time = time.process_time()
    SectionLoader(path, ocr="skip", workers=1).load()
    return [time.process_time() - start_time, get_peak_megabytes()]


def measure_batch(count: str, workers: str) -> list[float]:
    """Return the RSS in MB of this process and its workers after each fifth of the files, with one file pending."""
    from refinedoc_loaders.langchain import SectionLoader

    documents_per_sample = len(SectionLoader(SAMPLE).load()) * int(count) // 5
    documents = SectionLoader(repeat(SAMPLE, int(count) + 1), workers=int(workers)).lazy_load()
    sizes, current_process = [], psutil.Process()
    for _ in range(5):
        deque(islice(documents, documents_per_sample), maxlen=0)
        sizes.append(
            sum(process.memory_info().rss for process in [current_process, *current_process.children()]) / 2**20
        )
    return sizes


def run_in_new_process(function, *arguments) -> list[float]:
    command = [sys.executable, __file__, "--child", function.__name__, *map(str, arguments)]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def measure_cold_start(code: str, path: Path, cache_directory: Path) -> float:
    environment = os.environ | {"PYTHONPYCACHEPREFIX": str(cache_directory), "PYTHONDONTWRITEBYTECODE": ""}
    start_seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run([sys.executable, "-c", code, path], check=True, env=environment)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - start_seconds


def print_capacity_plan(directory: Path) -> None:
    from refinedoc_loaders.langchain import SectionLoader

    start_times = os.times()
    documents = SectionLoader(directory, ocr="skip", workers=2, on_error="warn").lazy_load()
    files = {document.metadata["source"]: document.metadata["total_pages"] for document in documents}
    cpu_times = [end - start for end, start in zip(os.times(), start_times, strict=True)]
    pages, caller_seconds, total_seconds = sum(files.values()), sum(cpu_times[:2]), sum(cpu_times[:4])
    size, hours_per_million = sum(map(os.path.getsize, files)), 10**6 / len(files) / 3600
    print(f"A million files like these {len(files)}, of {pages / len(files):.0f} pages on average:")
    for label, seconds in (("total CPU time", total_seconds), ("CPU time in the caller", caller_seconds)):
        print(f"  {label:28}{seconds * hours_per_million:6.1f} hours ({1000 * seconds / pages:.2f} ms per page)")
    print(f"  cores per caller            {total_seconds / caller_seconds:6.0f}")
    print(f"  bytes through the caller    {size / len(files) / 10**6:6.2f} TB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--long", type=Path, help="a long PDF to measure; by default the sample is repeated")
    parser.add_argument("--files", type=int, default=1000, help="the number of files in the batch")
    parser.add_argument("--plan", type=Path, metavar="DIRECTORY", help="only estimate a million files like these")
    parser.add_argument("--child", nargs="+", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.child:
        return print(json.dumps(globals()[arguments.child[0]](*arguments.child[1:])))
    if arguments.plan:
        return print_capacity_plan(arguments.plan)

    with tempfile.TemporaryDirectory() as name:
        temporary_directory, baseline_seconds = Path(name), None
        for page_count in PAGE_COUNTS:
            seconds, peak = run_in_new_process(
                measure_file, write_pages(arguments.long or SAMPLE, page_count, temporary_directory / "a.pdf")
            )
            baseline_seconds = baseline_seconds or seconds / page_count
            ratio = seconds / page_count / baseline_seconds
            print(f"{page_count:5} pages: {ratio:.2f} times the first file's time per page, {peak:.0f} MB")
        if arguments.long:
            print(f"{arguments.long.name} in one process: {run_in_new_process(measure_file, arguments.long)[1]:.0f} MB")
        for workers in (1, 2):
            sizes = ", ".join(f"{size:.0f}" for size in run_in_new_process(measure_batch, arguments.files, workers))
            print(f"after each fifth of {arguments.files} files, workers={workers}: {sizes} MB")
        short_pdf = write_pages(SAMPLE, 10, temporary_directory / "short.pdf")
        # The first round fills the bytecode cache.
        rounds = [
            [measure_cold_start(code, short_pdf, temporary_directory) for code in COLD_START_SCRIPTS.values()]
            for _ in range(8)
        ][1:]
        ratio = median(our_seconds / pypdf_seconds for our_seconds, pypdf_seconds in rounds)
        print(f"cold start on 10 pages: {ratio:.2f} times pypdf's time")


if __name__ == "__main__":
    main()
