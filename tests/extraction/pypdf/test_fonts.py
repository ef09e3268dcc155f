"""Encodings and widths in the pypdf backend."""

import pytest
from backend_helpers import assert_engines_agree, extract_line_texts, extract_pages, open_backend
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.t2CharStringPen import T2CharStringPen
from raw_pdfs import build_composite_font, build_pdf, build_stream, build_text_object
from reportlab.pdfbase.pdfmetrics import getFont, standardFonts

TO_UNICODE = build_stream(
    "1 begincodespacerange <0000> <FFFF> endcodespacerange 2 beginbfchar <0001> <00660069> <0002> <D835DC9C> endbfchar "
    "2 beginbfrange <0010> <0019> <0061> <0020> <0021> [<0416> <00DF>] endbfrange"
)


MIXED_CODES = build_stream(
    "2 begincodespacerange <00> <7F> <8000> <FFFF> endcodespacerange "
    "1 begincidrange <20> <7E> 1 endcidrange 1 begincidchar <8001> 843 endcidchar"
)


FONTS = {
    "differences": (
        "<< /Subtype /Type1 /BaseFont /Times-Roman /Encoding << /Differences [1 /eacute /uni0416 /f_i /a.sc] >> >>",
        "<01020304>",
        "éЖfia",
    ),
    "standard encoding": ("<< /Subtype /Type1 /BaseFont /Times-Roman >>", "<6127AEE9>", "a’fiØ"),
    "mac roman": (
        "<< /Subtype /TrueType /BaseFont /Arial /Encoding << /BaseEncoding /MacRomanEncoding >> >>",
        "<8E61>",
        "éa",
    ),
    "tex glyph names": (
        "<< /Subtype /Type1 /Encoding << /Differences [1 /summationtext /a98 /epsilon1 /uni00e9] >> >>",
        "<01020304>",
        "∑bϵé",
    ),
    "dingbats": ("<< /Subtype /Type1 /BaseFont /ZapfDingbats /Encoding << /Differences [1 /a20] >> >>", "<0148>", "✔★"),
    "symbol": ("<< /Subtype /Type1 /BaseFont /Symbol >>", "(abg)", "αβγ"),
    "to unicode": (
        build_composite_font("/Identity-H", entries="/ToUnicode 6 0 R"),
        "<000100120002002000210010>",
        "fic𝒜Жßa",
    ),
    "mixed code lengths": (build_composite_font("7 0 R", "Japan1"), "<41800142>", "AあB"),
    "japanese cids": (build_composite_font("/Identity-H", "Japan1"), "<0CD40E8A07A0034B0022003D>", "日本語あA¥"),
    "chinese cids": (build_composite_font("/Identity-H", "GB1"), "<11CF0ED3>", "中文"),
    "korean cids": (build_composite_font("/Identity-H", "Korea1"), "<043E043F>", "가각"),
    "shift jis": (build_composite_font("/90ms-RKSJ-H", "Japan1"), f"<{'A日本'.encode('cp932').hex()}>", "A日本"),
    "ucs2": (build_composite_font("/UniKS-UCS2-H", "Korea1"), f"<{'한글'.encode('utf-16-be').hex()}>", "한글"),
    "gbk in a simple font": ("<< /Subtype /TrueType /BaseFont /#CB#CE#CC#E5 >>", "<D6D0CEC4>", "中文"),
}


@pytest.mark.parametrize(("font", "string", "expected"), FONTS.values(), ids=FONTS)
def test_font_codes_map_to_unicode(font, string, expected):
    assert extract_line_texts(build_pdf(build_text_object(f"{string} Tj"), TO_UNICODE, MIXED_CODES, font=font)) == [
        expected
    ]


def test_composite_font_widths_position_the_text():
    font = build_composite_font(
        "/Identity-H", entries="/ToUnicode 6 0 R", metrics="/DW 900 /W [16 [400 600] 18 19 300]"
    )
    data = build_pdf(build_text_object("<00100011001200130014> Tj"), TO_UNICODE, font=font)
    assert extract_pages(data)[0].lines[0].x1 == pytest.approx(72 + 4 + 6 + 3 + 3 + 9)
    assert_engines_agree(data)


def test_vertical_font_gives_lines_at_270_degrees():
    content = build_text_object("<0CD40E8A> Tj <07A0> Tj -15 0 Td <034B034D> Tj")
    first, second = extract_pages(build_pdf(content, font=build_composite_font("/Identity-V", "Japan1")))[0].lines
    assert (first.text, second.text, first.angle) == ("日本語", "あい", 270)
    assert (first.top, first.bottom) == pytest.approx((92, 122), abs=1.5)


def test_type3_font_size_is_derived_from_its_widths():
    font = (
        "<< /Subtype /Type3 /FontMatrix [1 0 0 1 0 0] /FirstChar 97 /LastChar 98 /Widths [50 50] /CharProcs << >> "
        "/Encoding << /Differences [97 /a /b] >> >>"
    )
    (line,) = extract_pages(build_pdf("BT /F 0.12 Tf 72 700 Td [(a) -2000 (b) -30000 (ba)] TJ ET", font=font))[0].lines
    assert (line.text, line.style.size) == ("ab ba", 12)


def test_unmapped_codes_are_reported():
    data = build_pdf(
        build_text_object("<00100050> Tj"),
        TO_UNICODE,
        font=build_composite_font("/Identity-H", entries="/ToUnicode 6 0 R"),
    )
    with open_backend(data) as backend, backend.open_page(1) as text_page:
        assert (text_page.text, text_page.get_unmapped_flags([0, 1])) == ("aP", [False, True])


@pytest.mark.parametrize("font_name", standardFonts)
def test_standard_font_without_widths_has_adobe_metrics(font_name):
    encoding = "" if font_name in ("Symbol", "ZapfDingbats") else "/Encoding /WinAnsiEncoding"
    font = f"<< /Subtype /Type1 /BaseFont /{font_name} {encoding} >>"
    codes = b"Wim1\xe5"
    (line,) = extract_pages(build_pdf(build_text_object(f"<{codes.hex()}> Tj"), font=font))[0].lines
    assert line.x1 - line.x0 == pytest.approx(sum(getFont(font_name).widths[code] for code in codes) / 100)


def build_cff_program():
    builder = FontBuilder(1000, isTTF=False)
    glyph_names = [".notdef", "eacute"]
    builder.setupGlyphOrder(glyph_names)
    builder.setupCFF("Test", {}, {name: T2CharStringPen(500, None).getCharString() for name in glyph_names}, {})
    builder.font.recalcBBoxes = False
    table = builder.font["CFF "]
    table.cff[0].Encoding = ["eacute" if code == ord("a") else ".notdef" for code in range(256)]
    return table.compile(builder.font).decode("latin-1")


@pytest.mark.parametrize(
    ("key", "program", "expected"),
    [
        ("FontFile", "/Encoding 256 array\ndup 97/eacute put\nreadonly def currentfile eexec", "éb"),
        ("FontFile3", build_cff_program(), "éb"),
        ("FontFile3", "\x01\x00\x04 damaged", "ab"),
    ],
    ids=["type 1", "cff", "damaged"],
)
def test_built_in_encoding_of_the_font_program_applies(key, program, expected):
    font = f"<< /Subtype /Type1 /BaseFont /Test /FontDescriptor << /{key} 6 0 R >> >>"
    assert extract_line_texts(build_pdf(build_text_object("(ab) Tj"), build_stream(program), font=font)) == [expected]
