import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from refinedoc_loaders import parse
from refinedoc_loaders.options import Options
from refinedoc_loaders.pipeline.batch import parse_many


def test_judge_heading_runs_in_the_calling_thread_in_order(small_pdf, build_report_pdf):
    def record_calls(**options):
        calls = []
        record_candidate = lambda candidate: calls.append((threading.get_ident(), candidate))  # noqa: E731
        list(parse_many([small_pdf, build_report_pdf(2, 1)], Options(judge_heading=record_candidate, **options), repr))
        return calls

    with ThreadPoolExecutor(2) as threads:
        assert record_calls(executor=threads) == record_calls(workers=1) != []


def test_unpicklable_postprocess_runs_locally_and_unpicklable_ocr_raises(small_pdf):
    lock = threading.Lock()
    with ThreadPoolExecutor(1) as threads:
        assert list(parse_many([small_pdf], Options(executor=threads), lambda _: lock)) == [lock]
        with pytest.raises(TypeError, match=r"ocr=.* cannot be pickled"):
            parse(small_pdf, executor=threads, ocr=lambda _: lock)
