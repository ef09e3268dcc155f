import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from operator import attrgetter

import psutil
import pytest
from process_helpers import has_exited, posix_only, wait_until

from refinedoc_loaders import RefinedocError, parse
from refinedoc_loaders.options import Options
from refinedoc_loaders.parallel import worker as worker_module
from refinedoc_loaders.pipeline.batch import parse_many


@pytest.fixture
def failing_process_pool(monkeypatch):
    def raise_os_error(*_, **__):
        raise OSError("no semaphores")

    monkeypatch.setattr("loky.ProcessPoolExecutor", raise_os_error)


def test_worker_that_dies_while_idle_is_replaced():
    worker = worker_module.Worker(preload=os.getpid)
    first_pid = worker.run_task("a", os.getpid)
    psutil.Process(first_pid).kill()
    wait_until(lambda: worker._executor._flags.broken)
    assert worker.run_task("b", os.getpid) != first_pid
    worker.close()


@posix_only
def test_worker_killed_while_sending_its_result_raises():
    def task():
        from multiprocessing.connection import Connection

        def send_partial_message(self, message, *_):
            os.write(self.fileno(), message[: len(message) // 2])
            os.kill(os.getpid(), signal.SIGKILL)

        Connection._send = send_partial_message

    with pytest.raises(RefinedocError, match="crashed"):
        worker_module.Worker(preload=os.getpid).run_task("a", task)


def test_parse_falls_back_to_the_calling_process_if_no_worker_starts(
    long_pdf, serial_document, small_pdf, failing_process_pool
):
    assert parse(long_pdf, workers=2) == serial_document
    assert list(parse_many([small_pdf] * 2, Options(workers=2), attrgetter("total_pages"))) == [3, 3]
    with pytest.raises(ValueError, match=r"timeout=60 .*no semaphores"):
        list(parse_many([small_pdf], Options(timeout=60), repr, on_error="warn"))


def test_only_one_call_at_a_time_reserves_the_cores(small_pdf, two_cores):
    def collect_pids(_):
        return list(parse_many([small_pdf] * 16, Options(), lambda _: os.getpid()))

    with worker_module.reserve_cores() as cores, ThreadPoolExecutor(3) as threads:
        assert cores == 2
        assert list(threads.map(collect_pids, range(3))) == [[os.getpid()] * 16] * 3


def test_daemon_process_starts_no_worker(small_pdf):
    script = """
import multiprocessing, os, sys
from refinedoc_loaders import parse
from refinedoc_loaders.pipeline.batch import parse_many
from refinedoc_loaders.options import Options

multiprocessing.current_process().daemon = True
pdf = sys.stdin.buffer.read()
print(set(parse_many([pdf, pdf], Options(workers=2), lambda _: os.getpid())) == {os.getpid()})
parse(pdf, timeout=60)
"""
    process = subprocess.run([sys.executable, "-c", script], input=small_pdf, capture_output=True)
    assert process.stdout.strip() == b"True"
    assert b"ValueError: timeout=60 requires a worker process" in process.stderr


@posix_only
@pytest.mark.parametrize(
    "send_signal", [lambda pid: os.killpg(pid, signal.SIGINT), lambda pid: os.kill(pid, signal.SIGKILL)]
)
def test_signal_to_a_script_without_a_main_guard_stops_its_workers(tmp_path, small_pdf, send_signal):
    (tmp_path / "a.pdf").write_bytes(small_pdf)
    (tmp_path / "script.py").write_text("""
import time
from refinedoc_loaders.pipeline.batch import parse_many
from refinedoc_loaders.options import Options

print("script", flush=True)
list(parse_many("a.pdf", Options(timeout=600), lambda _: print("worker", flush=True) or time.sleep(600)))
""")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    with psutil.Popen([sys.executable, "script.py"], cwd=tmp_path, start_new_session=True, **pipes) as script:
        assert [script.stdout.readline(), script.stdout.readline()] == ["script\n", "worker\n"]
        children = script.children(recursive=True)
        send_signal(script.pid)
        wait_until(lambda: all(map(has_exited, [script, *children])))
