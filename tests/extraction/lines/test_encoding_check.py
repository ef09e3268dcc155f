"""Which text is garbled, and when it makes a page unreadable, on both engines."""

import pytest
from pdfs import PdfBuilder, generate_text
from raw_pdfs import HELVETICA, build_pdf, build_stream, build_text_object

BODY_LINES = [generate_text(seed, 1) for seed in range(12)]
CLAUSES = [
    "The fee is due on the first day of May",
    "and it may be paid by cash or by card",
    "at the office on the quay",
]
ALPHABET = list(dict.fromkeys("".join(CLAUSES)))


def draw_lines(operands, font="F", size=10, top=700):
    operations = " ".join(f"{operand} Tj 0 -14 Td" for operand in operands)
    return f"BT /{font} {size} Tf 72 {top} Td {operations} ET "


def build_two_font_pdf(content, font, *objects):
    """Return a page with `BODY_LINES` in /F, followed by `content`. `font` is /G, and `objects` start at 7."""
    data = build_pdf(draw_lines(f"({line})" for line in BODY_LINES) + content, font, *objects, resources=" " * 8)
    return data.replace(b"/F 5 0 R >> " + b" " * 8, b"/F 5 0 R /G 6 0 R>> ")


def build_type3_pdf(lines, first_code, size=10, name_prefix="g"):
    """Glyphs are numbered from `first_code` in order of use, or have ASCII codes if it is None."""
    codes = {letter: ord(letter) if first_code is None else first_code + index for index, letter in enumerate(ALPHABET)}
    differences = " ".join(f"{code} /{name_prefix}{code}" for code in sorted(codes.values()))
    procedures = " ".join(f"/{name_prefix}{code} 7 0 R" for code in codes.values())
    font = (
        "<< /Type /Font /Subtype /Type3 /FontMatrix [.001 0 0 .001 0 0] /FontBBox [0 0 500 700] /FirstChar 0 /LastChar"
        f" 255 /Widths [{'500 ' * 256}] /Encoding << /Differences [{differences}] >> /CharProcs << {procedures} >> >>"
    )
    content = draw_lines([f"<{bytes(map(codes.get, line)).hex()}>" for line in lines], "G", size, 400)
    return build_two_font_pdf(content, font, build_stream("500 0 0 0 500 700 d1 50 0 100 700 re f"))


def list_texts(page):
    return [line.text for line in page.lines]


@pytest.mark.parametrize("name_prefix", ["g", "a"])
@pytest.mark.parametrize("first_code", [1, 33, 65, 97, 128, 192])
def test_lines_in_an_unmapped_type3_font_are_reported(read_pages, first_code, name_prefix):
    (page,) = read_pages(build_type3_pdf(CLAUSES, first_code, name_prefix=name_prefix))
    assert page.unreadable and list_texts(page) == BODY_LINES


def test_unmapped_font_with_ascii_codes_is_readable(read_pages):
    (page,) = read_pages(build_type3_pdf(CLAUSES, None))
    assert not page.unreadable and list_texts(page) == BODY_LINES + CLAUSES


@pytest.mark.parametrize(
    ("labels", "size"), [(["first day", "cash paid", "card paid", "office fee"], 10), (CLAUSES, 3)]
)
def test_unmapped_figure_labels_are_omitted_without_a_report(read_pages, labels, size):
    (page,) = read_pages(build_type3_pdf(labels, 1, size))
    assert not page.unreadable and list_texts(page) == BODY_LINES


@pytest.mark.parametrize("first_code_point", [0xE000, 0xF000, 0xF0000])
def test_private_use_font_is_reported(read_pages, first_code_point):
    pairs = " ".join(
        f"<{ord(letter):02x}> <{chr(first_code_point + ord(letter)).encode('utf-16-be').hex()}>" for letter in ALPHABET
    )
    cmap = f"1 begincodespacerange <00> <FF> endcodespacerange {len(ALPHABET)} beginbfchar {pairs} endbfchar"
    content = draw_lines([f"({line})" for line in CLAUSES], "G", top=400)
    (page,) = read_pages(
        build_two_font_pdf(content, HELVETICA.replace(">>", "/ToUnicode 7 0 R >>"), build_stream(cmap))
    )
    assert page.unreadable and list_texts(page) == BODY_LINES


def test_glyph_ids_are_reported(read_pages):
    glyph_ids = bytes(ord(letter) - 29 for letter in "Kitchens, appliances, interior fittings and rails").hex()
    (page,) = read_pages(
        build_pdf(build_text_object(f"/F 12 Tf (A legible heading) Tj /F 10 Tf 0 -20 Td <{glyph_ids}> Tj"))
    )
    assert page.unreadable and list_texts(page) == ["A legible heading"]


def test_subset_codes_are_reported(read_pages):
    (page,) = read_pages(build_pdf(build_text_object('(!"#$% &\'"*+ #$!) Tj')))
    assert page.unreadable and not page.lines


def test_legible_line_is_kept_on_a_page_of_glyph_codes(read_pages):
    codes = bytes(range(14, 30)).hex()
    (page,) = read_pages(
        build_pdf(build_text_object("(The tide turns twice a day) Tj " + f"0 -20 Td <21{codes}> Tj " * 9))
    )
    assert page.unreadable and list_texts(page) == ["The tide turns twice a day"]


@pytest.mark.parametrize(
    "listing",
    [
        ["$1,200 (5%) $3,400 (7%) +2% *"],
        ["* * *"],
        ["if (!a && *b) { c[$d] = ~e; }"],
        ["#" * 90, "# set up", "#" * 90, "dump c_S[1] ${x} &", "run = 25*y"] * 3,
        [f'<li><a href="/p/{index}">#{index}</a></li>' for index in range(30)],
        [f'{{"id":{index},"a":"$1","b":"5%","c":"#f"}},' for index in range(30)],
        [f"y'={index}*x^2+n!*x'+{index}*z" for index in range(30)],
        [f"$x{{\"#{index}\"}}=$y{{'%'}}*$z+!$w&&$v;" for index in range(30)],
    ],
    ids=["amounts", "asterisks", "C", "shell", "HTML", "JSON", "formulas", "Perl"],
)
def test_symbols_in_a_mapped_font_are_readable(read_pages, listing):
    builder = PdfBuilder()
    for line in listing:
        builder.line(line, "Courier", 8)
    (page,) = read_pages(builder.to_bytes())
    assert not page.unreadable and list_texts(page) == listing


def test_miniature_page_in_a_figure_is_not_body_text(read_pages):
    data = build_type3_pdf(CLAUSES, 1, size=2).replace(b"/F 10 Tf", b"/F  2 Tf")
    assert not read_pages(data)[0].unreadable
