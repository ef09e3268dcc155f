import weakref
from pathlib import Path

from refinedoc_loaders.extraction.pdfium.raw_objects import RawObjectReader

SAMPLE_PATH = Path(__file__).parents[3] / "examples" / "sample.pdf"


def test_reader_is_freed_without_cycle_collection():
    reader = RawObjectReader(SAMPLE_PATH.read_bytes())
    assert b"/Pages" in reader.catalog
    reference = weakref.ref(reader)
    del reader
    assert reference() is None
