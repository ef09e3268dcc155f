import pytest

from refinedoc_loaders.text.patterns import UNSPACED
from refinedoc_loaders.text.scripts import is_right_to_left


@pytest.mark.parametrize("character", "潮𠮷々あアー・。，")
def test_chinese_and_japanese_characters_are_unspaced(character):
    assert UNSPACED.match(character)


@pytest.mark.parametrize("character", "a한㉠㎡ก")
def test_characters_of_scripts_with_spaces_are_not_unspaced(character):
    assert not UNSPACED.match(character)


@pytest.mark.parametrize(
    ("text", "expected"), [("נמל הדייגים PDF", True), ("\ufee3\ufef4\ufee8\ufe8e", True), ("The word נמל", False)]
)
def test_text_direction_follows_the_ratio_of_right_to_left_characters(text, expected):
    assert is_right_to_left(text) is expected
