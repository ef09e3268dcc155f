import pytest

from refinedoc_loaders.model.tables import TableContent


@pytest.mark.parametrize("rows", [[[""]], [["a"], [""]], [["", ""], ["", ""]], [["a|b", " "], ["\\", "表"]]])
def test_rows_are_unpacked_unchanged(rows):
    assert TableContent.from_rows(rows).rows == rows


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        (["Item"], 1),
        (["Item", "Bolt"], 1),
        (["", "", "Bolt"], 2),
        (["Item", "", "", "Bolt"], 3),
        (["Item", "", "", "", "Bolt"], 1),
        (["Item", "", ""], 1),
    ],
)
def test_up_to_two_unlabeled_rows_before_a_labeled_row_are_header_rows(labels, expected):
    assert TableContent.from_rows([[label, "1"] for label in labels]).header_row_count == expected
