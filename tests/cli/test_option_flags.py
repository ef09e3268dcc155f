import pytest

from refinedoc_loaders import Limits
from refinedoc_loaders.cli.arguments import parse_arguments
from refinedoc_loaders.options import ParseKeywords
from refinedoc_loaders.records import RecordKeywords


def test_every_python_option_that_is_not_a_callable_has_a_flag(capsys):
    with pytest.raises(SystemExit):
        parse_arguments(["sections", "--help"])
    output = capsys.readouterr().out
    names = {*ParseKeywords.__annotations__, *RecordKeywords.__annotations__}
    missing = {name for name in names if f"--{name.replace('_', '-')}" not in output}
    assert missing == {"executor", "judge_heading", "length_function"}


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("", {}),
        ("--pages 3 --password 12", {"pages": "3", "password": "12"}),
        ("--ocr force --mode page", {"ocr": "force", "mode": "page"}),
        ("--keep-furniture --no-include-path", {"keep_furniture": True, "include_path": False}),
        ("--drop a,b --drop c", {"drop": ["a,b", "c"]}),
        ("--evidence tags,style", {"evidence": ["tags", "style"]}),
        ("--limits pages=5", {"limits": Limits(pages=5)}),
        ("--workers auto", {"workers": "auto"}),
        ("--workers 2 --timeout 1.5 --chunk-overlap 0", {"workers": 2, "timeout": 1.5, "chunk_overlap": 0}),
    ],
)
def test_flag_values_have_the_type_of_their_field(flags, expected):
    assert parse_arguments(["sections", *flags.split()]) == {"command": "sections", "files": [], **expected}
