"""Generated documents with the kinds of furniture and of edge content that labelled documents seldom have.

Pages are built as lines, without a PDF. Each kind is a function that draws on one page.
"""

import random
import string
from collections.abc import Callable

from refinedoc_loaders.model.lines import Cell, Line
from refinedoc_loaders.model.page import ExtractedPage
from refinedoc_loaders.model.style import Style
from training.furniture_samples import LabelledPage, renumber_pages

_CHARACTER_WIDTH_EM = 0.48
_PAGE_COUNTS = (1, 1, 2, 2, 2, 3, 3, 4, 4, 5, 6, 8, 10, 14)
_MAX_ATTACHMENT_PAGE_COUNT = 7
_PAGE_NUMBER_FORMATS = ("{}", "{}", "{}", "- {} -", "Page {}", "Page {} of 40", "{} | Page", "A-{}", "{}/40", "[{}]")
_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii", "xiii", "xiv")
_DIVISION_FORMATS = (
    "Article {}",
    "Chapitre {}",
    "ANNEXURE – {}",
    "Exhibit 31.{}",
    "§ {}",
    "Table {}",
    "第{}条",
    "Appendix {}",
)

_WORD_RNG = random.Random(0)
_WORDS = ["".join(_WORD_RNG.choices(string.ascii_lowercase, k=_WORD_RNG.randint(3, 8))) for _ in range(5000)]
_MEAN_WORD_LENGTH = 6.5  # with its space

Rows = list[list[str]]  # the cell texts of each row, from the top down


class Document:
    """The random design of one document, and the page that is being drawn."""

    def __init__(self, rng: random.Random, has_geometry: bool, min_page_count: int) -> None:
        self.rng, self.has_geometry = rng, has_geometry
        self.page_count = rng.choice([count for count in _PAGE_COUNTS if count >= min_page_count])
        self.is_slide = has_geometry and rng.random() < 0.15
        self.width, self.height = rng.choice(
            [(720, 540), (960, 540), (842, 595)] if self.is_slide else [(612, 792), (595, 842), (420, 595)]
        )
        self.style = Style("Body", rng.choice([10, 12, 14, 18] if self.is_slide else [8, 9, 10, 10, 11, 12]))
        self.spacing = self.style.size * rng.choice([1.15, 1.2, 1.2, 1.3, 1.4, 1.5, 2])
        self.left = rng.uniform(0.04, 0.14) * self.width
        self.first_number = rng.choice([1, 1, 1, rng.randint(2, 400)])
        self.number_format = rng.choice(_PAGE_NUMBER_FORMATS)
        self.has_roman_numbers = rng.random() < 0.08
        self.sections: list[tuple[int, str]] = []  # the number and title for each page
        while len(self.sections) < self.page_count:
            number = self.sections[-1][0] + 1 if self.sections else 1
            self.sections += [(number, self.generate_title())] * rng.choice([1, 2, 2, 3, 3, 4, 6, 9])
        self.index, self.y = 0, 0.0
        self.lines: list[tuple[Line, bool]] = []
        self._constants: dict[str, str] = {}
        self._seed = rng.random()

    @property
    def starts_section(self) -> bool:
        return not self.index or self.sections[self.index] != self.sections[self.index - 1]

    @property
    def page_number(self) -> str:
        return _ROMAN[self.index] if self.has_roman_numbers else str(self.first_number + self.index)

    @property
    def page_label(self) -> str:
        return self.page_number if self.has_roman_numbers else self.number_format.format(self.page_number)

    def get_design_rng(self, name: str) -> random.Random:
        """Return a generator that gives the same values on every page."""
        return random.Random(f"{self._seed} {name}")

    def get_constant(self, name: str, max_word_count: int = 5) -> str:
        if name not in self._constants:
            self._constants[name] = self.generate_title(max_word_count)
        return self._constants[name]

    def generate_words(self, length: int) -> str:
        return " ".join(self.rng.choices(_WORDS, k=max(round(length / _MEAN_WORD_LENGTH), 1)))

    def generate_title(self, max_word_count: int = 4) -> str:
        words = self.generate_words(6 * self.rng.randint(1, max_word_count))
        return self.rng.choice([str.title, str.title, str.capitalize, str.upper])(words)

    def draw_row(self, texts: list[str], style: Style, is_furniture: bool = False, alignment: float = 0.0) -> None:
        """Draw one row at `y` and advance. Several cells span the text width; `alignment` positions a single cell."""
        cells = []
        for index, text in enumerate(texts):
            width = len(text) * _CHARACTER_WIDTH_EM * style.size
            position = index / (len(texts) - 1) if len(texts) > 1 else alignment
            x0 = self.left + position * max(self.width - 2 * self.left - width, 0)
            cells.append(Cell(text, x0, x0 + width))
        box = cells[0].x0, self.y, cells[-1].x1, self.y + 1.1 * style.size
        self.lines.append((Line(" ".join(texts), *box, style, tuple(cells) if len(cells) > 1 else ()), is_furniture))
        self.y += self.spacing if style.size == self.style.size and not is_furniture else 1.25 * style.size

    def draw_paragraph(self, max_y: float) -> None:
        length = int((self.width - 2 * self.left) / _CHARACTER_WIDTH_EM / self.style.size) - 6
        line_count = self.rng.randint(1, 7)
        for index in range(line_count):
            if self.y + self.style.size > max_y:
                return
            is_last = index == line_count - 1
            text = self.generate_words(self.rng.randint(8, length) if is_last else length) + "." * is_last
            self.draw_row([text if index else text.capitalize()], self.style)
        self.y += self.get_design_rng("paragraph").choice([0, 0.5, 0.7, 1]) * self.spacing

    def draw_table_rows(self, column_count: int, max_y: float) -> None:
        is_numeric, padding = self.get_design_rng("table").random() < 0.7, self.get_design_rng("padding").uniform(0, 14)
        while self.y + self.style.size < max_y:
            values = [
                f"{self.rng.randint(1, 99999):,}" if is_numeric else self.generate_words(4)
                for _ in range(column_count - 1)
            ]
            self.draw_row([self.generate_title(2), *values], self.style)
            self.y += padding

    def get_heading_style(self, name: str, ratios: tuple[float, ...] = (1, 1, 1.1, 1.2, 1.4, 1.8)) -> Style:
        rng = self.get_design_rng(name)
        ratio = rng.choice(ratios)
        return Style("Heading", self.style.size * ratio, bold=ratio == 1 or rng.random() < 0.7)


# Furniture. Each function returns the rows for the current page; `name` is "header" or "footer".


def _get_page_number(document: Document, name: str) -> Rows:
    return [[document.page_label]]


def _get_constant_text(document: Document, name: str) -> Rows:
    text = document.get_constant(name)
    sentence = (
        f"{document.get_constant(name + 'sentence', 12).capitalize()} {text.lower()}."
        if document.page_count > 1
        else text
    )
    return [[document.get_design_rng(name).choice([text, text, text, f"{text} 2024", f"{text} 3 May 2021", sentence])]]


def _get_division_name(document: Document, name: str) -> Rows:
    """The number of the division does not count the pages."""
    text = document.get_design_rng(name).choice(["Exhibit 12: {}", "Chapter 6: {}", "Appendix 2 – {}", "Part 3 {}"])
    return [[text.format(document.get_constant(name))]] * (document.page_count > 3)


def _get_text_with_page_number(document: Document, name: str) -> Rows:
    rng = document.get_design_rng(name)
    is_mirrored = rng.random() < 0.5 and document.index % 2 == 0
    title = rng.choice([document.get_constant(name), document.sections[document.index][1], document.generate_title()])
    separator, is_number_first = rng.choice([" | ", " – ", " • ", " ", None, None, None]), rng.random() < 0.2
    cells = [document.get_constant(name + "even") if is_mirrored else title, document.page_number]
    cells = [document.get_constant(name + "left", 2)] * (rng.random() < 0.3) + cells
    cells = cells[::-1] if is_mirrored != is_number_first else cells
    return [[separator.join(cells)] if separator else cells]


def _get_alternating_text(document: Document, name: str) -> Rows:
    if document.page_count < 4:
        return []
    is_blank = document.index % 2 == 0 and document.get_design_rng(name).random() < 0.25 and document.page_count > 5
    return [] if is_blank else [[document.get_constant(f"{name}{document.index % 2}")]]


def _get_section_name(document: Document, name: str) -> Rows:
    number, title = document.sections[document.index]
    rng = document.get_design_rng(name)
    if document.starts_section or (number == 1 and rng.random() < 0.3):
        return []
    rng = document.get_design_rng(name + "format")
    return [
        [
            rng.choice(
                [
                    title,
                    title,
                    title.upper(),
                    f"{number} - {title}",
                    f"{title} (continued)",
                    f"{title} (continued)",
                    f"Chapter {number}: {title}",
                ]
            )
        ]
    ]


def _get_last_section_name(document: Document, name: str) -> Rows:
    """Only the last section has a header, which repeats its heading."""
    section = document.sections[document.page_count - 1]
    has_header = document.sections[document.index] == section and not document.starts_section
    return [[section[1]]] * (has_header and document.sections.index(section) > 1)


def _get_topic_name(document: Document, name: str) -> Rows:
    """Odd pages name a heading within the page, and even pages name the chapter."""
    if document.page_count < 5:
        return []
    return [
        [
            document.get_constant(f"topic{document.index}")
            if document.index % 2
            else document.get_constant(f"chapter{document.index // 6}")
        ]
    ]


def _get_counted_rows(document: Document, name: str) -> Rows:
    rows = [[f"{document.get_constant(name + str(index), 1).lower()} {document.page_number}"] for index in range(2)]
    return rows[: document.get_design_rng(name).randint(1, 2)] * (document.page_count > 2)


def _get_two_parts(document: Document, name: str) -> Rows:
    rng = document.get_design_rng(name)
    number, title = document.sections[document.index]
    right = rng.choice(
        [title, f"Section {number}: {title}", document.generate_title(3), document.get_constant("right", 3)]
    )
    left = rng.choice(
        [document.get_constant(name, 4)] * 3
        + [f"Chapter {1 + number // 3}: {document.get_constant(f'chapter{number // 3}')}"]
    )
    cells = [left, right]
    return [cells[::-1] if rng.random() < 0.3 and document.index % 2 else cells]


def _get_navigation_bar(document: Document, name: str) -> Rows:
    rng = document.get_design_rng(name)
    tabs = [document.get_constant(f"tab{index}", 1) for index in range(rng.randint(4, 8))]
    rows = [tabs + [document.page_number] * (rng.random() < 0.5)]
    if rng.random() < 0.4:  # the subsections of the current section
        number = document.sections[document.index][0]
        rows.append([document.get_constant(f"tab{number}.{index}", 1) for index in range(3)])
    return rows * (document.page_count > 2)


def _get_title_block(document: Document, name: str) -> Rows:
    rng = document.get_design_rng(name)
    fields = ["", "", ": 3", ": 4 May 2023", ": AB-012", ": " + document.get_constant("owner", 1)]
    rows = [
        [document.get_constant(f"{name}{row}.{column}", 2) + rng.choice(fields) for column in range(rng.randint(1, 3))]
        for row in range(rng.randint(2, 7))
    ]
    if rng.random() < 0.7:
        rng.choice(rows)[-1] = f"Page {document.page_number} of 40"
    return rows * (document.page_count > 1)


def _get_stacked_rows(document: Document, name: str) -> Rows:
    rng = document.get_design_rng(name + "stack")
    rows = [[document.get_constant(f"{name}{index}", 7)] for index in range(rng.randint(1, 3))]
    rows.insert(
        rng.choice([0, len(rows)]),
        [
            rng.choice(
                [
                    document.page_label,
                    document.get_constant("last"),
                    f"{document.get_constant('last', 1)} {document.page_number}",
                ]
            )
        ],
    )
    return rows * (document.page_count > 1)


def _get_spread_numbers(document: Document, name: str) -> Rows:
    number = 2 * (document.first_number + document.index)
    middle = [document.get_constant(name, 3)] * document.get_design_rng(name).randint(0, 2)
    return [[str(number), *middle, str(number + 1)]] * (document.page_count > 2)


def _get_serial_number(document: Document, name: str) -> Rows:
    step = document.get_design_rng(name).choice([0, 1])
    template = document.get_design_rng(name).choice(["ABC-00{}", "{}.2", "Reference ID: {}"])
    return [[template.format(44100 + step * document.index)]] * (document.page_count > 2)


def _get_attachment_furniture(document: Document, name: str) -> Rows:
    """Each section is an attachment with its own text, and page numbers that restart."""
    section = document.sections[document.index]
    number, count = document.index - document.sections.index(section) + 1, document.sections.count(section)
    return [[document.get_constant(f"{name}{section[0]}"), f"Page {number} of {count}"]]


def _get_imprint(document: Document, name: str) -> Rows:
    rng = document.get_design_rng(name)
    text = rng.choice(
        ["© 2021 {}", "Copyright 2019 {}. All rights reserved.", "doi:10.1000/{}.12", "{} ISSN 1234-5678"]
    )
    return [[text.format(document.get_constant(name, 2))]] * (not document.index or rng.random() < 0.6)


_SHARED_KINDS = [
    _get_constant_text,
    _get_constant_text,
    _get_text_with_page_number,
    _get_text_with_page_number,
    _get_alternating_text,
    _get_stacked_rows,
    _get_counted_rows,
    _get_page_number,
]
_HEADER_KINDS = [*_SHARED_KINDS, _get_constant_text, _get_section_name, _get_section_name, _get_last_section_name]
_FOOTER_KINDS = [*_SHARED_KINDS, *[_get_page_number] * 4, _get_spread_numbers, _get_attachment_furniture]
_GEOMETRY_KINDS = [
    _get_division_name,
    _get_two_parts,
    _get_two_parts,
    _get_navigation_bar,
    _get_title_block,
    _get_title_block,
    _get_serial_number,
    _get_imprint,
]


# Content. Each function draws the start of the body, which may end at `max_y`.


def _draw_nothing(document: Document, max_y: float) -> None:
    pass


def _draw_heading(document: Document, text: str, style: Style) -> None:
    rng = document.get_design_rng("heading")
    document.draw_row([text], style, alignment=rng.choice([0, 0, 0, 0.5, 1]))
    document.y += rng.uniform(0.2, 2) * document.style.size


def _draw_numbered_heading(document: Document, max_y: float) -> None:
    rng = document.get_design_rng("numbered")
    template = rng.choice([*_DIVISION_FORMATS, *[document.get_constant("unit", 1) + " {}"] * 3 * document.has_geometry])
    number = _ROMAN[document.index].upper() if rng.random() < 0.2 else document.index + rng.choice([1, 1, 7])
    suffix = " " + document.generate_title() if rng.random() < 0.3 else ""
    gap = rng.uniform(0, 3) * document.style.size if template in _DIVISION_FORMATS else 0
    _draw_heading(document, template.format(number) + suffix, document.get_heading_style("numbered"))
    document.y += gap


def _draw_counted_heading(document: Document, max_y: float) -> None:
    """A heading that counts the pages as a page number does, on pages that have a page number too."""
    _draw_heading(
        document, f"{document.get_constant('unit', 1)} {document.index + 7}", document.get_heading_style("counted")
    )


def _draw_division_word(document: Document, max_y: float) -> None:
    document.draw_row(
        [document.get_design_rng("word").choice(["CHAPTER", "Part", "Lesson"])], document.get_heading_style("word")
    )
    document.y += document.get_design_rng("word").uniform(0, 20)
    _draw_heading(document, document.generate_title(2), document.get_heading_style("title", (1.4, 2)))


def _draw_recurring_heading(document: Document, max_y: float) -> None:
    text = document.get_constant(f"recurring{document.rng.randrange(4)}", 1)
    _draw_heading(document, text, document.get_heading_style("recurring"))


def _draw_slide_title(document: Document, max_y: float) -> None:
    is_constant = document.get_design_rng("slide").random() < 0.25
    text = document.get_constant("slide") if is_constant else document.sections[document.index][1]
    _draw_heading(document, text, document.get_heading_style("slide", (1.5, 2, 2.4)))


def _draw_table(document: Document, max_y: float) -> None:
    """A table whose header row is at the top of every page."""
    rng = document.get_design_rng("columns")
    column_count, has_dates = rng.randint(3, 7), rng.random() < 0.3
    if rng.random() < 0.4 and not document.index:
        _draw_heading(
            document, document.generate_title(7), rng.choice([document.style, document.get_heading_style("table")])
        )
    rng = document.get_design_rng("header row")
    cells = [
        f"31/12/20{24 - n}" if has_dates and n else document.get_constant(f"column{n}", 1) for n in range(column_count)
    ]
    document.draw_row(
        cells, document.style._replace(bold=rng.random() < 0.6, size=document.style.size * rng.choice([0.8, 1, 1]))
    )
    document.y += document.get_design_rng("padding").uniform(0, 14) + rng.uniform(0, 6)
    document.draw_table_rows(column_count, document.rng.choice([max_y, max_y, max_y / 2]))


def _draw_statement(document: Document, max_y: float) -> None:
    """A company name above each financial statement, after some pages of text."""
    if document.index >= document.page_count // 2:
        style = document.get_heading_style("statement", (1, 1, 1.1, 1.3))
        alignment = document.get_design_rng("statement").choice([0, 0.5, 0.5])
        if not document.lines:
            document.y *= document.get_design_rng("statement top").choice([1, 0.4])
        title = document.rng.choice(
            [document.generate_title(6), document.get_constant(f"statement{document.index // 2}", 6)]
        )
        for text in (document.get_constant("company", 3), title, "(In millions)"):
            document.draw_row([text], style, alignment=alignment)
            document.y += document.get_design_rng("statement gap").choice([0, 0, 4, 8])
        document.y += document.style.size
        document.draw_table_rows(3, max_y)


def _draw_table_title(document: Document, max_y: float) -> None:
    """The title of a table that continues over some pages, at the height where the body of the others starts."""
    rng = document.get_design_rng("table title")
    start, length = rng.randint(2, 5), rng.choice([2, 3, 4, 6, 14])
    if start <= document.index < start + length:
        text = rng.choice(["", "Table 4. "]) + document.get_constant("table")
        _draw_heading(document, text, document.style._replace(bold=rng.random() < 0.5))


def _draw_paragraph_end(document: Document, max_y: float) -> None:
    if document.index or document.page_count == 1:
        document.draw_row([document.generate_words(document.rng.randint(10, 60)) + "."], document.style)
        document.y += document.rng.uniform(0.3, 2) * document.style.size
        _draw_heading(document, document.generate_title(), document.get_heading_style("next"))


def _draw_distant_heading(document: Document, max_y: float) -> None:
    """A short bold heading or a caption in the body size, above a figure or a wide gap."""
    if document.rng.random() < 0.5:
        document.draw_row([document.generate_title(2).capitalize()], document.style._replace(bold=True))
    else:
        caption = document.rng.choice(["Table {}", "Table {}:", "Figure {}."]).format(document.rng.randint(1, 20))
        document.draw_row(
            [f"{caption} {document.generate_title(6).capitalize()} {document.rng.choice(['', 'in 2021'])}"],
            document.style,
        )
    document.y += document.rng.uniform(0.5, 4) * document.style.size


def _draw_entries(document: Document, max_y: float) -> None:
    """Contents entries or the answers of a questionnaire: widely spaced rows that end with a number."""
    rng = document.get_design_rng("entries")
    leader, padding, style = (
        rng.choice(["", " . . . . . . . ."]),
        rng.uniform(0, 3),
        document.style._replace(bold=rng.random() < 0.3),
    )
    while document.y + document.style.size < max_y:
        document.draw_row([document.generate_title(6) + leader, str(document.rng.randint(1, 300))], style)
        document.y += padding * style.size


def _draw_totals(document: Document, max_y: float) -> None:
    document.y = max_y - document.style.size
    values = [
        str(document.rng.choice([document.rng.randint(1, 999), document.rng.randint(1, 999) / 10]))
        for _ in range(document.rng.randint(3, 7))
    ]
    document.draw_row([document.get_constant("total", 1), *values], document.style)


def _draw_numeric_row(document: Document, max_y: float) -> None:
    """A row of figures, one of which happens to count the pages."""
    values = [str(document.rng.randint(0, 20)) for _ in range(document.get_design_rng("values").randint(2, 4))]
    values.insert(document.get_design_rng("values").choice([0, len(values)]), document.page_number)
    document.y = max_y - document.style.size
    document.draw_row(values, document.style)


def _draw_last_sentence(document: Document, max_y: float) -> None:
    """The end of a footnote or a paragraph, near the bottom edge."""
    style = document.style._replace(size=document.style.size * document.rng.choice([0.8, 0.9, 1]))
    document.y = max_y - style.size
    document.draw_row([document.generate_words(document.rng.randint(25, 70)) + "."], style)


def _draw_title(document: Document, max_y: float) -> None:
    if not document.index:
        _draw_heading(document, document.generate_title(7), document.get_heading_style("title", (1, 1.2, 1.5, 2, 3)))


def _draw_form(document: Document, max_y: float) -> None:
    _draw_heading(
        document,
        document.get_constant("form"),
        document.get_design_rng("form").choice([document.style, document.get_heading_style("form")]),
    )
    for index in range(document.get_design_rng("form").randint(6, 20)):
        if document.y < max_y - 3 * document.spacing:
            document.draw_row(
                [f"{document.get_constant(f'field{index}', 2)} {document.rng.randint(1, 9999)}.50"], document.style
            )
    document.y = max_y - document.style.size
    document.draw_row([document.get_constant("closing", 6)], document.style)


def _draw_footnotes(document: Document, max_y: float) -> None:
    rng = document.get_design_rng("footnotes")
    style = document.style._replace(size=document.style.size * rng.choice([0.7, 0.8, 0.9]))
    count = rng.choice([1, 1, document.rng.randint(1, 3)])
    source = document.get_constant("source")
    templates = [
        "{} Ibid.",
        f"{{}} See {source}, section {document.rng.randint(1, 40)}.",
        f"{{}} {source}, 2019, doi:10.1000/{document.rng.randint(1, 999)}",
        f"{{}} See https://example.org/{document.generate_words(5)} for the data.",
    ]
    template = rng.choice(templates + [f"* {source}", f"Source: {source}"] * document.has_geometry)
    document.y = max_y - 1.25 * style.size * count
    for index in range(count):
        document.draw_row([template.format(count * document.index + index + 1)], style)


ContentKind = Callable[[Document, float], None]
_CONTENT_KINDS: list[ContentKind] = [
    *[_draw_nothing] * 6,
    *[_draw_numbered_heading] * 2,
    _draw_counted_heading,
    _draw_paragraph_end,
    _draw_title,
    _draw_form,
]
_GEOMETRY_CONTENT_KINDS: list[ContentKind] = [
    *[_draw_table] * 3,
    _draw_distant_heading,
    _draw_distant_heading,
    _draw_entries,
    _draw_statement,
    _draw_statement,
    _draw_table_title,
    _draw_table_title,
    _draw_recurring_heading,
    _draw_division_word,
]


def generate_document(rng: random.Random, has_geometry: bool) -> list[LabelledPage]:
    """Without `has_geometry`, the document has only the kinds that text and line order can distinguish."""
    header_kind = (
        rng.choice(
            _HEADER_KINDS
            + [*_GEOMETRY_KINDS, _get_topic_name, _get_topic_name, *[_get_section_name, _get_constant_text] * 2]
            * has_geometry
        )
        if rng.random() < 0.6
        else None
    )
    has_sections = header_kind in (_get_section_name, _get_last_section_name)
    document = Document(rng, has_geometry, min_page_count=6 if has_sections else 1 if has_geometry else 2)
    footer_kind = rng.choice(_FOOTER_KINDS + _GEOMETRY_KINDS * has_geometry) if rng.random() < 0.7 else None
    content_kind = rng.choice(_CONTENT_KINDS + _GEOMETRY_CONTENT_KINDS * has_geometry)
    if document.is_slide and rng.random() < 0.7:
        content_kind = _draw_slide_title
    if content_kind in (_draw_form, _draw_counted_heading):
        header_kind, footer_kind = (
            None,
            _get_page_number if content_kind is _draw_counted_heading or rng.random() < 0.5 else None,
        )
    if not has_geometry and header_kind is _get_counted_rows and footer_kind is _get_page_number:
        footer_kind = _get_counted_rows  # the header would be indistinguishable from `_draw_counted_heading`
    if content_kind is _draw_table_title and header_kind is not None and rng.random() < 0.5:
        header_kind = None
    has_bottom_content = content_kind is not _draw_form and rng.random() < 0.35
    draw_bottom = rng.choice(
        [_draw_footnotes, _draw_footnotes, _draw_footnotes, _draw_totals, _draw_numeric_row, _draw_last_sentence]
    )
    has_cover = document.page_count > 2 and rng.random() < 0.2
    fill_ratio = rng.choice([1, 1, 1, 0.5, 0.3] if has_geometry else [1, 0.3, 0.15, 0.05, 0])
    top, bottom = (rng.uniform(0.02 if rng.random() < 0.3 else 0.06, 0.12) * document.height for _ in range(2))
    noise_rate = rng.choice([0, 0, 0, 0, 0.3]) if document.page_count > 4 else 0
    pages = []
    for index in range(document.page_count):
        document.index, document.lines = index, []
        is_cover = has_cover and not document.index
        body_top = max(top, _draw_furniture(document, header_kind, "header", noise_rate))
        header_lines, document.lines = document.lines, []
        max_y = document.height - max(bottom, _draw_furniture(document, footer_kind, "footer", noise_rate))
        footer_lines, document.lines = document.lines, [] if is_cover else header_lines
        document.y = body_top
        has_heading = has_sections and document.starts_section
        if has_heading and document.get_design_rng("position").random() < 0.4:
            # The heading has the position and style of the headers that repeat it.
            _draw_furniture(document, lambda document, name: [[document.sections[document.index][1]]], "header", 0)
            document.lines[-1], document.y = (document.lines[-1][0], False), body_top
        elif has_heading:
            number, title = document.sections[document.index]
            prefix = document.get_design_rng("prefix").choice(["", "", f"Chapter {number}: ", f"{number} "])
            _draw_heading(document, prefix + title, document.get_heading_style("section"))
        else:
            content_kind(document, max_y - 5 * document.style.size * has_bottom_content)
        end_y = min(
            document.y
            + 2 * document.spacing * rng.random()
            + fill_ratio * (not is_cover or rng.random()) * (max_y - body_top),
            max_y - 5 * document.style.size * has_bottom_content,
        )
        if not has_geometry:
            end_y = max(end_y, document.y + document.style.size)  # no page is without a body
        while document.y + document.style.size <= end_y:
            document.draw_paragraph(end_y)
        if header_kind is _get_topic_name:
            _draw_heading(
                document, document.get_constant(f"topic{document.index}"), document.get_heading_style("topic")
            )
            document.draw_paragraph(max_y)
        if has_bottom_content:
            draw_bottom(document, max_y)
        if (
            has_geometry
            and footer_kind is _get_page_number
            and document.page_label.isdecimal()
            and document.page_count > 3
            and rng.random() < 0.1
        ):
            document.y = footer_lines[0][0].top  # the body extends to the height of the page number
            document.draw_row(
                [document.generate_words(rng.randint(20, 60)).capitalize()],
                document.style._replace(size=document.style.size * rng.choice([1, 1.4])),
            )
        lines = document.lines + footer_lines * (not is_cover)
        page = ExtractedPage(document.index + 1, document.width, document.height, [line for line, _ in lines])
        pages.append(LabelledPage(page, [is_furniture for _, is_furniture in lines]))
    return pages


def generate_bundle(rng: random.Random) -> list[LabelledPage]:
    """Return several documents in one file, such as a data sheet and its package drawings."""
    parts = [generate_document(rng, has_geometry=True) for _ in range(rng.randint(2, 4))]
    return renumber_pages(
        [page for part in parts if len(part) < _MAX_ATTACHMENT_PAGE_COUNT or part is parts[0] for page in part]
    )


def _draw_furniture(
    document: Document, kind: Callable[[Document, str], Rows] | None, name: str, noise_rate: float
) -> float:
    """Draw the header or footer, and return the distance from the edge at which the body may start."""
    if kind is None:
        return 0.0
    rng, rows = document.get_design_rng(name + "style"), kind(document, name)
    # Large text is furniture only if many pages have it.
    may_be_large = document.page_count > 5 and not document.is_slide
    ratio = rng.choice(
        [0.7, 0.8, 0.9]
        + [1, 1] * (document.page_count > 1 or kind in (_get_page_number, _get_imprint))
        + [1.2, 1.5] * may_be_large
    )
    style = Style(
        rng.choice(["Body", "Margin"]),
        min(ratio * document.style.size, 16),
        bold=rng.random() < 0.2,
        color=rng.choice([0, 0, 0x555555]),
    )
    style = document.style if document.page_count > 2 and rng.random() < 0.2 else style
    distance, gap = (
        rng.uniform(0.015, rng.choice([0.06, 0.06, 0.11, 0.11] if len(rows) < 3 else [0.06])) * document.height,
        rng.uniform(0.8, 3.5) * document.style.size,
    )
    alignment, padding = rng.choice([0, 0, 0.5, 1]), rng.choice([0, 0, 3, 6]) if len(rows) < 6 else 0
    height = max(len(rows), 1) * (1.25 * style.size + padding)
    document.y = distance if name == "header" else document.height - distance - height
    for cells in rows:
        if document.rng.random() < noise_rate:
            cells = [_misspell(text, document.rng) for text in cells]
        document.y += document.rng.uniform(-5, 5) * noise_rate
        document.draw_row(cells, style, is_furniture=True, alignment=alignment)
        document.y += padding
    return distance + height + gap


def _misspell(text: str, rng: random.Random) -> str:
    """Return `text` with the errors of a scanner's text layer. Short texts are unchanged."""
    characters = list(text)
    for _ in range(len(text) // 12):
        characters[rng.randrange(len(text))] = rng.choice("1lnre")
    return "".join(characters)
