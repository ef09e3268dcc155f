import pickle

from refinedoc_loaders import RefinedocError
from refinedoc_loaders.cli.error_messages import format_error


def test_cli_remedy_survives_pickling_and_leaves_the_python_message_unchanged():
    error = pickle.loads(pickle.dumps(RefinedocError("a.pdf", "it failed", "Pass x=1").with_cli_remedy("Pass --x 1")))
    assert format_error(error) == "a.pdf: it failed. Pass --x 1."
    assert str(error) == "a.pdf: it failed. Pass x=1."


def test_text_that_resembles_a_keyword_is_not_rewritten():
    error = RefinedocError("a.pdf", "it failed", "Remove password= from the URL")
    assert format_error(error) == str(error)
