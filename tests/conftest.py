import pytest
from pdfs import PdfBuilder, generate_text


@pytest.fixture(scope="session")
def build_report_pdf():
    def build(page_count, seed=0, **canvas_options):
        """Each page has a running header and footer, a heading and two paragraphs."""
        builder = PdfBuilder(header="Harbour Review", footer="Page {}", **canvas_options)
        for number in range(1, page_count + 1):
            if number > 1:
                builder.new_page()
            builder.heading(f"{number} {generate_text(f'title {seed} {number}', 1)[:24].strip()}")
            builder.paragraph(generate_text(f"{seed} {number}")).paragraph(generate_text(f"more {seed} {number}"))
        return builder.to_bytes()

    return build


@pytest.fixture(scope="session")
def small_pdf(build_report_pdf):
    return build_report_pdf(3)
