"""Distribute the page batches of one file: the calling process takes them from the front, workers from the back."""

import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from math import ceil
from typing import Literal, Self

from refinedoc_loaders.parallel.task_protocol import PageBatch, TaskFactory
from refinedoc_loaders.parallel.worker import Worker, reserve_cores
from refinedoc_loaders.sources.source import Source


class PageScheduler:
    """A worker takes batches only once it is ready, so one that starts late or never causes no delay."""

    def __init__(
        self, tasks: TaskFactory, source: Source, batches: Iterable[PageBatch], workers: int | Literal["auto"]
    ) -> None:
        self._tasks, self._source, self._workers_option = tasks, source, workers
        self._pending, self._lock = deque(batches), threading.Lock()
        self._active_workers: set[Worker] = set()
        self._loop_futures: dict[Worker, Future[list[bytes]]] = {}
        self._resources = ExitStack()

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            workers = self._workers_option
            core_count = stack.enter_context(reserve_cores()) if workers == "auto" else workers
            self._process_count = min(core_count, len(self._pending))
            threads = stack.enter_context(ThreadPoolExecutor(self._process_count))
            for _ in range(self._process_count - 1):
                worker = Worker(self._tasks.make_preload_task())
                stack.callback(worker.close)
                self._loop_futures[worker] = threads.submit(self._run_worker_loop, worker)
            self._resources = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._resources.close()

    def iter_local_batches(self) -> Iterator[PageBatch]:
        """Yield the batches that the calling process must process itself."""
        while True:
            with self._lock:
                if not self._pending:
                    return
                batch = self._pending.popleft()
            yield batch

    def collect_results(self) -> list[bytes]:
        """Wait for the batch tasks and stop all workers. Call it when `iter_local_batches` is exhausted."""
        with self._resources:
            futures = [future for worker, future in self._loop_futures.items() if worker in self._active_workers]
            return [result for future in futures for result in future.result()]

    def _run_worker_loop(self, worker: Worker) -> list[bytes]:
        results = []
        try:
            worker.start()
            while batches := self._take_last_batches(worker):
                results.append(worker.run_task(self._source.name, self._tasks.make_batch_task(self._source, batches)))
        except BaseException:
            if worker in self._active_workers:  # its batches are lost, so the file fails in any case
                with self._lock:
                    self._pending.clear()
            raise
        finally:
            worker.close()
        return results

    def _take_last_batches(self, worker: Worker) -> list[PageBatch]:
        """Take less than an equal fraction, since pages differ in cost.

        The first tasks are the largest, since each task extracts its neighboring pages again.
        """
        with self._lock:
            self._active_workers.add(worker)
            batch_count = ceil(len(self._pending) / (self._process_count + 1))
            return [self._pending.pop() for _ in range(batch_count)][::-1]
