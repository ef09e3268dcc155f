import pytest

from refinedoc_loaders.extraction import PdfExtractor
from refinedoc_loaders.options import Options
from refinedoc_loaders.sources.reader import read_source


@pytest.fixture(params=["pdfium", "pypdf"])
def engine(request):
    return request.param


@pytest.fixture
def open_pdf(engine):
    return lambda data, **options: PdfExtractor(
        read_source(data, "file.pdf"), Options(engine=engine, **{"ocr": "skip"} | options)
    )


@pytest.fixture
def read_pages(open_pdf):
    """A function that returns the extracted pages of a PDF."""

    def read_all_pages(data, **options):
        with open_pdf(data, **options) as pdf:
            return list(pdf.extract_pages(range(1, pdf.page_count + 1)))

    return read_all_pages


@pytest.fixture
def read_lines(read_pages):
    return lambda data: read_pages(data)[0].lines


@pytest.fixture
def read_line_texts(read_lines):
    return lambda data: [line.text for line in read_lines(data)]
