"""Structure tags of lines, on both engines."""

from raw_pdfs import build_pdf, build_text_object

BODY = "0 -14 Td /F 10 Tf (and the usual text of the page goes on for a good while) Tj " * 3


def test_headings_and_pagination_artifacts_are_tagged(read_lines):
    content = (
        "/Artifact << /Type /Pagination /Subtype /Header >> BDC BT /F 8 Tf 72 760 Td (header) Tj ET EMC "
        "/P << /MCID 0 >> BDC BT /F 14 Tf 72 720 Td (Scope) Tj ET EMC "
        f"/P << /MCID 1 >> BDC {build_text_object(BODY)} EMC /Artifact BMC BT /F 8 Tf 72 30 Td (note) Tj ET EMC"
    )
    data = build_pdf(
        content,
        "<< /Type /StructTreeRoot /K [7 0 R 8 0 R] /RoleMap<</Chapter/H2>>/ParentTree<</Nums[0[7 0 R 8 0 R]]>> >>",
        "<< /Type /StructElem /S /Chapter /P 6 0 R /Pg 3 0 R /K 0 >>",
        "<< /Type /StructElem /S /P /P 6 0 R /Pg 3 0 R /K 1 >>",
        catalog="/StructTreeRoot 6 0 R /MarkInfo << /Marked true >>",
        page="/StructParents 0",
    )
    assert [line.tag for line in read_lines(data)] == ["Artifact", "H2", "", "", "", ""]
