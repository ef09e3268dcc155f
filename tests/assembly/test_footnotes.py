from layout_samples import (
    parse_builder,
)
from pdfs import PdfBuilder, generate_text


def test_footnote_is_assigned_to_the_citing_section():
    builder = (
        PdfBuilder()
        .heading("1 Rivers")
        .paragraph(generate_text(1) + "²")
        .heading("2 Bridges")
        .paragraph(generate_text(2) + "³")
    )
    builder.draw_text(72, 710, "2 On rivers.", size=8).draw_text(72, 720, "3 On bridges.", size=8)
    notes = {s.title: [b.text for b in s.blocks if b.kind == "footnote"] for s in parse_builder(builder).walk()}
    assert notes == {"1 Rivers": ["2 On rivers."], "2 Bridges": ["3 On bridges."]}
