import pytest
from pdfs import generate_text

from refinedoc_loaders import Line, SourceError, Style, parse, parse_lines
from refinedoc_loaders.extraction import PdfExtractor
from refinedoc_loaders.pipeline.readers import PAGE_BATCH_SIZE
from refinedoc_loaders.separation import NEIGHBOR_PAGE_COUNT


@pytest.fixture(scope="module")
def two_batch_pdf(build_report_pdf):
    return build_report_pdf(PAGE_BATCH_SIZE + 1)


@pytest.fixture
def extracted_pages(monkeypatch):
    """Record the page number and the `ocr` option of each extraction. Page 21 is marked unreadable."""
    calls, original_init, original_pages = [], PdfExtractor.__init__, PdfExtractor.extract_pages

    def record_option(self, source, options):
        original_init(self, source, options)
        self.recorded_ocr = options.ocr

    def record_pages(self, page_numbers):
        for page in original_pages(self, page_numbers):
            calls.append((page.number, self.recorded_ocr))
            yield page._replace(unreadable=page.number == 21)

    monkeypatch.setattr(PdfExtractor, "__init__", record_option)
    monkeypatch.setattr(PdfExtractor, "extract_pages", record_pages)
    return calls


def test_each_page_is_extracted_once_and_separated_with_its_neighbors(two_batch_pdf, extracted_pages):
    document = parse(two_batch_pdf, ocr="skip")
    assert [number for number, _ in extracted_pages] == list(range(1, PAGE_BATCH_SIZE + 2))
    assert all(page.headers == ["Harbour Review"] for page in document.pages)


def test_selection_keeps_page_numbers_and_uses_neighbors_only_as_evidence(two_batch_pdf, extracted_pages):
    document = parse(two_batch_pdf, pages="20, 60")
    assert [(page.number, page.footers) for page in document.pages] == [(20, ["Page 20"]), (60, ["Page 60"])]
    assert (document.total_pages, document.unreadable_pages) == (PAGE_BATCH_SIZE + 1, ())
    assert [number for number, ocr in extracted_pages if ocr != "skip"] == [20, 60]
    expected = list(range(20 - NEIGHBOR_PAGE_COUNT, 21 + NEIGHBOR_PAGE_COUNT))
    assert sorted(number for number, _ in extracted_pages if number < 40) == expected


def test_selection_without_an_existing_page_raises(small_pdf):
    assert [page.number for page in parse(small_pdf, pages="3-9").pages] == [3]
    with pytest.raises(SourceError, match="none of its 3 pages"):
        parse(small_pdf, pages="4-")


def test_parse_lines_accepts_strings():
    pages = [
        ["Harbour Review", generate_text(n, 1), "", "of\x00fice\tﬁle", generate_text(-n, 1), f"Page {n}"]
        for n in range(1, 7)
    ]
    document = parse_lines(iter(pages), pages="2-5")
    assert [(page.width, page.footers) for page in document.pages] == [(0, [f"Page {n}"]) for n in range(2, 6)]
    assert generate_text(2, 1) in document.text
    assert document.file is None
    assert document.identity != parse_lines(pages[1:]).identity
    assert parse_lines([["of\x00fice\tﬁle", " "]]).text == "office file"
    assert parse_lines([]).sections == parse_lines([[], [""]]).sections == ()


def test_parse_lines_accepts_styled_lines():
    def build_page(number):
        body = [
            Line(generate_text(100 * number + n, 1), 50, 130 + 12 * n, 450, 140 + 12 * n, Style("Serif", 10))
            for n in range(9)
        ]
        return [
            Line(f"{number} {generate_text(number, 1)[:14]}x", 50, 100, 200, 116, Style("Sans", 16, bold=True)),
            *body,
        ]

    document = parse_lines([build_page(1), build_page(2), build_page(3)], name="styled")
    assert {(page.width, page.height) for page in document.pages} == {(500, 336)}
    assert [section.title for section in document.sections] == [build_page(number)[0].text for number in (1, 2, 3)]


@pytest.mark.parametrize("pages", ["text", ["a page"], [[7]], [None], None])
def test_parse_lines_rejects_other_types(pages):
    with pytest.raises(TypeError):
        parse_lines(pages)
