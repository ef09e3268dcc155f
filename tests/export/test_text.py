from field_guide import HEADER, HERON


def test_markdown_has_headings_and_no_furniture(guide):
    markdown = guide.to_markdown()
    assert markdown.startswith("# 1 Birds\n\n") and markdown.endswith(".\n")
    assert HEADER not in markdown
    herons = guide.find("1.2")
    assert herons.to_markdown() == f"## 1.2 Herons\n\n{herons.text}\n"
    assert herons.to_markdown() in markdown


def test_pretty_text_is_indented_under_bracketed_headings(guide):
    lines = guide.to_pretty().splitlines()
    assert lines[:2] == ["[1 Birds]", "\t" + guide.sections[0].text]
    assert "\t[1.2 Herons]" in lines and f"\t\t{HERON}" in lines
    assert "Herons" not in guide.to_pretty(max_depth=1)
