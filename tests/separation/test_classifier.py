import random

import numpy as np
import pytest
from pdfs import HEIGHT, MARGIN, WIDTH, PdfBuilder, generate_text

from refinedoc_loaders import parse
from refinedoc_loaders.model.lines import Line
from refinedoc_loaders.model.page import ExtractedPage
from refinedoc_loaders.model.style import Style
from refinedoc_loaders.options import Options
from refinedoc_loaders.separation import NEIGHBOR_PAGE_COUNT, WINDOW_SIZE, detect_furniture, separate_pages
from refinedoc_loaders.separation.classifier import MIN_SCORE, find_candidates, load_parameters, load_scorer
from refinedoc_loaders.separation.features import FEATURE_NAMES

HEADER = "Harbour Trust Annual Review"


class ConstantScorer:
    """Scores every candidate as furniture, so that only the constraints keep a row."""

    def predict(self, features):
        return np.full(features.shape[1], 5.0).tolist()


def make_line(text, top, size=10, x0=72):
    return Line(text, x0, top, x0 + size * len(text) / 2, top + size, Style("Serif", size))


def make_page(number, *lines):
    body = [make_line(generate_text(100 * number + row, 1), 250 + 12 * row) for row in range(20)]
    return ExtractedPage(number, WIDTH, HEIGHT, [*lines, *body])


def parse_pages(page_count, draw, top=130, **builder_options):
    builder = PdfBuilder(**builder_options)
    for number in range(1, page_count + 1):
        if number > 1:
            builder.new_page()
        builder.y = top
        draw(builder, number)
        for index in range(4):
            builder.paragraph(generate_text(100 * number + index))
    return parse(builder.to_bytes()).pages


def join_furniture(page):
    return " ".join(item.text for item in page.furniture)


def test_parameters_match_feature_names():
    parameters = load_parameters()
    assert parameters.with_geometry.feature_names == parameters.without_geometry.feature_names == list(FEATURE_NAMES)


@pytest.mark.parametrize(
    ("text", "size", "is_removed"),
    [
        ("Harbour Open Day", 10, True),
        ("Harbour Open Day", 20, False),
        ("Table 2 Landings", 10, False),
        ("and so the boats stayed in the harbour.", 10, False),
    ],
)
def test_title_caption_and_sentence_require_evidence_from_other_pages(text, size, is_removed):
    (page,) = separate_pages([make_page(1, make_line(text, 30, size))], Options(), ConstantScorer())
    assert (text in join_furniture(page)) == is_removed


@pytest.mark.parametrize("seed", range(12))
def test_result_depends_only_on_neighbor_pages(seed):
    rng = random.Random(seed)

    def generate_lines(number):
        texts = [HEADER, f"{HEADER} {number}", str(number), "Knots", "Knots (continued)", generate_text(number, 1)]
        lines = [make_line(rng.choice(texts), top, rng.choice([8, 10])) for top in (30, 42, 70, 720, 750)]
        return [line for line in lines if rng.random() < 0.5]

    pages = [make_page(number, *generate_lines(number)) for number in range(1, 41)]
    for index, expected in enumerate(detect_furniture(pages, Options())):
        start = max(index - NEIGHBOR_PAGE_COUNT, 0)
        assert detect_furniture(pages[start : index + NEIGHBOR_PAGE_COUNT + 1], Options())[index - start] == expected


def test_navigation_bar_is_removed():
    tabs = ["Overview", "Strategy", "Operations", "Governance", "Accounts", "Appendix"]

    def draw(builder, number):
        for index, tab in enumerate(tabs):
            builder.draw_text(MARGIN + 80 * index, 36, tab, size=8)

    assert [join_furniture(page) for page in parse_pages(6, draw)] == [" ".join(tabs)] * 6


def test_title_block_of_several_rows_is_removed_from_two_pages():
    def draw(builder, number):
        rows = [
            ("Westquay Port", "Code: WP-12"),
            ("Mooring rules", "Edition: 4"),
            ("Owner: Pilots", f"Page {number} of 2"),
        ]
        for index, (left, right) in enumerate(rows):
            builder.draw_text(MARGIN, 40 + 16 * index, left, size=9).draw_text(420, 40 + 16 * index, right, size=9)

    assert [page.text.split()[0] for page in parse_pages(2, draw)] == [generate_text(n).split()[0] for n in (100, 200)]


def test_page_number_joined_to_variable_header_by_bar_is_removed():
    titles = ["Anchors", "Weather Lore", "Knots", "Signals", "Dues"]
    pages = parse_pages(5, lambda builder, n: builder.draw_text(400, 40, f"{titles[n - 1]} | {n + 10}", size=9))
    assert [(page.label, len(page.headers)) for page in pages] == [(str(n), 1) for n in range(11, 16)]


def test_large_header_on_every_page_is_removed():
    pages = parse_pages(10, lambda builder, n: builder.draw_text(MARGIN, 40, HEADER, size=15))
    assert [join_furniture(page) for page in pages] == [HEADER] * 10


def test_footer_that_changes_with_each_attachment_is_removed():
    footers = [f"{name} Page {n} of 3" for name in ("Berth Licence", "Tariff", "Safety Plan") for n in (1, 2, 3)]
    pages = parse_pages(9, lambda builder, n: builder.draw_text(MARGIN, HEIGHT - 36, footers[n - 1], size=8))
    assert [join_furniture(page) for page in pages] == footers


def test_spread_footer_with_repeated_title_is_removed():
    def draw(builder, number):
        for x, text in ((40, 2 * number), (300, "Review 2015"), (480, "Review 2015"), (790, 2 * number + 1)):
            builder.draw_text(x, 570, str(text), size=8)

    assert join_furniture(parse_pages(5, draw, size=(842, 595))[2]) == "6 Review 2015 Review 2015 7"


@pytest.mark.parametrize("heading", ["Chapitre 3", "ANNEXURE II"])
def test_division_heading_at_top_of_page_is_kept(heading):
    def draw(builder, number):
        if number == 3:
            builder.draw_text(260, 50, heading, "Helvetica-Bold", 11)

    assert heading in parse_pages(6, draw, top=60, footer="{}")[2].text


def test_company_name_above_financial_statements_is_kept():
    titles = {5: "Balance Sheet", 6: "Statement of Income", 7: "Statement of Cash Flows"}

    def draw(builder, number):
        if number in titles:
            builder.line("Westquay Port Ltd", "Helvetica-Bold", indent=180).line(
                titles[number], "Helvetica-Bold", indent=180
            )

    assert all("Westquay Port Ltd" in page.text for page in parse_pages(8, draw, top=50, footer="{}")[4:7])


def test_table_header_row_at_edge_of_second_page_is_kept():
    def draw(builder, number):
        rows = [("Berth", "2022", "2023", "2024"), *((f"Quay {name}", "1,250", "980", "1,104") for name in "ABCD")]
        for index, row in enumerate(rows if number == 2 else ()):
            for column, text in enumerate(row):
                builder.draw_text(MARGIN + 120 * column, 28 + 22 * index, text)

    assert join_furniture(parse_pages(2, draw)[1]) == ""


@pytest.mark.parametrize(
    ("font", "gap_after", "is_removed"),
    [("Helvetica", 50, True), ("Helvetica", 0, False), ("Helvetica-Bold", 50, False)],
)
def test_centered_numbers_within_body_are_removed_only_before_page_break(font, gap_after, is_removed):
    def draw(builder, number):
        for index in range(1 + number % 3):
            builder.paragraph(generate_text(10 * number + index))
        builder.line(str(number + 20), font, indent=WIDTH / 2 - MARGIN - 5, above=14).y += gap_after

    assert [join_furniture(page) for page in parse_pages(5, draw)] == [str(n) * is_removed for n in range(21, 26)]


@pytest.mark.parametrize(("y", "expected"), [(200, "SPECIMEN"), (600, "")])
def test_pale_text_on_single_page_is_watermark_only_behind_body(y, expected):
    def draw(builder, number):
        builder.canvas.setFillGray(0.8)
        builder.draw_text(150, y, "SPECIMEN", size=60).canvas.setFillGray(0)

    assert join_furniture(parse_pages(1, draw)[0]) == expected


def test_thumb_tab_with_variable_text_is_removed():
    titles = ["Anchors", "Weather", "Knots", "Signals", "Dues"]

    def draw(builder, number):
        builder.canvas.saveState()
        builder.canvas.translate(WIDTH - 20, 600)
        builder.canvas.rotate(-90)
        builder.draw_text(0, HEIGHT, titles[number - 1]).canvas.restoreState()

    assert [join_furniture(page) for page in parse_pages(5, draw)] == titles


def test_doubled_page_number_in_side_margin_is_removed():
    pages = parse_pages(4, lambda builder, n: builder.draw_text(WIDTH - 40, 500, f"{n} {n}"))
    assert [join_furniture(page) for page in pages] == ["1 1", "2 2", "3 3", "4 4"]


@pytest.mark.parametrize(("body_top", "is_removed"), [(70, False), (238, True)])
def test_first_occurrence_is_kept_where_other_pages_have_body_text(body_top, is_removed):
    def generate_lines(number):
        if 5 <= number <= 7:
            return [make_line("Landings by species", 70)]
        return [make_line(generate_text(number + row / 2, 1), body_top + 12 * row) for row in range(2)]

    pages = [make_page(number, *generate_lines(number)) for number in range(1, 12)]
    assert bool(separate_pages(pages, Options(), ConstantScorer())[4].furniture) == is_removed


@pytest.mark.parametrize(
    ("template", "reason"), [("{}", "page number"), (HEADER, "repeats on nearby pages"), ("* Not adjusted", None)]
)
def test_fast_path_marks_obvious_rows_as_classifier_does(template, reason):
    pages = [make_page(number, make_line(template.format(number), 750)) for number in range(1, 9)]
    row = find_candidates(pages, WINDOW_SIZE, WINDOW_SIZE, use_fast_path=True).all_margins[3].rows[-1]
    assert (row.evidence and row.evidence.value) == reason
    if reason:
        assert load_scorer().predict(find_candidates(pages, WINDOW_SIZE, WINDOW_SIZE).to_matrix())[3] > MIN_SCORE


def test_constant_number_in_footer_is_no_page_label():
    def draw(builder, number):
        builder.draw_text(MARGIN, HEIGHT - 36, f"Harbour notice {1 if number < 4 else 2}", size=8)

    assert [page.label for page in parse_pages(6, draw)] == list("123456")
