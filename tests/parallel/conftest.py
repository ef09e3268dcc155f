import gc

import pytest
from process_helpers import list_worker_processes

from refinedoc_loaders import parse


@pytest.fixture(autouse=True)
def assert_no_leaked_process_or_gc_threshold():
    threshold = gc.get_threshold()
    yield
    assert not list_worker_processes()
    assert gc.get_threshold() == threshold


@pytest.fixture(scope="session")
def long_pdf(build_report_pdf):
    return build_report_pdf(200)


@pytest.fixture(scope="session")
def serial_document(long_pdf):
    return parse(long_pdf, workers=1)


@pytest.fixture
def two_cores(monkeypatch):
    monkeypatch.setattr("loky.cpu_count", lambda: 2)
