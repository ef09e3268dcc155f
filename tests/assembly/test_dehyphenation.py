import pytest
from layout_samples import (
    FULL_LINE,
)

from refinedoc_loaders import parse_lines


@pytest.mark.parametrize(
    ("line_end", "line_start", "other_text", "expected"),
    [
        ("exam-", "ple", "", "example"),
        ("co-", "operate", "We co-operate.", "co-operate"),
        ("co-", "operate", "We cooperate.", "cooperate"),
        ("well-", "known", "It is known well.", "well-known"),
        ("over-", "land", "Over the land, overland.", "overland"),
        ("anti-", "European", "", "anti-European"),
        ("COVID-", "19", "", "COVID-19"),
        ("pre-", "and post-war", "", "pre- and post-war"),
        ("https://example.org/long-", "name", "", "https://example.org/long-name"),
        ("https://example.org/", "path", "", "https://example.org/path"),
        ("then—", "silence", "", "then—silence"),
        ("本文档介绍", "安装方法", "", "本文档介绍安装方法"),
        ("これは、", "テストです", "", "これは、テストです"),
        ("근로", "조건", "", "근로 조건"),
    ],
)
def test_line_break_is_resolved(line_end, line_start, other_text, expected):
    assert (
        f"{FULL_LINE} {expected} {FULL_LINE}"
        in parse_lines([[f"{FULL_LINE} {line_end}", f"{line_start} {FULL_LINE}", "", other_text]]).text
    )
