"""Detect which monospaced lines are code."""

import re
from itertools import pairwise

from refinedoc_loaders.model.lines import BLANK_LINE_SPACING_EM, Line, get_font_size

# On a page with a greater ratio of monospaced lines, the font is no evidence of code, so the text must be.
_MAX_MONOSPACED_RATIO = 0.9
# Code has programming syntax in more than the first ratio of its lines, and prose in less than the second.
_MIN_SYNTAX_LINE_RATIO, _MAX_PROSE_LINE_RATIO = 0.4, 0.15
_CODE_SYNTAX = re.compile(r"[{}=$\\|]|\w\(|[;>]$|^[#<]|\w_\w|[-+]{4}")
_PROSE_WORDS = re.compile(r"(?: [a-z]{1,15},?){4} ")


def find_code_baselines(lines: list[Line]) -> set[float]:
    """Return the baselines on which a monospaced line is code."""
    monospaced_lines = [line for line in lines if line.style.monospaced and not line.style.recognised]
    if len(monospaced_lines) <= _MAX_MONOSPACED_RATIO * len(lines) or _has_code_syntax(monospaced_lines):
        return {line.bottom for line in monospaced_lines}
    block_starts = [
        index
        for index, (previous_line, line) in enumerate(pairwise(monospaced_lines), 1)
        if line.bottom - previous_line.bottom > BLANK_LINE_SPACING_EM * get_font_size(line)
    ]
    blocks = [monospaced_lines[start:end] for start, end in pairwise([0, *block_starts, len(monospaced_lines)])]
    return {line.bottom for block in blocks if len(block) > 1 and _has_code_syntax(block) for line in block}


def _has_code_syntax(lines: list[Line]) -> bool:
    if sum(bool(_PROSE_WORDS.search(line.text)) for line in lines) >= _MAX_PROSE_LINE_RATIO * len(lines):
        return False
    return sum(bool(_CODE_SYNTAX.search(line.text)) for line in lines) > _MIN_SYNTAX_LINE_RATIO * len(lines)
