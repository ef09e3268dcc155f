"""The text between headings, with the elements that resemble headings and are not."""

from collections.abc import Callable
from random import Random

from training.synthetic.text import format_counter, generate_paragraph, generate_phrase, generate_title, generate_word
from training.synthetic.typesetter import TextStyle, Typesetter


class BodyWriter:
    """Each document favors a few kinds of element, as real ones do."""

    def __init__(self, rng: Random, typesetter: Typesetter, style: TextStyle) -> None:
        self._rng, self._typesetter, self._style = rng, typesetter, style
        self._bold = style._replace(bold=style.family != "mono")
        self.paragraph_gap = style.size * rng.choice((0.3, 0.5, 0.7, 0.7, 1.0, 1.2))
        self._max_paragraph_count = rng.choice((1, 1, 2, 3, 4))
        self._element_probability = rng.choice((0.0, 0.15, 0.3, 0.5))
        self._elements: list[Callable[[], None]] = rng.sample(
            [
                *(self._write_list, self._write_list, self.write_table, self.write_table, self._write_figure),
                *(self._write_admonition, self._write_emphasized_sentence, self._write_editorial_note),
                *(self._write_fields, self._write_definitions, self._write_formula),
            ],
            4,
        )
        self.paragraph_numbering = rng.choices(("", "continuous", "by section"), (75, 10, 15))[0]
        self._paragraph_count = self._caption_count = 0

    def write_section(self, counter: str = "", prefix: tuple[str, TextStyle] | None = None) -> None:
        """Write a section's own text. Its paragraphs may be numbered under `counter`; `prefix` is a run-in heading."""
        rng = self._rng
        for index in range(rng.randint(1, self._max_paragraph_count)):
            text = generate_paragraph(rng, rng.choice((1, 2, 2, 3, 4, 5)))
            self._paragraph_count += 1
            if index:
                self._typesetter.add_space(self.paragraph_gap)
            if self.paragraph_numbering == "continuous" and not prefix:
                text = f"{self._paragraph_count}. {text}"
            elif self.paragraph_numbering == "by section" and counter[-1:].isdigit() and not prefix:
                text = f"{counter}.{index + 1} {text}"
            self._typesetter.write_text(text, self._style, prefix)
            prefix = None
            if rng.random() < self._element_probability:
                self._typesetter.add_space(self.paragraph_gap)
                rng.choice(self._elements)()

    def _write_paragraph(self, text: str, style: TextStyle | None = None, prefix: str = "") -> None:
        self._typesetter.write_text(text, style or self._style, (prefix, self._bold) if prefix else None)
        self._typesetter.add_space(self.paragraph_gap / 2)

    def _write_list(self) -> None:
        rng = self._rng
        template, kind = rng.choice((("•", "1"), ("-", "1"), ("{}.", "1"), ("{})", "a"), ("({})", "i"), ("({})", "1")))
        is_short = rng.random() < 0.5
        style = (self._bold if is_short and rng.random() < 0.35 else self._style)._replace(
            indent=rng.choice((0, 14, 24))
        )
        if rng.random() < 0.6:
            self._write_paragraph(f"{generate_phrase(rng, rng.randint(4, 10))}:")
        for value in range(1, rng.randint(3, 6)):
            text = generate_title(rng) if is_short else generate_phrase(rng, rng.randint(6, 25)) + rng.choice(".;")
            self._write_paragraph(f"{template.format(format_counter(kind, value))} {text}", style)

    def _write_caption(self, label: str) -> None:
        self._caption_count += 1
        text = f"{label} {self._caption_count}{self._rng.choice(':.')} {generate_title(self._rng)}"
        self._write_paragraph(text, self._bold._replace(centered=self._paragraph_count % 2 == 0))

    def write_table(self) -> None:
        rng = self._rng
        column_count, is_ruled = rng.randint(2, 4), rng.random() < 0.6
        self._typesetter.reserve_space(9 * self._style.size)
        if rng.random() < 0.6:
            self._write_caption("Table")
        self._typesetter.write_row([generate_word(rng)[:7].title() for _ in range(column_count)], self._bold, is_ruled)
        for _ in range(rng.randint(2, 6)):
            numbers = [str(rng.randint(1, 9000)) for _ in range(column_count - 1)]
            self._typesetter.write_row([generate_word(rng)[:7].title(), *numbers], self._style, is_ruled)

    def _write_figure(self) -> None:
        rng, typesetter = self._rng, self._typesetter
        typesetter.reserve_space(150)
        style = TextStyle(
            "sans", self._style.size * rng.uniform(0.7, 1.3), rng.random() < 0.5, False, 0, rng.random() < 0.4
        )
        for row in range(rng.randint(2, 6)):
            label = rng.choice((generate_word(rng).title(), generate_word(rng).upper(), f"{rng.randint(1, 99)} kV"))
            x = typesetter.left + rng.uniform(0.1, 0.7) * typesetter.column_width
            typesetter.draw_text(x, typesetter.y + 18 + 18 * row, label, style)
        typesetter.y += 120
        self._write_caption("Figure")

    def _write_admonition(self) -> None:
        label = self._rng.choice(("Note", "WARNING", "Caution", "Important", "Tip"))
        if self._rng.random() < 0.5:
            self._write_paragraph(generate_paragraph(self._rng, 2), prefix=f"{label}:")
        else:
            self._write_paragraph(label, self._bold)
            self._write_paragraph(generate_paragraph(self._rng, 1))

    def _write_emphasized_sentence(self) -> None:
        self._write_paragraph(generate_paragraph(self._rng, 1), self._bold)

    def _write_editorial_note(self) -> None:
        rng = self._rng
        text = f"({generate_phrase(rng, 3)}, {rng.randint(1, 28)} {generate_word(rng)} {rng.randint(1980, 2030)})"
        self._write_paragraph(text, self._style._replace(italic=True, uppercase=self._max_paragraph_count > 2))

    def _write_fields(self) -> None:
        for _ in range(self._rng.randint(2, 4)):
            self._write_paragraph(
                generate_title(self._rng, max_word_count=4), prefix=f"{generate_word(self._rng).title()}:"
            )

    def _write_definitions(self) -> None:
        for _ in range(self._rng.randint(2, 4)):
            text = f"means {generate_paragraph(self._rng, 1).lower()}"
            self._write_paragraph(text, prefix=f"“{generate_title(self._rng, True, 2)}”")

    def _write_formula(self) -> None:
        text = (
            f"{generate_word(self._rng)[:3].upper()} = {self._rng.randint(2, 99)} x {generate_word(self._rng)[:2]} + 1"
        )
        self._write_paragraph(text, self._style._replace(italic=True, centered=True))
