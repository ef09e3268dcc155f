"""What the schedulers require of the tasks that they run."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol

from refinedoc_loaders.sources.source import Source

PageBatch = list[int]  # ascending page numbers


class TaskResult(NamedTuple):
    """The state of a file after its tasks: complete, partly processed, or only planned."""

    payload: Any  # opaque to the schedulers
    pending_batches: Sequence[PageBatch] = ()  # to be distributed over batch tasks
    batch_results: Sequence[bytes] = ()


class TaskFactory(Protocol):
    """Makes picklable, self-contained tasks, which any executor can run."""

    def make_preload_task(self) -> Callable[[], object]:
        """Return the task that prepares a new worker process."""

    def make_file_task(self, source: Source, max_batch_count: float) -> Callable[[], TaskResult]:
        """Return the task for a file. It only plans a file with more pages than `max_batch_count` full batches."""

    def make_batch_task(self, source: Source, batches: Sequence[PageBatch]) -> Callable[[], bytes]:
        """Return the task for some page batches of a file."""
