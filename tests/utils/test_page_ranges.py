from hypothesis import given, settings
from hypothesis import strategies as st

from refinedoc_loaders.utils.page_ranges import format_ranges, parse_ranges, select_pages


@settings(deadline=None, derandomize=True)
@given(st.text("0123456789,-– \n٣²") | st.text() | st.integers() | st.lists(st.integers() | st.floats() | st.text()))
def test_any_selection_returns_sorted_pages_or_raises_a_named_error(selection):
    try:
        numbers = select_pages(parse_ranges(selection), 50)
    except (TypeError, ValueError) as error:
        assert str(error).startswith("pages must")
    else:
        assert numbers == [number for number in range(1, 51) if number in numbers]


@settings(deadline=None, derandomize=True)
@given(st.lists(st.tuples(st.integers(1, 60), st.integers(0, 9)), min_size=1))
def test_ranges_select_their_union_and_round_trip_through_formatting(runs):
    numbers = select_pages(parse_ranges(", ".join(f"{first}-{first + extra_count}" for first, extra_count in runs)), 99)
    assert numbers == sorted({first + step for first, extra_count in runs for step in range(extra_count + 1)})
    assert select_pages(parse_ranges(format_ranges(numbers)), 99) == numbers
