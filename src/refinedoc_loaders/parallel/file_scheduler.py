"""Distribute files over worker processes, or over the caller's executor."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from math import ceil, inf
from typing import Any, Self

from refinedoc_loaders.options import Options
from refinedoc_loaders.parallel.task_protocol import TaskFactory, TaskResult
from refinedoc_loaders.parallel.thresholds import MAX_BATCHES_PER_TASK, MAX_UNSPLIT_BATCH_COUNT
from refinedoc_loaders.parallel.worker import Worker, WorkerUnavailableError
from refinedoc_loaders.sources.source import Source


class FileScheduler:
    """Runs `worker_count` tasks at a time, none of them in the calling process."""

    def __init__(self, tasks: TaskFactory, options: Options, worker_count: int) -> None:
        self._tasks, self._options, self._worker_count = tasks, options, worker_count
        # One more active file than workers, so that none is idle. The tasks of a split file precede later files.
        self._file_threads = ThreadPoolExecutor(worker_count + 1)
        self._task_threads = ThreadPoolExecutor(worker_count)
        self._workers_by_thread_id: dict[int, Worker] = {}
        self._executor_futures: set[Future[Any]] = set()
        self._lock, self._is_closed, self._submitted_count = threading.RLock(), False, 0
        self._owner_thread_id = threading.get_ident()

    def submit_file(self, source: Source) -> Future[TaskResult]:
        """Schedule `source`. The future raises `WorkerUnavailableError` if no worker can start."""
        self._submitted_count += 1
        return self._file_threads.submit(self._process_file, source, self._submitted_count)

    def __enter__(self) -> Self:
        if (timeout := self._options.timeout) is not None:
            with ExitStack() as on_failure:
                on_failure.push(self)
                if error := self._task_threads.submit(lambda: self._get_thread_worker().start()).exception():
                    message = f"timeout={timeout:g} requires a worker process, and none can start: {error}"
                    raise ValueError(message) from error
                on_failure.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._is_closed = True
        for threads in (self._file_threads, self._task_threads):
            threads.shutdown(wait=False, cancel_futures=True)
        for future in list(self._executor_futures):
            future.cancel()
        for worker in self._workers_by_thread_id.values():
            # The garbage collector may close an abandoned generator in the thread that a blocking close would join.
            worker.close(block=threading.get_ident() == self._owner_thread_id)

    def _process_file(self, source: Source, sequence_number: int) -> TaskResult:
        if self._options.executor is not None:
            source = source.load_content()  # its workers may not share this file system
        run_task = partial(self._run_task, source.name)
        task = self._tasks.make_file_task(source, self._compute_max_batch_count(sequence_number))
        result: TaskResult = self._task_threads.submit(run_task, task).result()
        if not (batches := result.pending_batches):
            return result
        step = min(ceil(len(batches) / self._worker_count), MAX_BATCHES_PER_TASK)
        batch_tasks = [
            self._tasks.make_batch_task(source, batches[start : start + step]) for start in range(0, len(batches), step)
        ]
        return TaskResult(result.payload, batch_results=tuple(self._task_threads.map(run_task, batch_tasks)))

    def _compute_max_batch_count(self, sequence_number: int) -> float:
        """A file is split if the files queued after it cannot keep the other workers busy meanwhile."""
        if self._worker_count == 1 or self._options.timeout is not None:
            return inf
        return max((self._submitted_count - sequence_number) // self._worker_count, MAX_UNSPLIT_BATCH_COUNT)

    def _run_task(self, source_name: str, task: Callable[[], Any]) -> Any:
        if self._options.executor is None:
            return self._get_thread_worker().run_task(source_name, task)
        future = self._options.executor.submit(task)
        self._executor_futures.add(future)
        if self._is_closed:
            future.cancel()
        try:
            return future.result()
        finally:
            self._executor_futures.discard(future)

    def _get_thread_worker(self) -> Worker:
        with self._lock:
            if self._is_closed:
                raise WorkerUnavailableError("closed")
            worker = Worker(self._tasks.make_preload_task(), self._options.timeout)
            return self._workers_by_thread_id.setdefault(threading.get_ident(), worker)
