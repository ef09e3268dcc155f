import html
from dataclasses import replace


def test_large_outline_is_truncated_to_its_upper_levels(guide):
    birds, plants, _ = guide.sections
    children = tuple(replace(birds.children[0], id=str(number)) for number in range(5000))
    outline_html = replace(guide, sections=(replace(birds, children=children), plants))._repr_html_()
    assert (
        outline_html.count("<details") == 500 and "4,502 more sections" in outline_html and "2 Plants" in outline_html
    )
    assert html.escape(plants.text) in plants._repr_html_()
