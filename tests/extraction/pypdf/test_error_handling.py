"""pypdf's exceptions and log records."""

import io
import logging
import random

import pypdf
import pytest
from backend_helpers import extract_page_text
from pdfs import PdfBuilder, generate_text
from raw_pdfs import build_pdf, build_text_object

from refinedoc_loaders import parse
from refinedoc_loaders.errors import RefinedocError


def test_mutated_file_gives_text_or_refinedoc_error():
    original = (
        PdfBuilder(header="Header {}", pageCompression=0)
        .heading("One", bookmark_level=1)
        .paragraph(generate_text(1))
        .to_bytes()
    )
    rng, outcomes = random.Random(0), set()
    for _ in range(150):
        data = bytearray(original)
        for _ in range(4):
            data[rng.randrange(len(data))] = rng.choice(b"0 9/([<>\xff")
        try:
            outcomes.add(bool(parse(bytes(data), engine="pypdf", ocr="skip").text))
        except RefinedocError:
            outcomes.add("error")
    assert {True, "error"} <= outcomes


def test_pypdf_logs_only_for_the_application(caplog):
    wrong_xref_offset = build_pdf(build_text_object("(repaired) Tj")).replace(b"startxref\n", b"startxref\n1")
    with caplog.at_level(logging.WARNING):
        assert extract_page_text(wrong_xref_offset) == "repaired"
        assert not caplog.records
        pypdf.PdfReader(io.BytesIO(wrong_xref_offset))
        assert caplog.records


@pytest.mark.parametrize("name", ["objects.decode_stream_data", "document._NonDecryptingReader"])
def test_changed_pypdf_signature_raises_type_error(monkeypatch, name):
    monkeypatch.setattr(f"refinedoc_loaders.extraction.pypdf.{name}", pypdf.mult)  # takes two arguments
    with pytest.raises(TypeError, match="required positional argument"):
        parse(PdfBuilder().line("Tides").to_bytes(), engine="pypdf", ocr="skip", workers=1)
