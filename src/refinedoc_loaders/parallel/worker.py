"""One worker process. Each has its own loky executor, since a crash fails every task of an executor."""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future, wait
from contextlib import contextmanager
from math import inf
from typing import Any, TypeVar

from refinedoc_loaders.errors import LimitError, RefinedocError
from refinedoc_loaders.parallel.thresholds import LIVENESS_POLL_SECONDS, WORKER_START_TIMEOUT_SECONDS

Result = TypeVar("Result")

# Otherwise loky treats a loaded OCR model as a memory leak, restarts the worker and warns.
_WORKER_ENVIRONMENT = {"LOKY_MAX_MEMORY_LEAK_SIZE": str(2**50)}
_CORES_LOCK = threading.Lock()


class WorkerUnavailableError(Exception):
    """The worker is closed, or this process cannot start one."""


@contextmanager
def reserve_cores() -> Iterator[int]:
    """Yield the number of cores that `workers="auto"` may use. Only one call at a time gets more than 1."""
    from multiprocessing import parent_process

    # The siblings of a child process already use the other cores.
    if parent_process() is not None or not _CORES_LOCK.acquire(blocking=False):
        yield 1
        return
    try:
        from loky import cpu_count

        yield cpu_count()
    finally:
        _CORES_LOCK.release()


class Worker:
    """One thread runs tasks on it, and any thread may close it. A dead process is replaced for the next task."""

    def __init__(self, preload: Callable[[], object], timeout: float | None = None) -> None:
        """`preload` runs once in each new process, and does not count towards `timeout`."""
        self._preload, self._timeout = preload, timeout
        self._executor: Any = None
        self._close_reason = ""
        self._lock = threading.RLock()

    def start(self) -> None:
        """Block until the process is ready."""
        try:
            try:
                self._submit_task(self._preload).result(WORKER_START_TIMEOUT_SECONDS)
            except BrokenExecutor:  # one failure may be transient
                self._kill_process()
                self._submit_task(self._preload).result(WORKER_START_TIMEOUT_SECONDS)
        except Exception as error:
            self.close(self._close_reason or repr(error))
            raise WorkerUnavailableError(self._close_reason) from error

    def run_task(self, source_name: str, task: Callable[[], Result]) -> Result:
        """Return the result of `task`. A timeout or a crash is reported as an error of the file `source_name`."""
        if self._executor is None:
            self.start()
        try:
            future, executor = self._submit_task(task), self._executor
        except BrokenExecutor:  # the process died while idle, so this file is not the cause
            self._kill_process()
            return self.run_task(source_name, task)
        deadline = time.monotonic() + (self._timeout or inf)
        while not wait([future], min(deadline - time.monotonic(), LIVENESS_POLL_SECONDS)).done:
            _close_dead_worker_pipe(executor)
            if time.monotonic() >= deadline:
                self._kill_process()
                raise LimitError(
                    source_name,
                    f"parsing exceeded timeout={self._timeout:g} seconds",
                    "Increase timeout, or pass timeout=None",
                ).with_cli_remedy("Increase --timeout, or omit it")
        error = future.exception()
        if isinstance(error, BrokenExecutor):
            self._kill_process()
            raise RefinedocError(
                source_name,
                "the worker process crashed or was killed while parsing it",
                'Check the available memory, or try engine="pypdf"',
            ).with_cli_remedy("Check the available memory, or try --engine pypdf") from error
        return future.result()

    def close(self, reason: str = "closed", block: bool = True) -> None:
        self._close_reason = reason
        self._kill_process(block)

    def _submit_task(self, task: Callable[[], Result]) -> Future[Result]:
        from multiprocessing import current_process

        from loky import ProcessPoolExecutor

        with self._lock:
            if self._close_reason:
                raise WorkerUnavailableError(self._close_reason)
            if self._executor is None:
                # In a frozen program `sys.executable` is the program itself, which would run again.
                if current_process().daemon or getattr(sys, "frozen", False):
                    raise RuntimeError("a daemon process or frozen program cannot start workers")
                self._executor = ProcessPoolExecutor(
                    1, initializer=_start_parent_watchdog, initargs=(os.getpid(),), env=_WORKER_ENVIRONMENT
                )
            future: Future[Result] = self._executor.submit(task)
            return future

    def _kill_process(self, block: bool = True) -> None:
        with self._lock:
            executor, self._executor = self._executor, None
            if executor is not None:
                executor.shutdown(wait=block, kill_workers=True)


def _close_dead_worker_pipe(executor: Any) -> None:
    """Close the write end of `executor`'s result pipe if a worker process has exited.

    loky keeps that end open in the parent, so a partially written result never produces EOF.
    """
    result_queue = executor and executor._result_queue
    if result_queue and any(not process.is_alive() for process in list(executor._processes.values())):
        result_queue._writer.close()


def _start_parent_watchdog(parent_pid: int) -> None:
    """Ignore SIGINT, which the parent handles, and exit when the parent does, even after SIGKILL."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def exit_with_parent() -> None:
        while os.getppid() == parent_pid:
            time.sleep(LIVENESS_POLL_SECONDS)
        os._exit(1)

    threading.Thread(target=exit_with_parent, daemon=True).start()
