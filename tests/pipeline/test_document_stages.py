import pytest
from pdfs import PdfBuilder, generate_text

from refinedoc_loaders import parse


@pytest.mark.parametrize(
    ("info_title", "expected_title"),
    [
        ("Tides of the  North", "Tides of the North"),
        ("Document Control Policy", "Document Control Policy"),
        ("Untitled Poems", "Untitled Poems"),
        *[
            (placeholder, "Plan v1.2")
            for placeholder in [
                "Microsoft Word - x.doc",
                "untitled",
                "Untitled-1",
                "Slide 1",
                "a.indd",
                "C:\\x",
                "2024_01",
            ]
        ],
    ],
)
def test_title_falls_back_to_a_meaningful_info_title_then_to_the_file_name(info_title, expected_title):
    builder = PdfBuilder().paragraph(generate_text(1))
    builder.canvas.setTitle(info_title)
    assert parse(builder.to_bytes(), name="in/Plan v1.2.PDF").title == expected_title
