from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pdfs import generate_text
from record_samples import build_block, build_document, build_section

from refinedoc_loaders.model.tables import TableContent
from refinedoc_loaders.records import to_records
from refinedoc_loaders.text.markdown import format_table_rows


def build_table(*rows):
    return build_block("\n".join(format_table_rows(rows)), "table")._replace(table=TableContent.from_rows(rows))


HEADER_TEXT = "| Part | Stock |\n| --- | --- |\n"
ROWS = [[f"Bolt {number}", str(number * 7)] for number in range(40)]
TABLE = build_table(["Part", "Stock"], *ROWS)


def build_records(*contents, **options):
    return to_records(build_document(build_section("Top", *contents)), **options)


def build_bodies(*contents, **options):
    return [record.body for record in build_records(*contents, **options)]


def count_words(text):
    return len(text.split())


def test_text_is_split_at_blocks_then_sentences_then_words():
    paragraphs = [generate_text(seed) for seed in range(6)]
    assert build_bodies(*paragraphs, chunk_size=max(map(len, paragraphs)) + 5) == paragraphs
    sentences = build_bodies(paragraphs[0], chunk_size=130)
    assert all(body.endswith(".") for body in sentences)
    assert " ".join(sentences) == " ".join(build_bodies(paragraphs[0], chunk_size=30)) == paragraphs[0]


def test_chinese_is_split_after_full_stops():
    assert build_bodies("潮水每天涨落两次。" * 4, chunk_size=25) == ["潮水每天涨落两次。" * 2] * 2


def test_prose_chunk_does_not_start_with_markup():
    chunk_bodies = build_bodies("Press the key. # is the sign. - is a dash. 2. is a number. " * 5, chunk_size=40)
    assert not any(body.startswith(("#", "-", "2.")) for body in chunk_bodies)


def test_last_two_chunks_are_balanced():
    assert [len(body.split("\n\n")) for body in build_bodies(*["Ten chars."] * 11, chunk_size=125)] == [6, 5]


def test_heading_does_not_end_a_chunk():
    chunk_bodies = build_bodies("x" * 50, build_section("Top/Sub", "y" * 50), max_depth=1, chunk_size=70)
    assert chunk_bodies == ["x" * 50, "## Sub\n\n" + "y" * 50]


@pytest.mark.parametrize("is_caption_below", [False, True])
def test_each_table_chunk_repeats_caption_and_header(is_caption_below):
    caption = build_block("Table 1. Spares.", "caption")
    chunk_bodies = build_bodies(*((TABLE, caption) if is_caption_below else (caption, TABLE)), chunk_size=200)
    assert len(chunk_bodies) > 3
    assert all(body.startswith(f"{caption.text}\n\n{HEADER_TEXT}| Bolt") for body in chunk_bodies)
    assert [line for body in chunk_bodies for line in body.split("\n") if "Bolt" in line] == TABLE.text.split("\n")[2:]


def test_two_header_rows_are_repeated_and_a_group_label_does_not_end_a_chunk():
    header_text = "|  | Stock |\n| --- | --- |\n|  | 2026 |\n"
    labeled_rows = [cells for row in ROWS for cells in (["Store:", ""], row)]
    chunk_bodies = build_bodies(build_table(["", "Stock"], ["", "2026"], *labeled_rows), chunk_size=190)
    assert len(chunk_bodies) > 3
    assert all(body.startswith(f"{header_text}| Store: |  |\n| Bolt") for body in chunk_bodies)


def test_overlap_does_not_separate_caption_from_table():
    chunk_bodies = build_bodies(
        generate_text(1, 3),
        TABLE,
        build_block("Table 1. Spares.", "caption"),
        chunk_size=len(generate_text(1, 3)) + 10,
        chunk_overlap=80,
    )
    assert chunk_bodies[1].startswith(f"Table 1. Spares.\n\n{HEADER_TEXT}")


def test_table_within_chunk_size_is_one_chunk_with_its_title():
    assert (
        build_bodies(generate_text(1, 8), "Spares in stock", TABLE, chunk_size=900)[1]
        == f"Spares in stock\n\n{TABLE.text}"
    )


def test_each_code_chunk_is_fenced():
    lines = [f"    step({number})" for number in range(30)]
    chunk_bodies = [
        body.split("\n")
        for body in build_bodies(build_block("\n".join(["```", *lines, "```"]), "code"), chunk_size=100)
    ]
    assert all(chunk_lines[0] == chunk_lines[-1] == "```" for chunk_lines in chunk_bodies)
    assert [line for chunk_lines in chunk_bodies for line in chunk_lines[1:-1]] == lines


def test_label_row_of_a_table_drawn_in_code_does_not_end_a_chunk():
    lines = [line for number in range(20) for line in ("| Store:  |    |", f"| Bolt {number:2} | 12 |")]
    chunk_bodies = build_bodies(build_block("\n".join(["```", *lines, "```"]), "code"), chunk_size=105)
    assert len(chunk_bodies) > 3
    assert all(body.startswith("```\n| Store:") for body in chunk_bodies)


def test_overlap_repeats_the_end_of_the_previous_chunk():
    records = build_records(generate_text(1, 30), chunk_size=60, chunk_overlap=20, length_function=count_words)
    for previous_record, record in pairwise(records):
        overlap_text = record.body[: record.overlap]
        assert (
            previous_record.body.endswith(overlap_text)
            and overlap_text[0].isupper()
            and 0 < count_words(overlap_text) <= 20
        )
    assert max(count_words(record.text) for record in records) <= 60


@pytest.mark.parametrize("text", ["潮" * 25_000, "x" * 1_000_000, "A few words. " * 5000], ids=len)
def test_oversized_section_is_split_without_chunk_size(text):
    records = build_records(text.strip())
    assert max(len(record.text.encode()) for record in records) <= 30_000
    assert "".join(record.body for record in records).replace(" ", "") == text.replace(" ", "")


def test_length_function_input_is_linear_in_text_length():
    measured_lengths = []
    text = generate_text(1, 3000)
    build_records(
        text,
        chunk_size=200,
        chunk_overlap=30,
        length_function=lambda text: measured_lengths.append(len(text)) or count_words(text),
    )
    assert sum(measured_lengths) < 25 * len(text)


TEXTS = st.text("ab. A|#。\n", min_size=1, max_size=120).map(str.strip).filter(bool)
BLOCKS = st.one_of(
    st.builds(build_block, TEXTS, st.sampled_from(["paragraph", "heading", "caption", "list_item", "table", "code"])),
    TEXTS.map(lambda labels: build_table(["Part", "Stock"], *([label, ""] for label in labels.split("\n")))),
    TEXTS.map(lambda lines: build_block(f"```\n{lines}\n```", "code")),
)


@settings(max_examples=100, deadline=None, derandomize=True, database=None)
@given(
    st.lists(BLOCKS, min_size=1, max_size=6), st.integers(3, 150), st.booleans(), st.sampled_from([len, count_words])
)
def test_chunks_respect_chunk_size_and_preserve_all_text(blocks, chunk_size, has_overlap, length_function):
    records = build_records(
        *blocks, chunk_size=chunk_size, chunk_overlap=has_overlap * chunk_size // 3, length_function=length_function
    )
    assert all(record.body.strip() and length_function(record.text) <= chunk_size for record in records)
    remaining = iter("".join(record.body[record.overlap :] for record in records))
    assert all(character in remaining for source_block in blocks for character in "".join(source_block.text.split()))
