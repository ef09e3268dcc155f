"""Form field values in the text."""

from pdfs import PdfBuilder

from refinedoc_loaders import parse


def test_field_values_are_inserted_next_to_their_labels(engine):
    builder = PdfBuilder().draw_text(72, 100, "Name:").draw_text(72, 140, "Town: ____________ Land: ____________")
    builder.draw_text(92, 180, "Agreed").draw_text(72, 220, "Remarks").draw_text(72, 320, "Secret:")
    fields = builder.canvas.acroForm
    fields.textfield("name", x=120, y=686, height=18, name="n")
    fields.textfield("Ely", x=104, y=646, width=60, height=18, name="t")
    fields.textfield("Wales", x=200, y=646, width=60, height=18, name="l")
    fields.checkbox(True, x=72, y=608, size=14, name="a")
    fields.textfield("None at all", x=72, y=520, height=44, name="r")
    fields.textfield("hunter2", x=120, y=466, height=18, name="s", fieldFlags="password")
    actual = " ".join(parse(builder.to_bytes(), engine=engine).text.split())
    assert actual == "Name: name Town: Ely Land: Wales ☒ Agreed Remarks None at all Secret:"
