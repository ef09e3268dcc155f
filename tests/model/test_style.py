from refinedoc_loaders.model.style import SizeTolerance, Style, find_dominant_style, is_same_size


def test_size_comparison_is_symmetric_if_only_one_style_is_from_ocr():
    extracted, recognised = Style(size=10), Style(size=12, recognised=True)
    assert is_same_size(extracted, recognised)
    assert is_same_size(recognised, extracted)


def test_tolerance_parameter_replaces_the_default():
    assert not is_same_size(Style(size=10), Style(size=11))
    assert is_same_size(Style(size=10), Style(size=11), SizeTolerance(extracted=0.1, recognised=0))


def test_dominant_style_sums_the_characters_of_nonadjacent_ranges():
    body, label = Style(size=10), Style(size=7)
    assert find_dominant_style([label, label, body, label, body], [10, 10, 20, 10, 20]) == body
