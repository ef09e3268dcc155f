import subprocess
import sys
from pathlib import Path

import pytest

from refinedoc_loaders import parse
from refinedoc_loaders.options import Options


@pytest.mark.parametrize(
    "options",
    [
        {"pages": 0},
        {"pages": "9-3"},
        {"pages": []},
        {"pages": [1.5]},
        {"pages": b"3"},
        {"pages": True},
        {"engine": "other"},
        {"ocr": True},
        {"keep": ["("]},
        {"evidence": ["unknown"]},
        {"judge_heading": "yes"},
        {"limits": {}},
        {"workers": 0},
        {"timeout": 0},
        {"timeout": "3"},
        {"executor": 4},
    ],
)
def test_invalid_option_is_named_in_the_error(small_pdf, options):
    with pytest.raises((TypeError, ValueError), match=f"^{next(iter(options))} "):
        parse(small_pdf, **options)


def test_repr_omits_the_password():
    assert "sesame" not in repr(Options(password="sesame"))


def test_generated_keyword_types_are_up_to_date():
    subprocess.run([sys.executable, Path(__file__).parents[1] / ".ci/generate_keywords.py", "--check"], check=True)
