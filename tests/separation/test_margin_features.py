"""Each test changes one cue and checks the feature that measures it, independently of the trained parameters."""

import pytest
from pdfs import HEIGHT, WIDTH, generate_text

from refinedoc_loaders.model.lines import Cell, Line
from refinedoc_loaders.model.page import ExtractedPage
from refinedoc_loaders.model.style import Style
from refinedoc_loaders.separation import WINDOW_SIZE
from refinedoc_loaders.separation.classifier import MIN_SCORE, find_candidates, select_boundary
from refinedoc_loaders.separation.features import FEATURE_NAMES

HEADER = "Harbour Trust Annual Review"


def make_row(*texts, top=30, size=10):
    cells = tuple(Cell(text, 72 + 200 * n, 72 + 200 * n + 5 * len(text)) for n, text in enumerate(texts))
    return Line(" ".join(texts), 72, top, cells[-1].x1, top + size, Style("Serif", size), cells * (len(cells) > 1))


def compute_header_features(lines_by_page, page_number=2, is_same_body=False):
    """Return the features of the outermost row of one page, by name."""
    pages = []
    for number, lines in enumerate(lines_by_page, 1):
        seed = 0 if is_same_body else 100 * number
        body = [make_row(generate_text(seed + n, 1), top=120 + 12 * n) for n in range(20)]
        pages.append(ExtractedPage(number, WIDTH, HEIGHT, [*(lines if isinstance(lines, list) else [lines]), *body]))
    candidates = find_candidates(pages, WINDOW_SIZE, WINDOW_SIZE)
    index = sum(len(margins.rows) for margins in candidates.all_margins[: page_number - 1])
    return dict(zip(FEATURE_NAMES, candidates.features[index].to_values(), strict=True))


@pytest.mark.parametrize(
    ("other", "name"),
    [
        (make_row(f"{HEADER} 2024"), "identical_count"),
        (make_row(f"{HEADER} 2023"), "match_count"),
        (make_row(f"{HEADER} 1999"), "renumbered_count"),
        (make_row(f"{HEADER} 2024", size=14), "displaced_count"),
        (make_row("Harbonr Trust Annua1 Revlew 2024"), "max_similarity"),
        (make_row(HEADER, "Moorings"), "shared_cell_ratio"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_relation_to_neighbor_row_sets_its_feature(other, name):
    row = make_row(f"{HEADER} 2024")
    assert compute_header_features([other, row])[name] > 0
    assert compute_header_features([make_row("Knots"), row])[name] == 0


def test_mirrored_cells_match():
    assert compute_header_features([make_row("Tides", HEADER, "7"), make_row("8", HEADER, "Tides")])["match_count"] == 1


@pytest.mark.parametrize(("numbers", "expected"), [((11, 12, 13), 2), ((11, 12, 20), 1), ((12, 12, 12), 0)])
def test_page_number_requires_constant_offset(numbers, expected):
    rows = [make_row(f"{title} | {n}") for title, n in zip(("Knots", "Tides", "Dues"), numbers, strict=True)]
    assert compute_header_features(rows)["aligned_number_count"] == expected


def test_spread_has_two_page_numbers_per_page():
    assert compute_header_features([make_row(str(n), str(n + 1)) for n in (2, 4, 6)])["aligned_number_count"] == 2


@pytest.mark.parametrize(
    ("template", "expected"), [("Chapitre {}", 1), ("Exhibit 31.{}", 1), ("Chapter 9 Tides {}", 0)]
)
def test_division_number_is_distinguished_from_page_number(template, expected):
    assert compute_header_features([make_row(template.format(n)) for n in (1, 2, 3)])["counts_division"] == expected


@pytest.mark.parametrize(("heading", "expected"), [("3 Weather Lore", True), ("3 Knots", False)])
def test_header_repeats_heading_of_earlier_page(heading, expected):
    assert (
        compute_header_features([make_row(heading, top=400), make_row("WEATHER LORE")])["repeats_heading"] == expected
    )


@pytest.mark.parametrize(("suffix", "expected"), [("(continued)", True), ("and accounts", False)])
def test_heading_is_continued_on_later_page(suffix, expected):
    assert (
        compute_header_features([make_row("Notes"), make_row(f"Notes {suffix}")], 1)["is_continued_later"] == expected
    )


@pytest.mark.parametrize(("top", "expected"), [(60, 0), (30, 1)])
def test_position_is_inside_body_of_neighbors(top, expected):
    assert (
        compute_header_features([make_row(generate_text(1, 1), top=top), make_row(HEADER)])["content_ratio"] == expected
    )


@pytest.mark.parametrize("is_same_body", [True, False])
def test_pages_with_equal_bodies_are_same_form(is_same_body):
    assert compute_header_features([make_row(HEADER)] * 2, is_same_body=is_same_body)["is_same_form"] == is_same_body


def test_table_header_row_shares_columns_with_inner_row():
    lines = [make_row("Vessel", "Berth", "Tonnes"), make_row("Aurora", "B2", "140", top=50)]
    assert compute_header_features([lines], 1)["inner_column_count"] == 3


def test_rows_of_multiline_header_share_block_gap():
    features = compute_header_features([[make_row(HEADER), make_row("Internal use only", top=42)]] * 2)
    assert (features["gap_em"], features["block_gap_em"]) == pytest.approx((0.2, 6.8))


@pytest.mark.parametrize(
    ("scores", "expected"), [([], 0), ([MIN_SCORE], 0), ([3, 2, -4], 2), ([-1, 5], 2), ([3, -5, 2], 1), ([-4, 2], 0)]
)
def test_boundary_maximizes_total_score(scores, expected):
    assert select_boundary(scores) == expected
