"""Heading tags from the structure tree."""

import pytest
from backend_helpers import extract_pages
from raw_pdfs import build_encrypted_pdf, build_pdf, build_text_object


def build_tagged_pdf(ancestor_types, role_map="", mark="Span"):
    """Return a file whose large line is in nested elements of `ancestor_types`, outermost first."""
    last_number = 7 + len(ancestor_types)
    elements = [
        f"<< /Type /StructElem /S /{structure_type} /P {6 if number == 8 else number - 1} 0 R /Pg 3 0 R "
        f"/K [{0 if number == last_number else f'{number + 1} 0 R'}] >>"
        for number, structure_type in enumerate(ancestor_types, 8)
    ]
    body = " ".join(["0 -14 Td (The tide turns twice a day in the harbour.) Tj"] * 6)
    return build_pdf(
        f"/{mark} << /MCID 0 >> BDC BT /F 18 Tf 72 720 Td (Tides) Tj ET EMC {build_text_object(body)}",
        f"<< /Type /StructTreeRoot /K [8 0 R] /RoleMap 7 0 R /ParentTree << /Nums [0 [{last_number} 0 R]] >> >>",
        f"<< {role_map} >>",
        *elements,
        page="/StructParents 0",
        catalog="/MarkInfo << /Marked true >> /StructTreeRoot 6 0 R",
    )


def get_first_tag(data, engine):
    return extract_pages(data, engine)[0].lines[0].tag


@pytest.mark.parametrize("mark", ["Span", "H"])
@pytest.mark.parametrize(
    ("ancestor_types", "expected"),
    [
        (["Document", "H"], "H1"),
        (["Document", "Sect", "H"], "H1"),
        (["Part", "Art", "Div", "Sect", "H", "Span"], "H3"),
        ([*["Sect"] * 8, "H"], "H6"),
    ],
)
def test_generic_heading_level_is_its_section_depth(engine, ancestor_types, expected, mark):
    assert get_first_tag(build_tagged_pdf(ancestor_types, mark=mark), engine) == expected


@pytest.mark.parametrize(
    ("role_map", "expected"),
    [
        ("/Caption#20A /H2", "H2"),
        ("/Caption#20A /Heading /Heading /Base /Base /H3", "H3"),
        ("/Caption#20A /Heading /Heading /H /Chapter /Division /Division /Sect", "H2"),
        ("/Caption#20A /ParagraphStyleForNumberedHeadings /ParagraphStyleForNumberedHeadings /H4", "H4"),
        ("/Caption#20A /P /P /H1", ""),
        ("/Caption#20A /Heading /Heading /Caption#20A", ""),
    ],
    ids=["one step", "chain", "mapped sections", "long name", "stops at a standard type", "cycle"],
)
def test_role_map_is_followed_to_a_standard_type(engine, role_map, expected):
    assert get_first_tag(build_tagged_pdf(["Chapter", "Chapter", "Caption#20A"], role_map), engine) == expected


def test_role_map_of_an_encrypted_file_is_followed(engine):
    data = build_encrypted_pdf("", "AES-128", build_tagged_pdf(["A"], "/A /B /B /H2"))
    assert get_first_tag(data, engine) == "H2"
