"""Make scans of PDFs: each page becomes one image without a text layer.

python benchmarks/scans.py OUTPUT_DIRECTORY report.pdf manual.pdf --pages 20
"""

import argparse
import io
from contextlib import closing
from pathlib import Path

from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from refinedoc_loaders.extraction import PdfExtractor
from refinedoc_loaders.extraction.rendering import render_pages
from refinedoc_loaders.options import Options
from refinedoc_loaders.sources.reader import read_source


def create_scan(path: Path, page_count: int | None = None, dpi: int = 200) -> bytes:
    source, scale, output = read_source(path), dpi / 72, io.BytesIO()
    with closing(PdfExtractor(source, Options())) as pdf:
        page_numbers = range(1, pdf.page_count + 1)[:page_count]
    canvas = Canvas(output, invariant=True)
    for image in render_pages(source, page_numbers, scale):
        size = image.width / scale, image.height / scale
        canvas.setPageSize(size)
        canvas.drawImage(ImageReader(image.convert("L")), 0, 0, *size)
        canvas.showPage()
    canvas.save()
    return output.getvalue()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("output_directory", type=Path)
    parser.add_argument("pdfs", type=Path, nargs="+")
    parser.add_argument("--pages", type=int, help="scan only this many pages of each PDF")
    parser.add_argument("--dpi", type=int, default=200)
    arguments = parser.parse_args()
    arguments.output_directory.mkdir(parents=True, exist_ok=True)
    for path in arguments.pdfs:
        output_path = arguments.output_directory / path.name
        if output_path.resolve() == path.resolve():
            parser.error(f"output_directory={arguments.output_directory} would overwrite {path}")
        output_path.write_bytes(create_scan(path, arguments.pages, arguments.dpi))


if __name__ == "__main__":
    main()
