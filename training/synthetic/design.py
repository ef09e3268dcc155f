"""Choose how a document sets and numbers each level of its headings."""

from random import Random
from typing import NamedTuple

from training.synthetic.text import format_counter, generate_word
from training.synthetic.typesetter import TextStyle

_COLORS = (0x1F4E79, 0xB03030, 0x2E7D32, 0x707070)
_KNOWN_LABELS = (
    ("Part", "Chapter", "Section", "Article"),
    ("Título", "Capítulo", "Sección", "Artículo"),
    ("Titre", "Chapitre", "Section", "Art."),
    ("Teil", "Kapitel", "Abschnitt", "§"),
    ("Title", "Chapter", "Article", "Sec."),
    ("Part", "Item", "Note", "Step"),
)
_ENUMERATORS = ("{I}.", "{A}.", "{1}.", "({a})", "({i})")


class LevelDesign(NamedTuple):
    style: TextStyle
    number_format: str = ""  # "{1}", "{A}", "{a}", "{I}" and "{i}" are its counter; "{parent}" is its parent's
    restarts: bool = True  # under each parent
    label_on_own_line: bool = False
    run_in: bool = False
    starts_page: bool = False
    suffix: str = ""

    def format_number(self, value: int, parent_counter: str) -> tuple[str, str]:
        """Return the printed number, and the part of it that a child's number repeats."""
        if not self.number_format:
            return "", ""
        counters = {kind: format_counter(kind, value) for kind in "1AaIi"}
        template = self.number_format.replace("{1}", "{digits}")
        number = template.format(parent=parent_counter, digits=value, **counters)
        return number, number.split()[-1].strip(".:-") if "{I}" not in template else str(value)


def design_levels(rng: Random, body: TextStyle, depth: int) -> list[LevelDesign]:
    """Return levels that a reader can tell apart, by their numbers or by their styles."""
    formats = _choose_number_formats(rng, depth)
    levels: list[LevelDesign] = []
    style = _choose_top_style(rng, body, is_numbered=bool(formats[0]), depth=depth)
    for index, number_format in enumerate(formats):
        # Under a number, an unnumbered heading is recognizable in the same style.
        keeps_style = rng.random() < (0.5 if number_format else 0.15 * style.bold * (style.size == body.size))
        if index and not (formats[index - 1] and keeps_style):
            style = _lower_style(rng, style, body, remaining_count=depth - index - 1)
            if style is None:
                break
        has_label = number_format[:1].isalpha() or number_format[:1] == "§"
        is_last = index == depth - 1
        run_in = is_last and style.size == body.size and not style.centered and rng.random() < (0.4 if index else 0.2)
        if is_last and not number_format and style.bold and style.size < 1.25 * body.size and rng.random() < 0.12:
            levels.append(LevelDesign(style._replace(hangs=True, centered=False, decoration=""), run_in=True))
            break
        levels.append(
            LevelDesign(
                style,
                number_format,
                restarts=not (has_label and "{parent}" not in number_format and is_last and rng.random() < 0.7),
                label_on_own_line=has_label and not run_in and rng.random() < (0.7 if style.centered else 0.2),
                run_in=run_in and style.decoration in ("", "underline") and (bool(number_format) or style.bold),
                starts_page=not index and rng.random() < (0.5 if style.size > 1.3 * body.size else 0.1),
                suffix=rng.choice(("?", ":")) if is_last and rng.random() < 0.15 else "",
            )
        )
    return levels


def _choose_number_formats(rng: Random, depth: int) -> list[str]:
    kind = rng.choices(("none", "decimal", "enumerated", "labelled", "chapters", "codes"), (30, 24, 15, 18, 9, 4))[0]
    end = rng.choice(("", "."))
    decimals = ["{parent}.{1}" + end] * depth
    if kind == "decimal":
        formats = [rng.choice(("{1}", "{1}.")), *decimals]
    elif kind == "enumerated":
        formats = [_ENUMERATORS[index] for index in sorted(rng.sample(range(len(_ENUMERATORS)), min(depth + 1, 4)))]
        if rng.random() < 0.2:
            formats[:2] = formats[1::-1]
        formats = [each.replace("({a})", rng.choice(("({a})", "{a}.", "{a})"))) for each in formats]
    elif kind == "labelled":
        labels = rng.choice(_KNOWN_LABELS) if rng.random() < 0.7 else [generate_word(rng).title() for _ in range(4)]
        end = rng.choice(("", ".", ":", " -"))
        chosen = [labels[index] for index in sorted(rng.sample(range(4), min(depth, 4)))]
        formats = [f"{label} {{{rng.choice('1I' if label != chosen[-1] else '1')}}}{end}" for label in chosen]
    elif kind == "chapters":
        formats = [
            rng.choice(("Chapter {1}", "Article {1}", "Section {1}.", generate_word(rng).title() + " {1}")),
            *decimals,
        ]
        if rng.random() < 0.3:
            formats.insert(0, "Part {I}")
    elif kind == "codes":
        formats = [
            f"{generate_word(rng).title()} {rng.choice('ABE')}{{1}}",
            rng.choice(("{parent}.{a}", "{parent}.{a}", "{parent}.{1}")),
        ]
    else:
        formats = [""] * (depth - 1) + [rng.choice(("", "", "", "{1}.", "({a})")) if depth > 1 else ""]
    numbered_count = depth if rng.random() < 0.55 else rng.randint(1, depth)
    return (formats[:numbered_count] + [""] * depth)[:depth]


def _choose_top_style(rng: Random, body: TextStyle, is_numbered: bool, depth: int) -> TextStyle:
    if body.family == "mono":
        return body._replace(uppercase=not is_numbered or rng.random() < 0.4)
    is_large = rng.random() < (0.55 if is_numbered else 0.6 + 0.1 * depth)
    style = body._replace(
        family=rng.choice((body.family, body.family, "sans")),
        size=round(body.size * rng.uniform(1.12, 2.0)) if is_large else body.size,
        bold=rng.random() < 0.8,
        color=rng.choice(_COLORS) if rng.random() < 0.3 else 0,
        uppercase=rng.random() < (0.2 if is_large else 0.55),
        centered=rng.random() < (0.12 if is_large else 0.3),
        decoration=rng.choices(("", "underline", "ruling", "fill"), (75, 5 if is_large else 20, 8, 5))[0],
    )
    return style if is_large or style.bold or style.uppercase or is_numbered else style._replace(decoration="underline")


def _lower_style(rng: Random, style: TextStyle, body: TextStyle, remaining_count: int) -> TextStyle | None:
    """Return a less prominent style that still stands out from `body`, or None if there is none."""
    flush = style._replace(centered=False, decoration=style.decoration if style.decoration == "underline" else "")
    if style.size > body.size and (rng.random() < 0.9 or not style.uppercase):
        size = (
            body.size if not remaining_count and rng.random() < 0.6 else round(rng.uniform(body.size, style.size - 1))
        )
        return flush._replace(
            size=max(size, body.size),
            bold=size <= body.size + 1 or rng.random() < 0.8,
            uppercase=style.uppercase and rng.random() < 0.3,
            color=style.color if rng.random() < 0.7 else 0,
        )
    options = []
    if style.bold and (style.uppercase or style.centered or style.decoration):
        options += [flush._replace(uppercase=False, decoration="")] * 4
    if style.bold and style.centered:
        options.append(flush)
    if (style.bold or style.uppercase) and not style.italic:
        options += [body._replace(italic=True), body._replace(decoration="underline")]
    if style.bold and not style.italic:
        options.append(body._replace(italic=True, bold=True))
    return rng.choice(options) if options else None
