import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from refinedoc_loaders.text.markdown import find_block_escapes, find_inline_escapes, insert_backslashes


def escape_text(text):
    return insert_backslashes(text, sorted({*find_block_escapes(text), *find_inline_escapes(text)}))


@settings(max_examples=600, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from([*"*_`~\\<>[]()#|!-+.:@ a1", " ", "a", "&lt;", "<b>", "é"]), min_size=1, max_size=12))
def test_escaped_text_renders_as_the_original(tokens):
    text = " ".join("".join(tokens).split()) or "a"
    open_token, inline, _ = MarkdownIt().enable("strikethrough").parse(escape_text(text))
    assert open_token.type == "paragraph_open"
    assert [(token.type, token.content) for token in inline.children] == [("text", text)]


@pytest.mark.parametrize(
    "text", ["snake_case_name", "2 * 3 * 4", "p < 0.05", "AT&T [1] (a)", r"C:\Users", "Total*", "#1 fan", "~5 to ~9"]
)
def test_punctuation_that_is_not_markup_is_not_escaped(text):
    assert escape_text(text) == text
