"""Line styles and style runs, on both engines."""

import pytest
from pdfs import PdfBuilder, generate_text
from raw_pdfs import build_pdf, build_stream, build_text_object


@pytest.mark.parametrize(
    ("segments", "expected"),
    [
        ([("Scope. ", True), ("This part applies to every one of the mills", False)], ["Scope. ", "This"]),
        (
            [("2.1 ", False), ("Scope. ", True), ("This part applies to all of the mills", False)],
            ["2.1 ", "Scope. ", "This"],
        ),
        (
            [("Section 4 ", False), ("Fees. ", True), ("These are due at the end of each month", False)],
            ["Section", "Fees", "These"],
        ),
    ],
)
def test_run_in_heading_has_style_runs(read_lines, segments, expected):
    builder = PdfBuilder().paragraph(generate_text(1))
    writer = builder.canvas.beginText(72, 500)
    for words, bold in segments:
        writer.setFont("Helvetica-Bold" if bold else "Helvetica", 10)
        writer.textOut(words)
    builder.canvas.drawText(writer)
    line = read_lines(builder.to_bytes())[-1]
    assert [run.style.bold for run in line.runs] == [bold for _, bold in segments]
    assert all(line.text.startswith(prefix, run.start) for run, prefix in zip(line.runs, expected, strict=True))
    assert not line.style.bold


def test_monospace_font_is_detected_by_advance_width(read_lines):
    font = f"<< /Type /Font /Subtype /Type1 /BaseFont /F17 /FirstChar 32 /LastChar 126 /Widths [{'600 ' * 95}] >>"
    assert read_lines(build_pdf(build_text_object("(while mill is willing: hum) Tj"), font=font))[0].style.monospaced
    assert not read_lines(build_pdf(build_text_object("(while mill is willing: hum) Tj")))[0].style.monospaced


def test_stroked_and_slanted_text_is_bold_and_italic(read_lines):
    style = read_lines(build_pdf(build_text_object("2 Tr 1 0 0.25 1 72 700 Tm (faux) Tj")))[0].style
    assert style.bold and style.italic


@pytest.mark.parametrize(("stem", "bold"), [(7, False), (14, True)])
@pytest.mark.parametrize("engine", ["pdfium"])
def test_type3_font_size_and_weight_are_measured(read_lines, stem, bold):
    font = (
        "<< /Type /Font /Subtype /Type3 /FontMatrix [1 0 0 1 0 0] /FontBBox [0 0 46 50] /FirstChar 101 /LastChar 101 "
        "/Widths [46] /Encoding << /Differences [101 /e] >> /CharProcs << /e 6 0 R >> >>"
    )
    data = build_pdf(
        build_text_object("/F 0.1 Tf (eee) Tj"), build_stream(f"46 0 0 0 46 50 d1 5 0 {stem} 50 re f"), font=font
    )
    style = read_lines(data)[0].style
    assert (style.size, style.bold) == (10, bold)


def test_ocr_layer_sizes_and_angles_are_normalized(read_lines):
    rows = [(10, 0), (10.9, 0.02), (10, -0.02), (9.3, 0), (16, 0)]
    operations = "".join(
        f"/F {size} Tf 1 {skew} 0 1 72 {700 - 30 * index} Tm (line {index}) Tj "
        for index, (size, skew) in enumerate(rows)
    )
    page_lines = read_lines(build_pdf(build_text_object(f"3 Tr {operations}")))
    assert [(line.style.size, line.angle) for line in page_lines] == [(10, 0)] * 4 + [(16, 0)]
