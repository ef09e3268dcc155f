"""Tags, fields, bookmarks, labels and members in the pypdf backend."""

import pytest
from backend_helpers import extract_pages, open_backend
from raw_pdfs import build_pdf, build_stream, build_text_object

from refinedoc_loaders.extraction.backend import Destination, FormField

TEXT_CONTENT = build_text_object("(some words) Tj")


def test_marked_content_resolves_to_tags():
    marks = ["/Span << /MCID 0 >>", "/P /Named", "/Artifact << /Type /Pagination >>", "/Artifact << /Type /Layout >>"]
    data = build_pdf(
        build_text_object(" ".join(f"{mark} BDC (x) Tj EMC" for mark in marks)),
        "<< /S /Span /P << /S /Chapter >> >>",
        "<< /S /P /P 7 0 R >>",
        resources="/Properties << /Named << /MCID 1 >> >>",
        page="/StructParents 4",
        catalog="/StructTreeRoot << /RoleMap << /Chapter /H2 >> "
        "/ParentTree << /Kids [<< /Nums [4 [6 0 R 7 0 R]] >>] >> >>",
    )
    with open_backend(data) as backend, backend.open_page(1) as text_page:
        assert text_page.get_tags(range(4)) == ["H2", "", "Artifact", ""]


def test_visible_field_values_are_read():
    widgets = [
        "/Parent << /FT /Tx /V (typed) >>",
        "/FT /Ch /V (n) /Opt [[(n) (North)] [(s) (South)]]",
        "/Parent << /FT /Btn /V /Yes >> /AS /Off",
        "/FT /Btn /AS /Yes",
        "/FT /Tx /V (hidden) /F 2",
        "/FT /Tx /V (secret) /Ff 8192",
    ]
    annotations = " ".join(f"<< /Subtype /Widget /Rect [9 8 1 2] {widget} >>" for widget in widgets)
    data = build_pdf("", page=f"/Annots [{annotations}]", catalog="/AcroForm << /Fields [] >>")
    with open_backend(data) as backend, backend.open_page(1) as text_page:
        assert text_page.get_form_fields() == [
            FormField((1, 2, 9, 8), value) for value in ("typed", "North", False, True)
        ]


def test_cyclic_bookmarks_and_page_labels_are_read():
    data = build_pdf(
        "",
        "<< /Title <FEFF0416> /Dest [3 0 R /XYZ null 700 0] /First 7 0 R /Next 8 0 R >>",
        "<< /Title (Named) /A << /S /GoTo /D (here) >> /First 6 0 R >>",
        "<< /Title (Elsewhere) /A << /S /GoToR /D [0 /Fit] >> /Next 6 0 R >>",
        catalog="/Outlines << /First 6 0 R >> /Names << /Dests << /Names [(here) << /D [3 0 R /FitR 1 2 3 4] >>] >> >> "
        "/PageLabels << /Nums [0 << /S /r /St 4 /P (A-) >>] >>",
    )
    with open_backend(data) as backend, backend.open_page(1) as text_page:
        marks = [("Ж", 1, 1, None, 700), ("Named", 2, 1, 1, 4), ("Elsewhere", 1, None)]
        assert list(backend.iterate_bookmarks()) == [Destination(*mark) for mark in marks]
        assert text_page.label == "A-iv"


@pytest.mark.parametrize(("collection", "members"), [("/Collection << >>", [("a.pdf", b"held")]), ("", [])])
def test_only_a_collection_has_members(collection, members):
    files = "/Names << /EmbeddedFiles << /Names [(0) << /F (a.pdf) /EF << /F 6 0 R >> >>] >> >>"
    with open_backend(build_pdf("", build_stream("held"), catalog=f"{collection} {files}")) as backend:
        assert backend.read_members() == members


@pytest.mark.parametrize(
    ("label_range", "expected"),
    [("/S /R /St 1994", "MCMXCIV"), ("/S /a /St 28", "bb"), ("/S /D /St 7 /P (B-)", "B-7"), ("/P (Cover)", "Cover")],
)
def test_page_label_styles(engine, label_range, expected):
    data = build_pdf(TEXT_CONTENT, catalog=f"/PageLabels << /Nums [0 << {label_range} >>] >>")
    assert extract_pages(data, engine)[0].label == expected
