"""Character normalization, on both engines."""

import pytest
from raw_pdfs import HELVETICA, build_pdf, build_stream, build_text_object


def build_mapped_pdf(operations, *characters, name="Helvetica"):
    """Return a PDF whose ToUnicode CMap maps the codes A, B, C... to `characters`."""
    pairs = " ".join(
        f"<{0x41 + index:02X}> <{character.encode('utf-16-be', 'surrogatepass').hex()}>"
        for index, character in enumerate(characters)
    )
    cmap = f"1 begincodespacerange <00> <FF> endcodespacerange {len(characters)} beginbfchar {pairs} endbfchar"
    font = HELVETICA.replace(">>", "/ToUnicode 6 0 R >>").replace("Helvetica", name)
    return build_pdf(build_text_object(operations), build_stream(cmap), font=font)


@pytest.mark.parametrize(
    ("operations", "characters", "expected"),
    [
        ("(oAce Bx) Tj", "ﬃﬁ", "office fix"),
        ("(cafAB) Tj", "e\u0301", "café"),
        ("(aAb cBd) Tj", "\u200b\u202c", "ab cd"),
        ("(tabAand Bcontrol) Tj", "\t\x85", "tab and control"),
        ("(A item) Tj", "\uf0b7", "• item"),
        ("(A item) Tj", "\ue716", "• item"),
        ("(softA) Tj", "\xad", "soft-"),
        ("(speciAc Buid) Tj", "\x01\x02", "specific fluid"),
        ("[(A) -150 (B) -150 (C) -150 (D)] TJ", "关于红军", "关于红军"),
        ("(AB CD) Tj", "总则范围", "总则 范围"),
        ("(AB CD) Tj", "근로기준", "근로 기준"),
        ("(AB) Tj", "⽇本", "日本"),
        ("(xAy) Tj", "😀", "x😀y"),
        # Right-to-left text is drawn from the left, so its last letter comes first.
        ("(.FED 25 CBA) Tj", "אבגדהו", "אבג 25 דהו."),
        ("(FED \\(a pdf\\) CBA) Tj", "אבגדהו", "אבג (a pdf) דהו"),
        ("(the word CBA means it) Tj", "אבג", "the word אבג means it"),
        ("(CBA) Tj", "ﺳﻼﻡ", "سلام"),
        ("(CBA) Tj", ["س", "لا", "م"], "سلام"),
    ],
)
def test_characters_are_normalized(read_line_texts, operations, characters, expected):
    assert read_line_texts(build_mapped_pdf(operations, *characters)) == [expected]


def test_lone_surrogate_is_dropped(read_line_texts):
    assert read_line_texts(build_mapped_pdf("(aAb) Tj", "\ud800")) in (
        ["ab"],
        ["aAb"],
    )  # pypdf falls back on the font's encoding


def test_symbol_font_codes_map_to_unicode(read_line_texts):
    assert read_line_texts(build_mapped_pdf("(AB) Tj", "\uf061", "\uf0b3", name="ABCDEF+SymbolLike")) == ["α≥"]
    assert read_line_texts(build_mapped_pdf("(A) Tj", "\uf0fc", name="Wingdings-Regular")) == ["✓"]


def test_chinese_clause_has_its_own_style_run(read_lines):
    (line,) = read_lines(build_mapped_pdf("2 Tr (ABC) Tj 0 Tr (DEFGDEFG) Tj", *"目的：本规则定"))
    assert line.text == "目的：本规则定本规则定"
    assert [(run.start, run.style.bold) for run in line.runs] == [(0, True), (3, False)]
