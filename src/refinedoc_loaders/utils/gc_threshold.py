"""Tune the cyclic garbage collector, which would repeatedly traverse a document's lines while they accumulate."""

import gc
import threading
from collections.abc import Iterator
from contextlib import contextmanager

# The collector stays enabled, since pypdf and OCR create cycles. With these thresholds it traverses most objects once,
# while they are still in the CPU cache.
_GENERATION_0_THRESHOLD = 30_000
_GENERATION_1_THRESHOLD = 100
_THRESHOLD_LOCK = threading.Lock()
# A full collection takes far less time than parsing files of this total size.
_MAX_UNCOLLECTED_BYTES = 64 * 2**20
_uncollected_bytes = 0


@contextmanager
def raise_gc_threshold() -> Iterator[None]:
    """The first thread to enter raises the thresholds, and restores them on exit."""
    previous_thresholds = gc.get_threshold()
    if not 0 < previous_thresholds[0] < _GENERATION_0_THRESHOLD or not _THRESHOLD_LOCK.acquire(blocking=False):
        yield
        return
    try:
        gc.set_threshold(_GENERATION_0_THRESHOLD, _GENERATION_1_THRESHOLD)
        yield
    finally:
        gc.set_threshold(*previous_thresholds)
        _THRESHOLD_LOCK.release()


def track_buffer_size(byte_count: int) -> None:
    """Count a new buffer, after running a full collection if the earlier ones exceed `_MAX_UNCOLLECTED_BYTES`.

    The collector's thresholds count objects, not bytes, so a few small cycles can retain many closed files.
    """
    global _uncollected_bytes
    if _uncollected_bytes > _MAX_UNCOLLECTED_BYTES and gc.isenabled():
        _uncollected_bytes = 0
        gc.collect()
    _uncollected_bytes += byte_count
