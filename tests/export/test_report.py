import re
import shutil

import pytest
from field_guide import HEADER, HERON, MARKUP, TITLES, build_guide_with_damaged_page

from refinedoc_loaders import ParsedDocument, parse, parse_lines

CHROMIUM = shutil.which("chromium")


@pytest.mark.skipif(not CHROMIUM, reason="no chromium on PATH")
def test_report_and_notebook_outline_work_in_a_browser(guide, tmp_path):
    from playwright.sync_api import expect, sync_playwright

    report = tmp_path / "report.html"
    report.write_text(guide.to_html(), encoding="utf-8")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=CHROMIUM) as browser:
        page, requested_urls = browser.new_page(), []
        page.on("request", lambda request: requested_urls.append(request.url))
        page.goto(report.as_uri())
        assert page.locator("nav a bdi").all_inner_texts() == TITLES
        assert page.title() == guide.title and not page.locator("script").count()

        expect(page.locator("#page-4")).not_to_be_in_viewport()
        page.locator("nav a").last.click()
        expect(page.locator("#page-4 b:target")).to_be_in_viewport()
        expect(page.locator("#page-4 img")).to_have_js_property("naturalHeight", 1200)
        notes = page.locator("#page-4 aside")
        for text in (MARKUP, guide.sections[-1].evidence[0], HEADER, guide.pages[3].furniture[0].reason):
            expect(notes).to_contain_text(text)

        heading_box, page_box = (
            page.locator(f"#page-4 {part}").bounding_box() for part in ("i.heading", ".page-image")
        )
        assert (heading_box["x"] - page_box["x"]) / page_box["width"] == pytest.approx(72 / 612, abs=0.01)
        page.get_by_label("Show marks").uncheck()
        expect(page.locator("#page-4 i.heading")).to_be_hidden()
        assert [url for url in requested_urls if not url.startswith("data:")] == [report.as_uri()]

        page = browser.new_page()
        page.set_content(guide._repr_html_())
        expect(page.get_by_text(HERON)).to_be_hidden()
        page.get_by_text("1 Birds").click()
        page.get_by_text("1.2 Herons").click()
        expect(page.get_by_text(HERON)).to_be_visible()


def test_every_document_string_is_escaped(guide):
    stored_json = guide.to_json()
    for word in ("guide", "Birds", "Marsh", "heron", guide.sections[0].id, guide.pages[0].furniture[0].reason):
        stored_json = stored_json.replace(word, '\\"><blink>\\u001b')
    document = ParsedDocument.from_json(stored_json.replace('"label":"1"', '"label":"<blink>"'))
    for page in (document.to_html(), document._repr_html_(), document.sections[0]._repr_html_()):
        assert "&lt;blink&gt;" in page
        assert "<blink" not in page and "<script" not in page and "\x1b" not in page


def test_report_without_images_has_text_and_valid_anchors(guide):
    for document in (ParsedDocument.from_json(guide.to_json()), parse_lines([["1 Birds", HERON], []])):
        report = document.to_html()
        assert "<img" not in report and HERON in report
        links = re.findall('href="#(.*?)"', report)
        assert links and all(f'id="{link}"' in report for link in links)


def test_report_includes_a_damaged_page():
    document = parse(build_guide_with_damaged_page(), ocr="skip")
    report = document.to_html()
    assert report.count("<img") == 3 and "1 unreadable page" in report and "its text is missing" in report
    assert document.pages[1]._repr_png_() is None
