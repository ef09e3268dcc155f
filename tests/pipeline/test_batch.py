import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from operator import attrgetter

import pytest
from process_helpers import make_named_sources

from refinedoc_loaders.options import Options
from refinedoc_loaders.parallel import thresholds
from refinedoc_loaders.pipeline.batch import parse_many

UPLOAD_BYTES = 2**20


class LazyIterable:
    """Lazy like a generator, but not an Iterator."""

    def __init__(self, generator):
        self._generator = generator

    def __iter__(self):
        yield from self._generator


def write_to_one_path(path, contents):
    for content in contents:
        path.write_bytes(content)
        yield path
        path.unlink()


@pytest.fixture(params=["serial", "auto", "executor"])
def options(request):
    with ThreadPoolExecutor(1) as executor:
        keywords = {"serial": {"workers": 1}, "auto": {}, "executor": {"executor": executor, "workers": 1}}
        yield Options(**keywords[request.param])


@pytest.mark.parametrize("progress", [False, True])
@pytest.mark.parametrize("wrap", [iter, LazyIterable])
def test_each_file_is_read_before_the_next_is_requested(tmp_path, build_report_pdf, options, wrap, progress):
    inputs = wrap(write_to_one_path(tmp_path / "upload.pdf", map(build_report_pdf, [1, 2, 3])))
    assert list(parse_many(inputs, options, attrgetter("total_pages"), progress=progress)) == [1, 2, 3]


def test_worker_processes_receive_the_bytes_of_a_reused_path(tmp_path, build_report_pdf):
    inputs = write_to_one_path(tmp_path / "upload.pdf", map(build_report_pdf, [1, 2, 3]))
    assert list(parse_many(inputs, Options(workers=2), attrgetter("total_pages"))) == [1, 2, 3]


def test_named_file_is_read_before_the_generator_resumes(tmp_path, small_pdf, options):
    inputs = write_to_one_path(tmp_path / "upload.pdf", [small_pdf])
    assert list(parse_many(inputs, options, attrgetter("source", "total_pages"), name="a")) == [("a", 3)]


@pytest.mark.parametrize("wrap", [list, iter])
def test_name_with_several_files_raises_before_any_result(small_pdf, wrap):
    with pytest.raises(ValueError, match="name='a' requires a single file"):
        next(parse_many(wrap([small_pdf] * 2), Options(), repr, name="a"))


@pytest.mark.parametrize("keywords", [{"workers": 1}, {"ocr": lambda _: []}])
def test_serial_batch_does_not_prefetch(small_pdf, keywords):
    inputs = iter([small_pdf] * 5)
    next(parse_many(LazyIterable(inputs), Options(**keywords), repr, progress=True))
    assert len(list(inputs)) == 4


def test_prefetching_stops_at_the_byte_limit(small_pdf, monkeypatch):
    monkeypatch.setattr(thresholds, "MAX_PREFETCH_BYTES", 3 * len(small_pdf))
    inputs = iter([small_pdf] * 50)
    with ThreadPoolExecutor(1) as executor:
        next(parse_many(inputs, Options(executor=executor), repr))
    assert len(list(inputs)) == 47


@pytest.mark.parametrize("is_valid", [True, False])
def test_processed_uploads_are_released(small_pdf, options, is_valid, monkeypatch):
    monkeypatch.setattr("loky.cpu_count", lambda: 1)
    monkeypatch.setattr("refinedoc_loaders.utils.gc_threshold._MAX_UNCOLLECTED_BYTES", 3 * UPLOAD_BYTES)
    content, errors = small_pdf if is_valid else b"<html>", []
    list(parse_many([content], options, repr, on_error=errors.append))  # imports everything before tracing
    uploads = (content + b" " * UPLOAD_BYTES for _ in range(40))
    tracemalloc.start()
    try:
        results = list(parse_many(uploads, options, attrgetter("total_pages"), on_error=errors.append))
        _, peak_bytes = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert (len(results), len(errors)) == ((40, 0) if is_valid else (0, 41))
    assert peak_bytes < 20 * UPLOAD_BYTES


def test_unexpected_exception_names_the_file(small_pdf):
    files, errors = make_named_sources(small_pdf, "a"), []
    assert not list(parse_many(files, Options(), lambda _: 1 / 0, on_error=errors.append))
    assert (errors[0].source, type(errors[0].__cause__)) == ("a", ZeroDivisionError)
    with pytest.raises(ZeroDivisionError, match="while parsing a"):
        list(parse_many(files, Options(), lambda _: 1 / 0))
