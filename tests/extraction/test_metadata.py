"""The Info dictionary."""

import io

import pypdf
import pytest
from raw_pdfs import build_pdf, build_text_object

TEXT_CONTENT = build_text_object("(some words) Tj")


@pytest.mark.parametrize(
    ("date", "expected"),
    [
        ("D:20240229101500+01'00'", "2024-02-29T10:15:00+01:00"),
        ("D:20240229101500Z", "2024-02-29T10:15:00+00:00"),
        ("D:20241345101500Z", "D:20241345101500Z"),
        ("last week", "last week"),
    ],
)
def test_info_keys_values_and_dates_are_normalized(open_pdf, date, expected):
    writer, output = pypdf.PdfWriter(clone_from=io.BytesIO(build_pdf(TEXT_CONTENT))), io.BytesIO()
    writer.metadata = {"/CreationDate": date, "/Producer": "Mill\0 2\n", "/Cost Centre": "Nord–Süd", "/Title": ""}
    writer.write(output)
    with open_pdf(output.getvalue()) as pdf:
        assert pdf.read_metadata() == {"cost centre": "Nord–Süd", "creationdate": expected, "producer": "Mill 2"}
