"""The lock that serializes calls to PDFium."""

import multiprocessing
import os
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from pdfs import PdfBuilder, generate_text
from raw_pdfs import (
    build_pdf,
    build_text_object,
)

from refinedoc_loaders import parse
from refinedoc_loaders.extraction.pdfium.bindings import LOCK

TEXT_CONTENT = build_text_object("(some words) Tj")


def test_concurrent_threads_give_the_sequential_results():
    files = [PdfBuilder().paragraph(generate_text(seed, 9)).to_bytes() for seed in range(8)] * 4
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda data: parse(data).text, files)) == [parse(data).text for data in files]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_forked_child_does_not_inherit_a_held_lock():
    lock_acquired = threading.Event()

    def hold_lock():
        with LOCK:
            lock_acquired.set()
            threading.Event().wait(0.1)

    threading.Thread(target=hold_lock).start()
    lock_acquired.wait()
    child = multiprocessing.get_context("fork").Process(target=parse, args=[build_pdf(TEXT_CONTENT)], daemon=True)
    child.start()
    child.join(30)
    assert child.exitcode == 0
