import os
import threading

import pytest

from refinedoc_loaders import RefinedocError, parse
from refinedoc_loaders.parallel import worker as worker_module
from refinedoc_loaders.pipeline.readers import PdfReader
from refinedoc_loaders.pipeline.tasks import PipelineTasks


@pytest.fixture
def task_started(monkeypatch):
    """Block the calling process until a worker has received a task. Return the event that signals it."""
    task_started_event, read_info, run_task = threading.Event(), PdfReader.read_info, worker_module.Worker.run_task
    monkeypatch.setattr(PdfReader, "read_info", lambda self: task_started_event.wait(60) and read_info(self))
    monkeypatch.setattr(
        worker_module.Worker, "run_task", lambda *arguments: task_started_event.set() or run_task(*arguments)
    )
    return task_started_event


def test_distributed_pages_equal_a_serial_parse(long_pdf, serial_document, two_cores, task_started):
    assert parse(long_pdf) == serial_document
    assert task_started.is_set()


def test_worker_crash_error_names_the_file(long_pdf, task_started, monkeypatch):
    monkeypatch.setattr(PipelineTasks, "make_batch_task", lambda *_: lambda: os._exit(1))
    with pytest.raises(RefinedocError, match=r"^long: .*crashed"):
        parse(long_pdf, name="long", workers=2)
