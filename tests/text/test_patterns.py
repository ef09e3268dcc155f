import pytest

from refinedoc_loaders.records.splitting import SENTENCE_SEPARATOR
from refinedoc_loaders.text.patterns import ENUMERATOR, FIGURE_LABEL, PAGE_NUMBER, ends_sentence


@pytest.mark.parametrize(
    "sentence", ["It sank.", "It sank…", "«It sank.»", "(Did it?)", "नाव डूबी।", "“هل غرق؟”", "船沉了。"]
)
def test_layout_and_chunking_agree_on_sentence_ends(sentence):
    assert ends_sentence(sentence)
    assert SENTENCE_SEPARATOR.split(f"{sentence} Next") == [sentence, "Next"]


@pytest.mark.parametrize("text", ["It sank;", "It sank,", "It sank¹"])
def test_text_without_a_terminator_does_not_end_a_sentence(text):
    assert not ends_sentence(text)


@pytest.mark.parametrize(
    ("text", "expected"), [("iv", True), ("xxxviii", True), ("xl", True), ("ill", False), ("vvi", False), ("", False)]
)
def test_page_item_and_figure_numbers_accept_only_well_formed_roman_numerals(text, expected):
    assert bool(PAGE_NUMBER.fullmatch(text)) is expected
    assert bool(ENUMERATOR.match(f"({text}) Cargo")) is expected
    assert bool(FIGURE_LABEL.match(f"Figure {text.upper()} Cargo")) is expected
