import os

from refinedoc_loaders.options import Options
from refinedoc_loaders.pipeline.batch import parse_many


def test_small_batch_starts_no_worker(small_pdf, two_cores):
    assert set(parse_many([small_pdf] * 3, Options(), lambda _: os.getpid())) == {os.getpid()}


def test_custom_ocr_engine_stays_in_the_calling_process(small_pdf, two_cores):
    assert set(parse_many([small_pdf] * 16, Options(ocr=lambda _: []), lambda _: os.getpid())) == {os.getpid()}
