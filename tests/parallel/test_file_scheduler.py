import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from operator import attrgetter

from process_helpers import list_worker_processes, make_named_sources, posix_only

from refinedoc_loaders import InvalidPdfError, LimitError, parse
from refinedoc_loaders.options import Options
from refinedoc_loaders.pipeline.batch import parse_many


def test_distributed_files_equal_a_serial_parse_in_order(
    long_pdf, serial_document, small_pdf, build_report_pdf, two_cores
):
    encrypted_pdf = build_report_pdf(2, encrypt="hunter2")
    files, errors = [long_pdf, b"<html>", encrypted_pdf, *[small_pdf] * 14], []
    options = Options(password="hunter2")
    results = list(parse_many(files, options, lambda document: (document, os.getpid()), on_error=errors.append))
    assert [document for document, _ in results] == [
        serial_document,
        parse(encrypted_pdf, password="hunter2"),
        *[parse(small_pdf)] * 14,
    ]
    assert [type(error) for error in errors] == [InvalidPdfError]
    document, pid = results[1]
    assert pid != os.getpid()
    assert document.file.content is encrypted_pdf
    assert document.file.password == "hunter2"


@posix_only
def test_crash_fails_only_its_own_file(small_pdf):
    def postprocess(document):
        if document.source == "crash":
            os.kill(os.getpid(), signal.SIGKILL)
        return document.source

    files, errors = make_named_sources(small_pdf, "a", "crash", "b", "c"), []
    assert list(parse_many(files, Options(workers=2), postprocess, on_error=errors.append)) == ["a", "b", "c"]
    assert [(error.source, "crashed" in error.cause) for error in errors] == [("crash", True)]


def test_timeout_fails_only_the_blocked_file(small_pdf):
    def postprocess(document):
        time.sleep(600 if document.source == "blocked" else 0)
        return document.source

    files, errors = make_named_sources(small_pdf, "blocked", "a"), []
    assert list(parse_many(files, Options(workers=1, timeout=2), postprocess, on_error=errors.append)) == ["a"]
    assert [(type(error), error.source) for error in errors] == [(LimitError, "blocked")]
    assert errors[0].cause == "parsing exceeded timeout=2 seconds"


def test_abandoned_batch_has_bounded_prefetch_and_stops_its_workers(small_pdf):
    files = iter([small_pdf] * 100)
    results = parse_many(files, Options(workers=2), attrgetter("total_pages"))
    assert next(results) == 3
    assert list_worker_processes()
    del results
    assert len(list(files)) > 50


def test_executor_needs_no_shared_file_system(tmp_path, small_pdf):
    path = tmp_path / "a.pdf"
    path.write_bytes(small_pdf)
    expected = parse(path)

    class FileDeletingExecutor(ThreadPoolExecutor):
        def submit(self, *arguments):
            path.unlink()
            return super().submit(*arguments)

    with FileDeletingExecutor(1) as executor:
        assert parse(path, executor=executor) == expected


def test_dask_executor_equals_a_serial_parse(long_pdf, serial_document, small_pdf):
    from distributed import Client, LocalCluster

    cluster_options = {"host": "127.0.0.1", "dashboard_address": None}
    errors = []
    with LocalCluster(n_workers=1, threads_per_worker=2, **cluster_options) as cluster, Client(cluster) as client:
        options = Options(executor=client.get_executor(), workers=2)
        results = list(
            parse_many([small_pdf, b"<html>", long_pdf], options, lambda document: document, on_error=errors.append)
        )
    assert results == [parse(small_pdf), serial_document]
    assert [type(error) for error in errors] == [InvalidPdfError]
