"""Compare section chunks with pypdf's page chunks, by how much of each question's evidence an embedding model finds.

    python benchmarks/retrieval.py DIRECTORY

DIRECTORY contains pdfs/ and labels.json: {"file.pdf": [{"question": "...", "evidence": ["passage", ...]}, ...]}.
Requires langchain-text-splitters and the dependencies of examples/minilm.py.
"""

import argparse
import json
import re
import sys
import unicodedata
from itertools import pairwise
from pathlib import Path
from statistics import mean, stdev

import numpy
from langchain_text_splitters import RecursiveCharacterTextSplitter
from pypdf import PdfReader

from refinedoc_loaders.langchain import SectionLoader

sys.path.append(str(Path(__file__).parents[1] / "examples"))
import minilm

CONTEXT_CHARACTERS = 8000  # the size of a model's context, excluding markup


def split_by_section(path: Path, chunk_size: int) -> list[str]:
    return [document.page_content for document in SectionLoader(path, chunk_size=chunk_size, ocr="skip").load()]


def split_by_page(path: Path, chunk_size: int) -> list[str]:
    splitter = RecursiveCharacterTextSplitter(chunk_size=chunk_size, chunk_overlap=0)
    return [chunk for page in PdfReader(path).pages for chunk in splitter.split_text(page.extract_text())]


def tokenize_words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).casefold())


def compute_recalls(chunks: list[str], questions: list[dict]) -> list[float]:
    """Return, for each question, the ratio of its evidence's word pairs that are in the top-ranked chunks."""
    chunks = chunks or [""]
    vectors = numpy.array([minilm.embed(chunk) for chunk in chunks])
    recalls = []
    for question in questions:
        ranked = numpy.argsort(-vectors @ minilm.embed(question["question"]))
        context = " ".join(word for index in ranked for word in tokenize_words(chunks[index]))[:CONTEXT_CHARACTERS]
        expected_pairs = {pair for passage in question["evidence"] for pair in pairwise(tokenize_words(passage))}
        recalls.append(len(expected_pairs & set(pairwise(context.split()))) / len(expected_pairs))
    return recalls


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("directory", type=Path)
    parser.add_argument("--chunk-size", type=int, default=2000, help="in characters (default: %(default)s)")
    arguments = parser.parse_args()
    labels = json.loads((arguments.directory / "labels.json").read_text(encoding="utf-8"))
    for split_file in (split_by_section, split_by_page):
        recalls = [
            recall
            for name, questions in labels.items()
            for recall in compute_recalls(
                split_file(arguments.directory / "pdfs" / name, arguments.chunk_size), questions
            )
        ]
        standard_error = stdev(recalls) / len(recalls) ** 0.5 if len(recalls) > 1 else float("nan")
        label = f"{split_file.__name__:16} evidence recall"
        print(f"{label} {mean(recalls):.3f} ± {standard_error:.3f} (standard error)", flush=True)


if __name__ == "__main__":
    main()
