from layout_samples import (
    FULL_LINE,
)

from refinedoc_loaders import parse_lines


def test_lines_without_geometry_are_grouped_by_text():
    lines = [FULL_LINE, "the sea.", "NOTICE", FULL_LINE, "  the hills.", "• Pears", "• Plums"]
    blocks = parse_lines([lines]).pages[0].blocks
    assert [block.text.lstrip("# ") for block in blocks] == [
        f"{FULL_LINE} the sea.",
        "NOTICE",
        f"{FULL_LINE} the hills.",
        "- Pears",
        "- Plums",
    ]
