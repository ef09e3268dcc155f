"""Inputs and helpers for the tests of layout and assembly."""

from pdfs import PdfBuilder, generate_text

from refinedoc_loaders import parse

FULL_LINE = "The harbour follows the river through the valley and under the bridge toward the quiet meadow and"
COLUMN_XS = (72, 220, 360, 500)
HEADER_ROW = ["Harbour", "Cargo", "Boats"]
ROWS = [["North quay", "Timber", "12"], ["Old basin", "Copper", "7"], ["Ferry steps", "Pears", "31"]]


def draw_table(builder, rows, is_ruled=False, has_bold_header=True):
    """Draw `rows` cell by cell. A newline in a cell starts a new printed line."""
    ys = [builder.y + 10]
    for index, row in enumerate(rows):
        for x, cell in zip(COLUMN_XS, row, strict=False):
            for line_index, line in enumerate(cell.splitlines()):
                builder.draw_text(
                    x + 4,
                    ys[-1] + 12 + 11 * line_index,
                    line,
                    "Helvetica-Bold" if has_bold_header and not index else "Helvetica",
                )
        ys.append(ys[-1] + 17 + 11 * max(cell.count("\n") for cell in row))
    if is_ruled:
        builder.canvas.grid(COLUMN_XS, [builder.height - y for y in ys])
    builder.y = ys[-1] + 8
    return builder


def format_pipe_table(header_row, *rows):
    return "\n".join(f"| {' | '.join(row)} |" for row in (header_row, ["---"] * len(header_row), *rows))


def get_table_texts(document):
    return [block.text for section in document.walk() for block in section.blocks if block.kind == "table"]


def start_section():
    """Return a builder with an open section. Without headings, each page would be a section."""
    return PdfBuilder().heading("1 Sources").paragraph(generate_text(8)).heading("2 Rivers").paragraph(generate_text(9))


def parse_builder(builder):
    """Parse the PDF of `builder`, without removing headers and footers."""
    return parse(builder.to_bytes(), keep_furniture=True)
