import os
import re
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from field_guide import HEADER, HERON, TITLES, build_field_guide, build_guide_with_damaged_page, build_paragraph_pdf
from markdown_it import MarkdownIt
from pdfs import PdfBuilder, generate_text
from record_samples import MARKUP_TITLES, build_pdf_with_markup_titles
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.pdfmetrics import registerFont

from refinedoc_loaders import SourceError, parse
from refinedoc_loaders.agent import document_store
from refinedoc_loaders.agent.tools import SectionTools


def create_tools(root, **options):
    return SimpleNamespace(**{tool.__name__: tool for tool in SectionTools(root, **options).get_functions()})


@pytest.fixture(scope="module")
def tools(root):
    return create_tools(root)


@pytest.fixture
def parsed_names(monkeypatch):
    """The names of the files that get parsed, in order."""
    names, parse_source = [], document_store.parse_source

    def record_parse(source, options):
        names.append(source.stem)
        time.sleep(0.01)  # lets concurrent calls overlap
        return parse_source(source, options)

    monkeypatch.setattr(document_store, "parse_source", record_parse)
    return names


def read_all_replies(tool, *arguments):
    """Follow the cursors to the end. Return the replies, and their joined bodies."""
    replies, text, cursor = [], "", 0
    while cursor is not None:
        replies.append(tool(*arguments, cursor=cursor))
        body, cursor = re.fullmatch(r"(?s).*?\n\n(.*?)(?:\n\[[^\n]* cursor=(\d+)\])?", replies[-1]).groups()
        text += body
    return replies, text


def test_documents_are_listed_by_relative_name(tools):
    assert re.findall(r"(.*) \(\d+ kB\)", tools.list_documents()) == ["guide.pdf", "notes/Otters.PDF"]


def test_outline_has_pages_sizes_and_loader_ids(tools, root):
    reeds = parse(root / "guide.pdf").find("2.2")
    line = re.search(r"\n  2\.2 Reeds \(pp\. 2-3, ([\d,]+) chars, id (\w+)\)", tools.get_outline("guide.pdf"))
    assert int(line[1].replace(",", "")) == pytest.approx(len(reeds.to_markdown()), abs=5)
    assert tools.read_section("guide.pdf", line[2]) == tools.read_section("guide.pdf", reeds.id)
    assert "2.2 Reeds" in tools.read_section("guide.pdf", reeds.id)


def test_outline_is_filtered_by_depth_and_by_section(tools):
    top_level_outline = tools.get_outline("guide.pdf", depth=1)
    assert (
        "2 Plants" in top_level_outline
        and "Reeds" not in top_level_outline
        and "4 deeper sections" in top_level_outline
    )
    plants = tools.get_outline("guide.pdf", "Plants")
    assert "2.2 Reeds" in plants and "Birds" not in plants


def test_a_section_is_read_with_its_subsections_and_pages(tools):
    birds = tools.read_section("guide.pdf", 1)
    assert birds.startswith("guide.pdf: 1 Birds\n\n[page 1]\n\n# 1 Birds") and birds.endswith(HERON)
    assert re.findall(r"\[page \d\]", tools.read_section("guide.pdf", "plants > reeds")) == ["[page 2]", "[page 3]"]


def test_pages_are_read_without_furniture(tools, root):
    pages = parse(root / "guide.pdf").pages
    text = read_all_replies(tools.read_pages, "guide.pdf", "1,4-")[1]
    assert text == f"[page 1]\n\n{pages[0].text}\n\n[page 4]\n\n{pages[3].text}" and HEADER not in text


def test_long_replies_are_paginated_without_loss(root):
    limited_tools, unlimited_tools = create_tools(root, max_chars=1000), create_tools(root, max_chars=10**6)
    for name, *arguments in (("read_section", "guide.pdf", "2"), ("read_pages", "guide.pdf", "1-4")):
        replies, text = read_all_replies(getattr(limited_tools, name), *arguments)
        assert len(replies) > 4 and max(map(len, replies)) <= 1000
        assert text == read_all_replies(getattr(unlimited_tools, name), *arguments)[1]


def test_long_outline_is_limited_in_depth_and_long_list_is_paginated(tmp_path):
    builder = PdfBuilder()
    for chapter in range(1, 7):
        builder.heading(f"{chapter} Marsh {'ABCDEFG'[chapter]}", 18, bookmark_level=1).paragraph(generate_text(chapter))
        for part in range(1, 6):
            builder.heading(f"{chapter}.{part} Pond {chapter * part}", bookmark_level=2).paragraph(
                generate_text(chapter + part)
            )
    (tmp_path / "long.pdf").write_bytes(builder.to_bytes())
    for number in range(99):
        (tmp_path / f"{number}.pdf").touch()
    tools = create_tools(tmp_path, max_chars=1000)
    outline = tools.get_outline("long.pdf")
    assert "6 Marsh G" in outline and "30 deeper sections" in outline and "cursor" not in outline
    assert read_all_replies(tools.get_outline, "long.pdf", "", 2)[1].count("Pond") == 30
    replies, names = read_all_replies(tools.list_documents)
    assert len(replies) > 1 and len(set(names.splitlines())) == 100


@pytest.mark.parametrize(
    ("query", "expected_location", "expected_text"),
    [
        ("calibrating decoys", "guide.pdf: 1 Birds > 1.2 Herons (p. 1,", "painted decoy"),
        ("the otter and the river", "notes/Otters.PDF: (untitled) (p. 1,", "An otter swims"),
        ("CAFE", "notes/Otters.PDF", "café"),
        ("reeds", "guide.pdf: 2 Plants > 2.2 Reeds", "Reeds"),
    ],
)
def test_search_returns_path_page_and_snippet(tools, query, expected_location, expected_text):
    location, snippet = tools.search_sections(query).splitlines()[2:4]
    assert location.startswith(expected_location) and expected_text in snippet


def test_search_is_limited_to_the_given_document(tools):
    assert tools.search_sections("otter", "guide.pdf").startswith("Nothing matches")
    assert tools.search_sections("river", "guide.pdf").count("\nguide.pdf: ") <= len(TITLES)


def test_search_matches_chinese_and_japanese(tmp_path):
    for name, font, text in (
        ("tides", "STSong-Light", "潮汐电站每天发电两次，水轮机需要定期检修。"),
        ("trains", "STSong-Light", "电车每天在车站停留两次，司机需要定期休息。"),
        ("birds", "HeiseiMin-W3", "湿地ではアオサギが毎年春に巣を作ります。"),
    ):
        registerFont(UnicodeCIDFont(font))
        (tmp_path / f"{name}.pdf").write_bytes(PdfBuilder().line(text, font).to_bytes())
    search = create_tools(tmp_path).search_sections
    for query, name in (("电站怎么检修", "tides"), ("车站", "trains"), ("ｱｵｻｷﾞの巣", "birds"), ("巣", "birds")):
        assert search(query).splitlines()[2].startswith(name)


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("get_outline", ["giude.pdf"], "No document is named 'giude.pdf'. Nearest: 'guide.pdf'"),
        ("get_outline", ["otters"], "Nearest: 'notes/Otters.PDF'"),
        ("get_outline", ["x" * 10**6 + ".pdf"], "No document"),
        ("get_outline", ["a\0\x1b\udcff.pdf"], "No document"),
        ("get_outline", [], "document: Missing"),
        ("read_section", ["guide.pdf", "Habitat"], r"2 sections match.*\n- 1 Birds > 1.1 Habitat.*\n- 2 Plants > 2.1"),
        ("read_section", ["guide.pdf", "Herrons"], r"No section matches.*\n- 1 Birds > 1.2 Herons"),
        ("read_section", ["guide.pdf", 1.1], "should be a valid string"),
        ("read_section", ["guide.pdf", "1", 10**6], "cursor=1000000 is past the end"),
        ("read_section", ["guide.pdf", "1", -1], "greater than or equal to 0"),
        ("read_pages", ["guide.pdf", "9"], "has 4 pages"),
        ("read_pages", ["guide.pdf", "0"], "counting from 1"),
        ("read_pages", ["guide.pdf", "iv"], "must have the form"),
        ("search_sections", ["?!"], "no words"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_invalid_call_returns_a_short_message(tools, name, arguments, message):
    reply = getattr(tools, name)(*arguments)
    assert re.search(message, reply) and len(reply.encode()) < 1000 and "\x1b" not in reply


def test_unreadable_file_is_reported_and_the_search_continues(tmp_path):
    (tmp_path / "locked.pdf").write_bytes(build_field_guide("sesame"))
    (tmp_path / "blank.pdf").write_bytes(PdfBuilder().to_bytes())
    (tmp_path / "open.pdf").write_bytes(build_paragraph_pdf(HERON))
    tools = create_tools(tmp_path)
    reply = tools.search_sections("heron")
    assert HERON in reply and re.search(r"Not searched: locked\.pdf: .*password", reply)
    assert str(tmp_path) not in reply + tools.get_outline("locked.pdf")
    assert "no text" in tools.read_pages("blank.pdf", "1")
    assert "1 Birds" in create_tools(tmp_path, password="sesame").get_outline("locked.pdf")


def test_replies_list_unreadable_pages(tmp_path):
    (tmp_path / "damaged.pdf").write_bytes(build_guide_with_damaged_page())
    tools = create_tools(tmp_path, ocr="skip")
    for reply in (
        tools.get_outline("damaged.pdf"),
        tools.read_section("damaged.pdf", "1"),
        tools.search_sections("otter"),
    ):
        assert "pages not read: 2" in reply


def test_nothing_outside_the_root_is_read_or_revealed(tmp_path):
    root, outside = tmp_path / "root", tmp_path / "root-private"
    root.mkdir()
    outside.mkdir()
    (root / "open.pdf").write_bytes(build_paragraph_pdf(HERON))
    (root / "alias.pdf").symlink_to(root / "open.pdf")
    (root / "loop.pdf").symlink_to(root / "loop.pdf")
    (root / "link.pdf").symlink_to(outside / "secret.pdf")
    (root / "text.pdf").symlink_to(root / "secret.txt")
    (root / "linked").symlink_to(outside)
    secret, tools = outside / "secret.pdf", create_tools(root)
    names = ["../root-private/secret.pdf", str(secret), secret.as_uri(), "link.pdf", "linked/secret.pdf", "loop.pdf"]
    names += ["linked/../root/open.pdf", "secret.txt", "text.pdf", ".secret.pdf"]

    def collect_replies():
        return [
            *(tools.read_pages(name, "1") for name in names),
            tools.list_documents(),
            tools.search_sections("pearl"),
        ]

    initial_replies = collect_replies()
    for path in (secret, root / "secret.txt", root / ".secret.pdf"):
        path.write_bytes(build_paragraph_pdf("A pearl is hidden here."))
    assert collect_replies() == initial_replies
    assert all(reply.startswith("No document is named") for reply in initial_replies[: len(names)])
    assert HERON in tools.read_pages("alias.pdf", "1") and HERON in tools.read_pages("./open.pdf", "1")


def test_every_listed_name_can_be_opened(tmp_path):
    for name in ("cafe\u0301 [1].pdf", "two\nlines\x1b.pdf", "~.pdf"):
        (tmp_path / name).write_bytes(build_paragraph_pdf(HERON))
    tools = create_tools(tmp_path)
    names = re.findall(r"(.*) \(\d+ kB\)", tools.list_documents())
    assert len(names) == 3 and all(HERON in tools.read_pages(name, "1") for name in names)


def test_a_file_is_parsed_once_until_it_changes(tmp_path, parsed_names):
    path, tools = tmp_path / "a.pdf", create_tools(tmp_path)
    path.write_bytes(build_paragraph_pdf("The first edition."))
    with ThreadPoolExecutor(4) as pool:
        assert all("first" in reply for reply in pool.map(tools.read_pages, ["a.pdf"] * 4, "1111"))
    assert parsed_names == ["a"]
    status = path.stat()
    path.write_bytes(build_paragraph_pdf("The final edition."))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))  # as `cp -p` may leave it
    assert "final" in tools.read_pages("a.pdf", "1")
    path.unlink()
    assert "No document" in tools.read_pages("a.pdf", "1")


def test_cache_is_bounded_and_search_reads_cached_documents_first(tmp_path, parsed_names):
    for name in "abc":
        (tmp_path / f"{name}.pdf").write_bytes(build_paragraph_pdf(HERON))
    search = create_tools(tmp_path, cache_chars=5000).search_sections
    assert search("heron") == search("heron")
    assert parsed_names == ["a", "b", "c", "a"]


def test_invalid_options_raise_in_the_constructor(root):
    for invalid_root in (root / "guide.pdf", root / "missing", ""):
        with pytest.raises(SourceError, match="not a directory"):
            SectionTools(invalid_root)
    with pytest.raises(ValueError, match="max_chars"):
        SectionTools(root, max_chars=10)


def test_titles_and_names_are_escaped_in_every_reply(tmp_path):
    name = "<img src=x>.pdf"
    (tmp_path / name).write_bytes(build_pdf_with_markup_titles())
    (tmp_path / "<b>empty.pdf").touch()
    tools = create_tools(tmp_path)
    for reply in (
        tools.list_documents(),
        tools.get_outline(name),
        tools.get_outline(name, "1"),
        tools.get_outline("missing.pdf"),
        tools.read_section(name, "1.1"),
        tools.read_section(name, "Trems"),
        tools.read_pages(name, "1"),
        tools.read_pages(name, "9"),
        tools.search_sections("terms alert"),
    ):
        html = MarkdownIt().render(reply)
        assert "&lt;" in html and not re.search("<(script|img|em|b>)", html), reply


def test_escaped_and_plain_names_find_the_same_section(tmp_path):
    (tmp_path / "*a*.pdf").write_bytes(build_pdf_with_markup_titles())
    tools = create_tools(tmp_path)
    reply = tools.read_section("*a*.pdf", MARKUP_TITLES[1])
    escaped_name, _, escaped_path = reply.splitlines()[0].partition(": ")
    assert escaped_name != "*a*.pdf" and "\\<script>" in escaped_path
    assert tools.read_section(escaped_name, escaped_path).splitlines()[1:] == reply.splitlines()[1:]


def test_snippet_from_a_code_block_is_escaped(tmp_path):
    builder = PdfBuilder().paragraph(generate_text(1, 12))
    for index in range(30):
        builder.line(f"<img src={'decoy' if index == 15 else index}.png>", "Courier")
    (tmp_path / "a.pdf").write_bytes(builder.paragraph(generate_text(2, 12)).to_bytes())
    tools = create_tools(tmp_path)
    assert "```" in tools.read_pages("a.pdf", "1")
    assert "&lt;img src=decoy" in MarkdownIt().render(tools.search_sections("decoy"))


def test_pagination_keeps_a_backslash_with_the_escaped_character(tmp_path):
    builder = PdfBuilder(size=(9000, 792)).line("<a" * 700)
    (tmp_path / "a.pdf").write_bytes(builder.to_bytes())
    for max_chars in (1000, 1001, 1002):
        replies, _ = read_all_replies(create_tools(tmp_path, max_chars=max_chars, ocr="skip").read_pages, "a.pdf", "1")
        assert len(replies) > 1 and not any("\n<a" in reply for reply in replies)
