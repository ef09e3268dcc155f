from dataclasses import replace

import pandas
import pytest
from field_guide import TITLES, build_field_guide

from refinedoc_loaders import parse


@pytest.fixture(scope="module")
def guide():
    return parse(build_field_guide(), name="guide.pdf")


def test_walk_supports_reading_order_and_level_order(guide):
    assert [section.title for section in guide.walk()] == TITLES
    assert [section.number for section in guide.walk("level")] == ["1", "2", "3", "1.1", "1.2", "2.1", "2.2"]
    assert [section.number for section in guide.walk(max_depth=1)] == ["1", "2", "3"]
    assert guide.depth == 2


@pytest.mark.parametrize(
    ("query", "titles"),
    [
        ("1.2", ["1.2 Herons"]),
        ("1.2.", ["1.2 Herons"]),
        ("2", ["2 Plants"]),
        ("1.2 Herons", ["1.2 Herons"]),
        ("  HERONS ", ["1.2 Herons"]),
        ("２．２", ["2.2 Reeds"]),
        ("Habitat", ["1.1 Habitat", "2.1 Habitat"]),
        ("2 Plants > 2.1 Habitat", ["2.1 Habitat"]),
        ("plants>habitat", ["2.1 Habitat"]),
        ("1 > Habitat", ["1.1 Habitat"]),
        (TITLES[-1], TITLES[-1:]),
        ("Plants > Herons", []),
        ("Heron", []),
        ("1.", ["1 Birds"]),
        (">", []),
    ],
)
def test_find_by_number_title_or_path(guide, query, titles):
    assert [section.title for section in guide.find_all(query)] == titles
    assert getattr(guide.find(query), "title", None) == next(iter(titles), None)


def test_every_section_is_found_by_its_id_and_by_its_path(guide):
    for section in guide.walk():
        assert guide.find(section.id) is guide.find(section.id[:8]) is guide.find(section.path_text) is section


def test_number_is_found_with_or_without_its_label(guide):
    chapter = replace(guide.sections[0], title="Chapter 1: Birds", number="Chapter 1", children=())
    book = replace(guide, sections=(chapter,))
    assert book.find("chapter 1") is book.find("1") is book.find(1) is book.find("Birds") is chapter
    assert replace(guide, sections=(chapter, *guide.sections)).find("1") is guide.sections[0]


def test_path_may_skip_levels_but_prefers_a_child(guide):
    birds = guide.sections[0]
    habitat, herons = birds.children
    nested_section = replace(habitat, id="deep", level=3, path=(*herons.path, habitat.title))
    herons = replace(herons, children=(nested_section,))
    assert replace(guide, sections=(replace(birds, children=(herons,)),)).find_all("Birds > Habitat") == [
        nested_section
    ]
    document = replace(guide, sections=(replace(birds, children=(herons, habitat)),))
    assert document.find_all("Birds > Habitat") == [habitat]


def test_records_convert_to_a_data_frame(guide):
    frame = pandas.DataFrame(guide.to_records())
    assert list(frame.section_title) == TITLES
    assert frame.id.is_unique and frame.page_start.dtype == "int64"
    assert pandas.DataFrame(guide.to_records(chunk_size=500)).text.str.len().max() <= 500
