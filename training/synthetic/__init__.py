"""A seeded generator of PDFs with known section trees, for training and for tests."""

from random import Random
from typing import Any, NamedTuple

from training.synthetic.body import BodyWriter
from training.synthetic.design import LevelDesign, design_levels
from training.synthetic.text import (
    format_counter,
    generate_document_title,
    generate_issuer,
    generate_name,
    generate_phrase,
    generate_title,
    generate_word,
)
from training.synthetic.typesetter import TextStyle, Typesetter

_PAGE_SIZES = ((612, 792), (595, 842))
_SLIDE_SIZE = (720, 405)


class GeneratedDocument(NamedTuple):
    pdf: bytes
    labels: dict[str, Any]  # as in a labelled dataset


def generate_document(seed: int) -> GeneratedDocument:
    if Random(seed).random() < 0.08:
        return _generate_slides(Random(seed))
    # The first run finds the page of each heading, which the second prints in the table of contents.
    draft = _DocumentWriter(seed, []).write_document()
    return _DocumentWriter(seed, draft.labels["headings"]).write_document()


class _DocumentWriter:
    def __init__(self, seed: int, toc_entries: list[dict[str, Any]]) -> None:
        self._rng = rng = Random(f"document {seed}")
        self._toc_entries = toc_entries
        self._style = TextStyle(rng.choices(("sans", "serif", "mono"), (50, 46, 4))[0], rng.choice((9, 10, 10, 11, 12)))
        self._typesetter = Typesetter(rng.choice(_PAGE_SIZES), rng.choice((54, 72, 72, 85)), rng.uniform(1.15, 1.5))
        self._body = BodyWriter(rng, self._typesetter, self._style)
        self._levels = design_levels(rng, self._style, rng.choices((1, 2, 3, 4), (18, 40, 30, 12))[0])
        self._title_case, self._has_bookmarks = rng.random() < 0.4, rng.random() < 0.4
        top = self._levels[0].style
        self._byline_style, self._byline_gap = None, self._style.size * rng.choice((0.8, 1.5, 3, 6))
        if self._levels[0].starts_page and top.size > self._style.size and rng.random() < 0.4:
            size = rng.choice((self._style.size, max(round(0.8 * top.size), self._style.size)))
            self._byline_style = self._style._replace(italic=rng.random() < 0.6, size=size, centered=top.centered)
        self._omits_top_numbers = "{parent}" in self._levels[-1].number_format and rng.random() < 0.15
        self._space_above = self._style.size * rng.choice((0, 0.5, 0.8, 1.2))
        self._counts = [0] * len(self._levels)
        self._labels: dict[str, Any] = {"title": None, "cover": [], "headings": [], "optional": []}

    def write_document(self) -> GeneratedDocument:
        rng, typesetter = self._rng, self._typesetter
        is_long = rng.random() < 0.6
        self._write_front_matter(has_cover=is_long and rng.random() < 0.6)
        typesetter.set_column_count(2 if rng.random() < 0.12 and self._style.family != "mono" else 1)
        if rng.random() < 0.6:
            self._body.write_section()
        if rng.random() < 0.25:
            self._write_unnumbered_section(rng.choice(("Introduction", "Summary", "Preface", generate_title(rng))))
        for _ in range(rng.randint(3, 6) if is_long else rng.randint(1, 3)):
            self._write_section(0, "")
        if rng.random() < 0.25:
            self._write_unnumbered_section(rng.choice(("References", "Glossary", "Conclusion", generate_title(rng))))
        if rng.random() < 0.08:
            self._write_statements()
        if rng.random() < 0.3:
            self._write_signature_block()
        if rng.random() < 0.3:
            self._write_attachments()
        if rng.random() < 0.3 and self._labels["title"]:
            typesetter.canvas.setTitle(rng.choice((self._labels["title"], self._labels["title"], generate_word(rng))))
        pdf = typesetter.to_bytes()
        return GeneratedDocument(pdf, self._labels | {"pages": typesetter.page - 1})

    def _write_front_matter(self, has_cover: bool) -> None:
        rng, typesetter, body = self._rng, self._typesetter, self._style
        top = self._levels[0].style
        centered = rng.random() < 0.6
        plain = body._replace(centered=centered)
        if has_cover:
            typesetter.page_number_offset, typesetter.y = None, typesetter.height * rng.uniform(0.1, 0.35)
        has_masthead = rng.random() < 0.12  # a letterhead that is larger than the title
        if has_masthead or rng.random() < 0.4:
            size = round(2.2 * top.size) if has_masthead else body.size + rng.choice((0, 2))
            style = plain._replace(bold=True, uppercase=rng.random() < 0.6, size=min(size, 28))
            typesetter.write_text(generate_issuer(rng), style)
            typesetter.write_text(f"{rng.randint(1, 99)} {generate_name(rng)}, {rng.randint(10000, 99999)}", plain)
            typesetter.add_space(2 * body.size)
        if has_cover or rng.random() < 0.9:
            size = (
                max(top.size, body.size) * rng.uniform(1.2, 1.9)
                if has_cover or top.size > body.size or rng.random() < 0.6
                else body.size
            )
            style = TextStyle(
                top.family,
                round(size),
                True,
                False,
                top.color,
                size == body.size or rng.random() < 0.3,
                centered or size == body.size,
            )
            self._labels["title"] = title = generate_document_title(rng)
            self._labels["optional"].append({"title": title, "page": 1})
            typesetter.write_text(title, style)
            for _ in range(rng.choice((0, 0, 1, 2, 3))):
                typesetter.add_space(body.size * rng.uniform(0.5, 4 if has_cover else 1.2))
                text = rng.choice(
                    (generate_name(rng), f"{rng.randint(1, 28)} {generate_word(rng).title()} {rng.randint(1990, 2030)}")
                )
                size = round(rng.uniform(body.size, max(0.7 * style.size, body.size)))
                typesetter.write_text(
                    text, plain._replace(size=size, bold=rng.random() < 0.4, italic=rng.random() < 0.3)
                )
            typesetter.add_space(1.5 * body.size)
        if has_cover:
            self._labels["cover"].append(1)
            typesetter.start_page()
            typesetter.page_number_offset = 0
            if rng.random() < 0.6:
                self._write_toc()
        if rng.random() < 0.5:
            typesetter.header = generate_title(rng, max_word_count=5)

    def _write_toc(self) -> None:
        """Fill exactly one page, so that both runs of the generator paginate alike."""
        rng, typesetter, body = self._rng, self._typesetter, self._style
        form, max_level = rng.choice(("leaders", "leaders", "right", "left", "unpaged")), rng.randint(1, 3)
        indent, is_top_bold = rng.choice((0, 12, 18)), rng.random() < 0.5
        title = rng.choice(("Contents", "Table of Contents", generate_word(rng).title()))
        self._labels["optional"].append({"title": title, "page": typesetter.page})
        typesetter.write_text(title, self._levels[0].style)
        typesetter.add_space(body.size)
        for entry in self._toc_entries:
            if entry["level"] <= max_level and typesetter.y < typesetter.height - typesetter.margin - 3 * body.size:
                style = body._replace(bold=is_top_bold and entry["level"] == 1)
                x, right = typesetter.left + indent * (entry["level"] - 1), typesetter.left + typesetter.column_width
                typesetter.y += 1.6 * body.size
                end = typesetter.draw_text(x + 24 * (form == "left"), typesetter.y, entry["title"][:62], style)
                if form == "leaders":
                    dots = "." * int((right - end - 24) / (body.size * (0.6 if body.family == "mono" else 0.28)))
                    typesetter.draw_text(end + 3, typesetter.y, dots, body)
                if form != "unpaged":
                    typesetter.draw_text(x if form == "left" else right - 14, typesetter.y, str(entry["page"]), style)
                if "byline" in entry:
                    typesetter.y += 1.2 * body.size
                    typesetter.draw_text(x + 24, typesetter.y, entry["byline"], body)
        typesetter.start_page()

    def _write_heading(self, number: str, title: str, design: LevelDesign, level: int) -> tuple[str, TextStyle] | None:
        """Record the heading and write it. A run-in heading is returned instead, to open its paragraph."""
        typesetter, style = self._typesetter, design.style
        if design.starts_page:
            typesetter.start_page()
        typesetter.add_space(
            self._body.paragraph_gap + self._space_above * style.size / self._style.size * (not design.run_in)
        )
        typesetter.reserve_space(5 * style.size + 3 * self._style.size)
        text = f"{number} {title}".strip()
        text = text.upper() if style.uppercase else text
        self._labels["headings"].append({"title": text, "page": typesetter.page, "level": level})
        if self._has_bookmarks and level <= 2:
            key = str(len(self._labels["headings"]))
            typesetter.canvas.bookmarkHorizontal(key, 0, typesetter.height - typesetter.y)
            typesetter.canvas.addOutlineEntry(text, key, level - 1)
        if design.run_in:
            return text + "." * (not design.suffix and not style.hangs), style
        for line in (number, title) if design.label_on_own_line and number else (text,):
            typesetter.write_text(line, style)
        typesetter.add_space(self._body.paragraph_gap * (0.6 if self._space_above else 1))
        return None

    def _write_section(self, depth: int, parent_counter: str) -> None:
        rng, design = self._rng, self._levels[depth]
        self._counts[depth] += 1
        number, counter = design.format_number(self._counts[depth], parent_counter)
        if self._omits_top_numbers and not depth and rng.random() < 0.6:  # as when the number is an image
            number = ""
        is_question = design.suffix == "?" and not design.run_in
        title = (
            generate_phrase(rng, rng.randint(4, 11))
            if is_question
            else generate_title(
                rng, self._title_case or design.run_in, (1 if design.style.hangs else 3) if design.run_in else 13
            )
        )
        prefix = self._write_heading(number, title + design.suffix, design, depth + 1)
        if self._byline_style and not depth:
            self._labels["headings"][-1]["byline"] = byline = generate_name(rng)
            self._typesetter.write_text(byline, self._byline_style)
            self._typesetter.add_space(self._byline_gap)
        has_children = (
            depth + 1 < len(self._levels) and len(self._labels["headings"]) < 45 and rng.random() < 0.75 - 0.12 * depth
        )
        if not has_children or rng.random() < (0.15 if design.label_on_own_line else 0.5):
            self._body.write_section("" if has_children else counter, prefix)
        if has_children:
            if self._levels[depth + 1].restarts:
                self._counts[depth + 1] = 0
            for _ in range(rng.choice((1, 2, 2, 3, 3, 4, 6))):
                self._write_section(depth + 1, counter)

    def _write_unnumbered_section(self, title: str) -> None:
        design = self._levels[0]
        if design.style != self._style and not design.run_in:
            self._write_heading("", title, design, 1)
            self._body.write_section()

    def _write_statements(self) -> None:
        """Write financial statements, whose titles stand between the company's name and the period and unit."""
        rng, typesetter, company = self._rng, self._typesetter, generate_issuer(self._rng)
        style = self._style._replace(bold=True, centered=rng.random() < 0.6)
        self._write_unnumbered_section(generate_title(rng))
        level = 1 + (self._labels["headings"][-1]["level"] == 1 and self._levels[0].style.size > style.size)
        gap = style.size * rng.choice((0.1, 0.8))
        for _ in range(rng.randint(3, 4)):
            typesetter.start_page()
            title = generate_phrase(rng, rng.randint(2, 5))
            self._labels["headings"].append({"title": title, "page": typesetter.page, "level": level})
            for text in (company, title, "Years ended December 31", "(In thousands)"):
                typesetter.write_text(text, style)
                typesetter.add_space(gap)
            self._body.write_table() if rng.random() < 0.6 else self._body.write_section()

    def _write_signature_block(self) -> None:
        rng, typesetter = self._rng, self._typesetter
        style = self._style._replace(indent=rng.choice((0, 0.5 * typesetter.column_width)), centered=rng.random() < 0.3)
        typesetter.reserve_space(12 * style.size)
        for _ in range(rng.randint(1, 2)):
            typesetter.add_space(3 * style.size)
            typesetter.write_text(generate_name(rng), style._replace(bold=True, uppercase=rng.random() < 0.6))
            typesetter.write_text(generate_title(rng, max_word_count=3), style)

    def _write_attachments(self) -> None:
        """Write annexes, or unrelated documents with their own title and page numbers."""
        rng, typesetter = self._rng, self._typesetter
        label, counter_kind = rng.choice(("Annex", "Appendix", "Exhibit", "Schedule", "", "")), rng.choice("1AI")
        top = self._levels[0].style
        size = max(top.size, self._style.size + 2 * (not label))
        style = (
            top
            if label and rng.random() < 0.5 and top != self._style
            else top._replace(size=size, bold=True, uppercase=True, centered=True, decoration="")
        )
        title_design = LevelDesign(style, label_on_own_line=rng.random() < 0.5, starts_page=True)
        child_design = self._levels[0]._replace(starts_page=False)
        if style == top or child_design.number_format[:1] != "{":
            child_design = LevelDesign(self._style._replace(bold=True), "{1}.")
        for value in range(1, rng.randint(2, 4)):
            typesetter.start_page()
            if not label or rng.random() < 0.3:
                typesetter.page_number_offset, typesetter.header = typesetter.page - 1, ""
            number = label and f"{label} {format_counter(counter_kind, value)}"
            self._write_heading(number, generate_phrase(rng, rng.randint(2, 5)), title_design, 1)
            self._body.write_section()
            for child in range(1, rng.choice((1, 1, 3, 4, 5))):
                title = generate_title(rng, True, 3) + child_design.suffix
                self._body.write_section(
                    "", self._write_heading(child_design.format_number(child, "")[0], title, child_design, 2)
                )


def _generate_slides(rng: Random) -> GeneratedDocument:
    typesetter = Typesetter(_SLIDE_SIZE, 36, 1.3)
    body = TextStyle("sans", rng.choice((14, 16, 18, 20)))
    title_style = body._replace(
        size=body.size + rng.randint(6, 14), bold=rng.random() < 0.6, centered=rng.random() < 0.3
    )
    title, headings, has_dividers = generate_phrase(rng, rng.randint(2, 6)), [], rng.random() < 0.35
    lead_in_probability, bullet = rng.choice((0, 0.3, 1)), rng.choice(("• ", "• ", ""))
    typesetter.y = 130
    typesetter.write_text(title, title_style._replace(size=title_style.size + 10, centered=True))
    typesetter.write_text(generate_name(rng), body._replace(centered=True))
    for index in range(rng.randint(4, 12)):
        typesetter.start_page()
        is_divider = has_dividers and index % 4 == 0
        text = generate_title(rng, max_word_count=6)
        headings.append({"title": text, "page": typesetter.page, "level": 1 + (has_dividers and not is_divider)})
        typesetter.y += 140 * is_divider
        typesetter.write_text(text, title_style._replace(size=title_style.size + 4 * is_divider))
        for row in range(0 if is_divider else rng.randint(2, 4)):
            typesetter.add_space(0.6 * body.size)
            if not row and rng.random() < lead_in_probability:
                typesetter.write_text(
                    generate_title(rng, max_word_count=4), body._replace(bold=True, size=body.size + 2)
                )
            typesetter.write_text(bullet + generate_phrase(rng, rng.randint(2, 9)), body)
    pdf = typesetter.to_bytes()
    labels = {"title": title, "cover": [1], "headings": headings, "optional": [], "pages": typesetter.page - 1}
    return GeneratedDocument(pdf, labels)
