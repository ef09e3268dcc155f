import html
import json
import uuid

import pytest
from markdown_it import MarkdownIt
from record_samples import PATHS, build_document, build_handbook, build_section

from refinedoc_loaders import parse
from refinedoc_loaders.records import to_records

TEXT_KEYS = "source title author creator producer creationdate unreadable_pages page_label"
METADATA_TYPES = {
    **dict.fromkeys(f"{TEXT_KEYS} section_title section_path section_id parent_id".split(), str),
    **dict.fromkeys(["total_pages", "section_level", "chunk_index", "page_start", "page_end", "page"], int),
}


@pytest.fixture(scope="module")
def parsed_document():
    return parse(build_handbook(), name="handbook.pdf")


def get_record_texts(*sections, **options):
    return [record.text for record in to_records(build_document(*sections), **options)]


def get_metadata_values(records, key):
    return [record.metadata[key] for record in records]


def test_record_text_is_the_section_path_and_body(parsed_document):
    sections = [item for item in parsed_document.walk() if item.text]
    records = to_records(parsed_document)
    assert [record.text for record in records] == [
        f"{path}\n\n{item.text}" for path, item in zip(PATHS, sections, strict=True)
    ]
    assert [record.text for record in to_records(parsed_document, include_path=False)] == [
        item.text for item in sections
    ]
    assert get_metadata_values(records, "section_id") == [item.id for item in sections]
    assert get_metadata_values(records, "parent_id") == ["", sections[0].id, "", ""]
    assert get_metadata_values(records, "page_start") == [1, 1, 3, 3]
    assert get_metadata_values(records, "page_end") == [1, 2, 3, 3]
    assert get_metadata_values(records, "page") == [0, 0, 2, 2]


@pytest.mark.parametrize("mode", ["section", "page", "single"])
@pytest.mark.parametrize("chunk_size", [None, 400])
def test_metadata_keys_types_and_ids_are_consistent_in_every_mode(parsed_document, mode, chunk_size):
    records = to_records(parsed_document, mode=mode, chunk_size=chunk_size)
    for record in records:
        assert {key: type(value) for key, value in record.metadata.items()} == METADATA_TYPES
        assert uuid.UUID(record.id).version == uuid.UUID(record.metadata["section_id"]).version == 5
        assert len(record.text) <= (chunk_size or 30_000)
    assert len({record.id for record in records}) == len(records)


def test_page_and_single_modes_follow_the_pages(parsed_document):
    pages = to_records(parsed_document, mode="page")
    assert [record.text for record in pages] == [page.text for page in parsed_document.pages]
    assert (pages[3].text, pages[3].metadata["page"]) == ("", 3)
    (single,) = to_records(parsed_document, mode="single", pages_delimiter="<page>")
    assert single.text.split("<page>") == [page.text for page in parsed_document.pages]


def test_each_chunk_has_its_own_pages_and_boxes(parsed_document):
    records = [item for item in to_records(parsed_document, chunk_size=500, boxes=True) if item.path == PATHS[1]]
    assert get_metadata_values(records, "chunk_index") == list(range(len(records)))
    assert (records[0].metadata["page_end"], records[-1].metadata["page_start"]) == (1, 2)
    for record in records:
        page_entries = json.loads(record.metadata["boxes"])
        assert [page["page"] for page in page_entries] == sorted(
            {record.metadata["page_start"], record.metadata["page_end"]}
        )
        assert (page_entries[0]["width"], page_entries[0]["height"]) == (612, 792)


def test_boxes_cover_exactly_the_chunk_text(parsed_document):
    from pypdfium2 import PdfDocument

    with PdfDocument(build_handbook()) as pdf:
        for record in to_records(parsed_document, chunk_size=700, boxes=True):
            words_in_boxes = [
                word
                for page in json.loads(record.metadata["boxes"])
                for x0, top, x1, bottom in page["boxes"]
                for word in pdf[page["page"] - 1]
                .get_textpage()
                .get_text_bounded(x0, 793 - bottom, x1, 791 - top)
                .split()
            ]
            heading = [] if record.metadata["chunk_index"] else record.metadata["section_title"].split()
            assert words_in_boxes == heading + record.body.split()


def test_heading_without_text_moves_to_the_next_or_last_record():
    assert get_record_texts(
        build_section("A"), build_section("B", build_section("B/C", "Text.")), build_section("D")
    ) == ["B > C\n\n# A\n\nText.\n\n# D"]
    assert get_record_texts(build_section("A"), build_section("B"), include_path=False) == ["# A\n\n# B"]


def test_parent_is_the_nearest_ancestor_with_a_record():
    records = to_records(
        build_document(build_section("A", "One.", build_section("A/B", build_section("A/B/C", "Two."))))
    )
    assert get_metadata_values(records, "parent_id") == ["", "A"]


def test_max_depth_merges_sections_into_their_ancestors():
    tree = build_section(
        "A", build_section("A/B", "One.", build_section("A/B/C", "Two.")), build_section("A/D", "Three.")
    )
    assert get_record_texts(tree, max_depth=1) == ["A\n\n## B\n\nOne.\n\n### C\n\nTwo.\n\n## D\n\nThree."]
    assert get_record_texts(tree, max_depth=2) == ["A > B\n\nOne.\n\n### C\n\nTwo.", "A > D\n\nThree."]


def test_sections_are_excluded_by_kind_and_by_path():
    tree = [
        build_section("Contents", "A 1", kind="contents"),
        build_section("A", "One.", build_section("A/Legal", "Two.", build_section("A/Legal/Terms", "Three."))),
    ]
    assert get_record_texts(*tree, exclude_kinds=["contents"], exclude_paths=["Legal$"]) == ["A\n\nOne."]
    assert get_record_texts(*tree, exclude_kinds="contents", exclude_paths="Legal", max_depth=1) == ["A\n\nOne."]


def test_min_size_merges_only_siblings_that_fit_together():
    first = build_section(
        "A", build_section("A/B", "One."), build_section("A/C", "Two."), build_section("A/D", "x" * 30)
    )
    second = build_section("E", build_section("E/F", "Three."))
    assert get_record_texts(first, second, min_size=20, chunk_size=40) == [
        "A > B\n\nOne.\n\n## C\n\nTwo.",
        "A > D\n\n" + "x" * 30,
        "E > F\n\nThree.",
    ]


def test_long_path_is_truncated_and_the_omitted_heading_moves_to_the_body():
    long_title = "The very long title of a part that has no text " * 8
    (record,) = to_records(
        build_document(
            build_section("Top", build_section(f"Top/{long_title}", build_section(f"Top/{long_title}/End", "Text.")))
        )
    )
    assert record.path == record.metadata["section_path"] == "Top > … > End"
    assert record.body == f"## {long_title}\n\nText."


@pytest.mark.parametrize(
    "options",
    [
        {"mode": "pages"},
        {"chunk_size": 0},
        {"chunk_size": "500"},
        {"chunk_overlap": 10},
        {"chunk_overlap": 10, "chunk_size": 10},
        {"max_depth": 0},
        {"exclude_kinds": ["toc"]},
        {"exclude_paths": ["("]},
        {"min_size": 10, "mode": "page"},
    ],
)
def test_invalid_option_is_named_in_the_error(parsed_document, options):
    with pytest.raises(ValueError, match=next(iter(options))):
        to_records(parsed_document, **options)


@pytest.mark.parametrize(
    "title",
    ["<script>x", "![x](x.png)", "[x](y)", "*a* `b`", "&copy; \\<b>", "# A", "> A", "```", "~~~", "---", "[x]: y"],
)
@pytest.mark.parametrize("chunk_size", [None, 60])
def test_section_path_renders_as_plain_text_in_every_chunk(title, chunk_size):
    for record in to_records(build_document(build_section(title, "Some words. " * 9)), chunk_size=chunk_size):
        assert MarkdownIt().render(record.text) == f"<p>{html.escape(title)}</p>\n<p>{record.body.strip()}</p>\n"
        assert record.metadata["section_path"] == record.metadata["section_title"] == title
        assert len(record.text) <= (chunk_size or 200)


@pytest.mark.parametrize(
    ("title", "expected"), [("1. Scope", "1. Scope"), ("R&D_costs < 5", "R&D_costs < 5"), ("1. # A", "1. \\# A")]
)
def test_section_path_has_no_unnecessary_backslash(title, expected):
    assert get_record_texts(build_section(title, "Text.")) == [f"{expected}\n\nText."]


def test_markup_that_spans_two_titles_is_escaped():
    assert get_record_texts(build_section("*A", build_section("*A/B*", "Text."))) == ["\\*A > B*\n\nText."]


def test_escaped_path_takes_at_most_half_of_chunk_size():
    records = to_records(build_document(build_section("<a" * 14, "Some words. " * 9)), chunk_size=60)
    assert all(len(record.text) - len(record.body) <= 30 for record in records)
