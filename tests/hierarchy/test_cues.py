"""Each test compares two documents that differ in one cue, so it fails if that cue is ignored."""

import pytest
from pdfs import MARGIN, PdfBuilder, generate_text

from refinedoc_loaders import Line, Style, parse, parse_lines
from refinedoc_loaders.hierarchy.features import describe_candidates
from refinedoc_loaders.hierarchy.line_index import LineIndex
from refinedoc_loaders.hierarchy.scorer import load_scorer
from refinedoc_loaders.options import Options
from refinedoc_loaders.pipeline.page_stages import run_page_stages
from refinedoc_loaders.pipeline.readers import PdfReader
from refinedoc_loaders.sources.reader import read_source

REGULAR, BOLD, ITALIC = "Helvetica", "Helvetica-Bold", "Helvetica-Oblique"
TITLES = ["Summer rota", "Night duty", "Life jackets", "Harbour radios"]


def build_document(draw_line):
    """Return a PDF with two large headings, under which `draw_line(builder, index, title)` draws each of TITLES."""
    builder = PdfBuilder().heading("Harbour Staff Handbook", 24).paragraph(generate_text("opening"))
    for index, title in enumerate(TITLES):
        if index % 2 == 0:
            builder.heading(["Working hours", "Equipment"][index // 2], 16).paragraph(generate_text(index))
        draw_line(builder, index, title)
        builder.paragraph(generate_text(title))
    return builder.to_bytes()


def draw_text(template="{title}", font=REGULAR, size=10, above=7, transform=str):
    return lambda builder, index, title: builder.line(
        transform(template.format(title=title, number=index + 1)), font, size, above=above
    )


def draw_underlined(builder, index, title):
    builder.line(title, above=7)
    builder.canvas.rect(
        MARGIN, builder.height - builder.y - 2, builder.canvas.stringWidth(title, REGULAR, 10), 0.5, 0, 1
    )


def draw_colored(builder, index, title):
    builder.canvas.setFillColor("#1050c0")
    builder.line(title, above=7).canvas.setFillColor("#000000")


def compute_mean_score(pdf):
    """Return the mean log-odds of the lines that hold TITLES."""
    options = Options()
    with PdfReader(read_source(pdf), options) as reader:
        bookmarks, layouts = reader.read_info().bookmarks, run_page_stages(reader, reader.batches, options)
    index = LineIndex(
        [block for each in layouts for block in each.blocks], {each.page.number: each.page for each in layouts}
    )
    candidates, table = describe_candidates(index, bookmarks, options.evidence)
    is_title = [any(title.lower() in candidate.title.lower() for title in TITLES) for candidate in candidates]
    assert sum(is_title) == len(TITLES)
    return load_scorer().score_headings(table)[is_title].mean()


def get_outline(document):
    return [(section.level, section.title) for section in document.walk() if section.title]


@pytest.mark.parametrize(
    ("draw_line", "cue"),
    [
        (draw_text(font=BOLD), "bold"),
        (draw_text(font=ITALIC), "italic"),
        (draw_text(size=12), "large"),
        (draw_text(transform=str.upper), "capitals"),
        (draw_text(above=18), "space above"),
        (draw_text("Article {number} {title}"), "outline numbering"),
        (draw_underlined, "underlined"),
        (draw_colored, "colour"),
    ],
)
def test_one_cue_raises_the_score_and_is_named_as_evidence(draw_line, cue):
    pdf = build_document(draw_line)
    assert compute_mean_score(pdf) > compute_mean_score(build_document(draw_text())) + 0.3
    sections = [section for section in parse(pdf).walk() if "night duty" in section.title.lower()]
    assert [(section.path[0], cue in section.evidence) for section in sections] == [("Working hours", True)]


@pytest.mark.parametrize(
    "template",
    ["{title} are checked by the harbour master on every working day.", "{title} = 4.5%", "• {title}", "Note: {title}"],
    ids=["sentence", "data", "bullet", "admonition"],
)
def test_one_cue_lowers_the_score(template):
    bold_score = compute_mean_score(build_document(draw_text(font=BOLD)))
    assert compute_mean_score(build_document(draw_text(template, BOLD))) < bold_score - 0.5


def draw_sentence_like(builder, index, title):
    builder.line(f"{title} = {index} %", above=7)


def test_a_bookmark_makes_a_heading_of_an_unlikely_line():
    def draw_bookmarked(builder, index, title):
        draw_sentence_like(builder, index, title)
        builder.canvas.bookmarkPage(title)
        builder.canvas.addOutlineEntry(f"{title} = {index} %", title)

    pdf = build_document(draw_bookmarked)
    assert parse(pdf).find("Night duty = 1 %").evidence[0] == "bookmark"
    assert parse(pdf, evidence=["style", "numbering"]).find("Night duty = 1 %") is None


@pytest.mark.parametrize(("stale_count", "is_trusted"), [(4, True), (7, False)])
def test_bookmarks_are_ignored_if_most_match_no_line(stale_count, is_trusted):
    def draw_bookmarked(builder, index, title):
        builder.heading(title, 12, bookmark_level=1)
        for stale in range(stale_count if index == 0 else 0):
            builder.canvas.bookmarkPage(f"stale{stale}")
            builder.canvas.addOutlineEntry(f"scan_00{stale}.tif", f"stale{stale}")

    assert ("bookmark" in parse(build_document(draw_bookmarked)).find("Night duty").evidence) == is_trusted


def build_tagged_lines(tags):
    lines, y = [Line("Harbour Staff Handbook", 72, 40, 330, 62, Style("Sans", 22, bold=True))], 80
    for title, tag in zip(TITLES, tags, strict=True):
        lines.append(Line(title, 72, y + 10, 150, y + 22, Style("Sans", 12, bold=True), tag=tag))
        for row in range(4):
            lines.append(
                Line(
                    generate_text(title + str(row), 2)[:90],
                    72,
                    y + 30 + 12 * row,
                    540,
                    y + 40 + 12 * row,
                    Style("Sans", 10),
                )
            )
        y += 85
    return [lines]


def test_tag_levels_nest_headings_of_one_style():
    tagged = parse_lines(build_tagged_lines(["H1", "H2", "H2", "H1"]))
    assert [level for level, _ in get_outline(tagged)] == [1, 2, 2, 1]
    assert "tag" in tagged.find("Night duty").evidence
    untagged = parse_lines(build_tagged_lines(["H1", "H2", "H2", "H1"]), evidence=["style"])
    assert {level for level, _ in get_outline(untagged)} == {1}


def test_a_running_header_that_repeats_a_heading_is_evidence():
    builder = PdfBuilder()
    for title in TITLES[:2]:
        builder.heading(title, 12).paragraph(generate_text(title, 8))
        for page in range(4):
            builder.new_page().draw_text(MARGIN, 40, title, size=8).paragraph(generate_text(f"{title}{page}", 30))
        builder.new_page()
    pdf = builder.paragraph(generate_text("end")).to_bytes()
    assert "running head" in parse(pdf).find("Night duty").evidence
    assert "running head" not in parse(pdf, evidence=["style"]).find("Night duty").evidence


def test_evidence_restricts_headings_to_its_sources():
    pdf = build_document(draw_text("1.{number} {title}", BOLD))
    assert [title for _, title in get_outline(parse(pdf, evidence=["numbering"]))] == [
        f"1.{number} {title}" for number, title in enumerate(TITLES, 1)
    ]
    assert get_outline(parse(pdf, evidence=["bookmarks"])) == get_outline(parse(pdf, evidence=[])) == []


def test_the_report_explains_a_rejected_heading():
    document = parse(
        build_document(draw_text(font=BOLD)), judge_heading=lambda c: False if c.title == "Night duty" else None
    )
    (rejected,) = [rejected for rejected in document.rejected_headings if rejected.title == "Night duty"]
    assert (rejected.page, rejected.reasons[0]) == (1, "judge_heading")
    assert f"Not a heading (probability {rejected.probability:.0%})</em><bdi>Night duty" in document.to_html()
