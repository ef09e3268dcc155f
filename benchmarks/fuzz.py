"""Parse seeded mutations of PDFs on both engines. Each must return or raise a RefinedocError within the timeout.

python benchmarks/fuzz.py --count 2000 [more.pdf ...]
"""

import argparse
import faulthandler
import io
import random
import re
import sys
import time
import traceback
from collections import Counter
from pathlib import Path

import pypdf

from refinedoc_loaders import RefinedocError, parse

SAMPLE = Path(__file__).parents[1] / "examples" / "sample.pdf"
BOUNDARY_NUMBERS = [b"0", b"-1", b"1", b"3", b"0.00001", b"99999", b"-2147483648", b"9" * 40]
CONTROL_CHARACTER = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe]")
TIMEOUT_SECONDS = 120


def decompress_pages(data: bytes, page_count: int = 2) -> bytes:
    """Return the first pages with decompressed streams, so that mutations reach operators and not only checksums."""
    writer, file = pypdf.PdfWriter(), io.BytesIO()
    reader = pypdf.PdfReader(io.BytesIO(data))
    writer.append(reader, pages=(0, min(page_count, len(reader.pages))))
    for page in writer.pages:
        page.replace_contents(page.get_contents())
    writer.write(file)
    return file.getvalue()


def mutate_pdf(data: bytes, seed: int) -> bytes:
    rng = random.Random(seed)
    kind = rng.choice(["truncate", "bytes", "delete", "copy", "numbers", "numbers", "names"])
    if kind == "truncate":
        return data[: rng.randrange(len(data))]
    result = bytearray(data)
    tokens = list(re.finditer(rb"/\w+" if kind == "names" else rb"(?<=[\s\[])-?[\d.]+(?=[\s\]])", data))
    for _ in range(rng.choice([1, 3, 20])):
        offset, copy_offset = rng.randrange(len(result)), rng.randrange(len(data))
        if kind == "bytes":
            result[offset] = rng.randrange(256)
        elif kind == "delete":
            del result[offset : offset + rng.randint(1, 60)]
        elif kind == "copy":
            result[offset : offset + 60] = data[copy_offset : copy_offset + 60]
        else:
            token, replacement = (
                rng.choice(tokens),
                rng.choice(tokens)[0] if kind == "names" else rng.choice(BOUNDARY_NUMBERS),
            )
            result[token.start() : token.end()] = replacement.ljust(len(token[0]))
    return bytes(result)


def classify_parse_result(data: bytes, engine: str) -> str:
    """Return the category of the result. Any exception other than a RefinedocError propagates."""
    try:
        document = parse(data, engine=engine, ocr="skip", workers=1)
    except RefinedocError as error:
        return type(error).__name__
    if match := CONTROL_CHARACTER.search(" ".join([document.text, document.title, *document.metadata.values()])):
        raise AssertionError(f"the result contains {match[0]!r}")
    return "unreadable pages" if document.unreadable_pages else "read"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pdfs", type=Path, nargs="*", default=[SAMPLE])
    parser.add_argument("--count", type=int, default=2000)
    parser.add_argument("--first-seed", type=int, default=0)
    arguments = parser.parse_args()
    originals = [decompress_pages(path.read_bytes()) for path in arguments.pdfs]
    result_counts: Counter[str] = Counter()
    slowest = (0.0, 0, "")
    faulthandler.enable()
    for seed in range(arguments.first_seed, arguments.first_seed + arguments.count):
        data = mutate_pdf(originals[seed % len(originals)], seed)
        for engine in ("pdfium", "pypdf"):
            faulthandler.dump_traceback_later(TIMEOUT_SECONDS, exit=True)
            start_time = time.process_time()
            try:
                result_counts[f"{engine}: {classify_parse_result(data, engine)}"] += 1
            except Exception:
                result_counts["FAILED"] += 1
                print(f"seed {seed}, {engine}:", traceback.format_exc(limit=-2))
            slowest = max(slowest, (time.process_time() - start_time, seed, engine))
    faulthandler.cancel_dump_traceback_later()
    for name, count in sorted(result_counts.items()):
        print(f"{count:6} {name}")
    print("slowest: {:.2f} s, seed {}, {}".format(*slowest))
    sys.exit("FAILED" in result_counts)


if __name__ == "__main__":
    main()
