"""Helpers for the tests that start worker processes."""

import os
import time
from contextlib import suppress

import psutil
import pytest

from refinedoc_loaders.sources.reader import read_source

posix_only = pytest.mark.skipif(os.name != "posix", reason="uses signals")


def list_worker_processes(parent=None):
    children = (parent or psutil.Process()).children(recursive=True)
    return [child for child in children if has_exited(child) or "--process-name" in child.cmdline()]


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def has_exited(child):
    with suppress(psutil.NoSuchProcess):
        return child.status() == psutil.STATUS_ZOMBIE
    return True


def make_named_sources(data, *names):
    return [read_source(data, name) for name in names]
