import json
from dataclasses import replace
from pathlib import Path

import pytest
from field_guide import build_field_guide
from hypothesis import given, settings
from hypothesis import strategies as st
from layout_samples import HEADER_ROW, ROWS, draw_table, parse_builder, start_section
from pdfs import PdfBuilder

from refinedoc_loaders import ParsedDocument, RefinedocError, parse, parse_lines
from refinedoc_loaders.text.markdown import format_table_rows

VERSION_1_PATH = Path(__file__).with_name("format-1.json")
SAMPLE_PDF_PATH = Path(__file__).parents[2] / "examples" / "sample.pdf"


@pytest.mark.parametrize(
    "build_document",
    [
        lambda: parse(SAMPLE_PDF_PATH),
        lambda: parse(SAMPLE_PDF_PATH, pages="4,6-7"),
        lambda: parse_lines([["1 Über", "第一章の本文です。"], []]),
        lambda: parse_lines([]),
    ],
)
def test_round_trip_gives_an_equal_document(build_document):
    document = build_document()
    text = document.to_json()
    assert ParsedDocument.from_json(text) == ParsedDocument.from_json(text.encode()) == document
    assert "\n" not in text and json.loads(text)["format_version"] == 1


@pytest.mark.parametrize("start_document", [PdfBuilder, start_section])
def test_round_trip_restores_a_table_that_spans_pages(start_document):
    builder = draw_table(start_document(), [HEADER_ROW, *ROWS]).new_page()
    document = parse_builder(draw_table(builder, [HEADER_ROW, ["A | B", "*Timber*", "3"], *ROWS]))
    loaded = ParsedDocument.from_json(document.to_json())
    assert loaded == document
    assert loaded.pages[1].blocks[0].table.rows == [HEADER_ROW, ["A | B", "*Timber*", "3"], *ROWS]


def load_table_block(text):
    stored = json.loads(VERSION_1_PATH.read_bytes())
    stored["sections"][0]["blocks"][0][:2] = "table", text
    return ParsedDocument.from_json(json.dumps(stored)).sections[0].blocks[0]


CELL_TEXTS = st.text("a |\\*_`~<>&;[]()-", max_size=8)


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.lists(st.lists(CELL_TEXTS, min_size=2, max_size=2), min_size=1, max_size=3))
def test_table_cells_are_restored_exactly(rows):
    assert load_table_block("\n".join(format_table_rows(rows))).table.rows == rows


@pytest.mark.parametrize("text", ["", "[removed]", "| a | b |", "| a | b |\n| --- | --- |\n| c |"])
def test_malformed_table_loads_without_cells(text):
    block = load_table_block(text)
    assert (block.text, block.table) == (text, None)


def test_control_characters_are_escaped_and_restored(guide):
    document = replace(guide, title="\x1b\x9b\u2028章")
    assert '"\\u001b\\u009b\\u2028章"' in document.to_json()
    assert ParsedDocument.from_json(document.to_json()) == document


def test_password_is_not_serialized():
    assert "sesame" not in parse(build_field_guide("sesame"), password="sesame").to_json()


def test_version_1_file_loads_and_serializes_unchanged():
    document = ParsedDocument.from_json(VERSION_1_PATH.read_bytes())
    section = document.find("Method > Scope")
    assert (section.number, section.level, section.page_start, section.page_end) == ("1.1", 2, 1, 2)
    assert section.style.bold and section.text == "The survey counts every heron that nests on the marsh."
    assert document.pages[1].text == "that nests on the marsh."
    assert document.pages[1].headers == ["Marsh Survey"]
    assert document.to_json() == VERSION_1_PATH.read_text("utf-8").rstrip("\n")


def test_newer_format_version_raises_an_upgrade_error():
    with pytest.raises(RefinedocError, match=r"version 2 is newer.*Upgrade"):
        ParsedDocument.from_json('{"format_version": 2}')


@pytest.mark.parametrize("text", ["", "null", "[]", "{}", '{"format_version": 1}', b"\xff%PDF", "[" * 100_000], ids=len)
def test_non_document_input_is_rejected(text):
    with pytest.raises(RefinedocError, match="not a saved document"):
        ParsedDocument.from_json(text)


def iter_json_entries(value):
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    for key in keys:
        yield value, key
        yield from iter_json_entries(value[key])


EDGE_VALUES = [None, True, -1, 0, 3, 10**400, 1e-320, float("inf"), float("nan"), "", "x", "\udcff", [], [[]], {}]


def generate_corrupted_json():
    """Yield the stored file with each of its values replaced by each of `EDGE_VALUES`."""
    stored = json.loads(VERSION_1_PATH.read_bytes())
    for container, key in list(iter_json_entries(stored)):
        original = container[key]
        for container[key] in EDGE_VALUES:
            yield json.dumps(stored)
        container[key] = original


def test_corrupted_json_is_rejected_or_exports_its_content():
    rejected_count = 0
    for text in generate_corrupted_json():
        try:
            document = ParsedDocument.from_json(text)
        except RefinedocError:
            rejected_count += 1
            continue
        assert ParsedDocument.from_json(document.to_json()) == document
        assert json.loads(document.to_json())["sections"] == json.loads(text)["sections"]
        markdown, pretty_text = document.to_markdown(), document.to_pretty()
        record_text = "\n".join(record["text"] for record in document.to_records(boxes=True))
        for section in document.walk():
            assert f"[{section.title}]" in pretty_text
            assert section.title in document.to_html() and section.title in document._repr_html_()
            for block in section.blocks:
                assert block.text in markdown and block.text in pretty_text and block.text in record_text
    assert rejected_count > 1000


@settings(max_examples=50, deadline=None, database=None)
@given(st.binary() | st.integers(0, 1000).map(lambda length: VERSION_1_PATH.read_bytes()[:length]))
def test_random_or_truncated_bytes_are_rejected(data):
    with pytest.raises(RefinedocError):
        ParsedDocument.from_json(data)
