"""Determine the style of each line from a minimal sample of its characters."""

from itertools import compress, count, islice, pairwise
from operator import ne

from refinedoc_loaders.extraction.lines.segmentation import LineSegmentation
from refinedoc_loaders.extraction.lines.word_table import WordTable
from refinedoc_loaders.model.lines import STYLE, Line, StyleRun
from refinedoc_loaders.model.style import SizeTolerance, Style, find_dominant_style, is_same_size

# A line with this many words that starts in the body style is prose, whatever its final style.
_MIN_PROSE_WORD_COUNT = 7
# Monospace fonts advance about 0.6 em; 0.5 em is the half-width Latin part of a CJK font.
_MONOSPACE_ADVANCE_RANGE_EM = (0.51, 0.66)
_ADVANCE_TOLERANCE_EM = 0.004
# This many words with equal advance width rule out coincidence.
_MIN_MONOSPACE_WORD_COUNT = 4
# A page with more text states is a drawing.
_MAX_TEXT_STATE_COUNT = 30
# The relative error of a font size estimated by OCR.
_OCR_NOISE_TOLERANCE = SizeTolerance(extracted=0, recognised=0.12)
_new = tuple.__new__


def find_mixed_style_lines(words: WordTable, segmentation: LineSegmentation) -> dict[int, list[Style]]:
    """Return the style of each word, for lines whose style changes where a heading or label could end."""
    texts, style_char_indexes, get_text_states = words.texts, words.style_char_indexes, words.text_page.get_text_states
    body_state = segmentation.body_state
    plain_state = None if body_state.style.bold or body_state.style.italic else body_state
    lines, probe_indexes = [], []
    for line, (start, end), text_state in zip(
        range(len(segmentation.text_states)), segmentation.ranges, segmentation.text_states, strict=True
    ):
        if end - start < 2:
            continue
        if end - start < _MIN_PROSE_WORD_COUNT or text_state != plain_state:
            lines.append(line)
            probe_indexes.append(style_char_indexes[end - 1])
            if end - start > 2 and text_state != plain_state:
                lines.append(line)
                probe_indexes.append(style_char_indexes[(start + end) // 2])
        # After a label such as "(a)" or "Section 2.1", a run-in heading may follow.
        word = start + 1 + (texts[start + 1][0].isdigit() and start + 2 < end)
        if not texts[word - 1].isalpha() and not texts[word].islower() and not texts[word][0].isdigit():
            lines.append(line)
            probe_indexes.append(style_char_indexes[word])
    mixed_ranges = {
        line: segmentation.ranges[line]
        for line, text_state in zip(lines, get_text_states(probe_indexes), strict=True)
        if text_state != segmentation.text_states[line]
    }
    word_states = iter(
        get_text_states(
            [char_index for start, end in mixed_ranges.values() for char_index in style_char_indexes[start:end]]
        )
    )
    return {line: [next(word_states).style for _ in range(start, end)] for line, (start, end) in mixed_ranges.items()}


def build_style_runs(offsets: list[int], styles: list[Style]) -> tuple[Style, tuple[StyleRun, ...]]:
    """Return the style of most characters, and the style runs. `offsets` are the word boundaries."""
    run_starts = [0, *compress(count(1), map(ne, styles[1:], styles))]
    run_lengths = [offsets[end] - offsets[start] for start, end in pairwise([*run_starts, len(styles)])]
    style_runs = tuple([_new(StyleRun, (offsets[word], styles[word])) for word in run_starts])
    return find_dominant_style(map(STYLE, style_runs), run_lengths), style_runs if len(style_runs) > 1 else ()


def normalize_ocr_sizes(lines: list[Line]) -> list[Line]:
    """Give OCR body lines one font size, and drop style runs that differ only by noise."""
    sizes = sorted(line.style.size for line in lines for _ in range(0, len(line.text), 20))
    # Estimated sizes rarely repeat, so the median replaces the dominant size.
    body_style = Style(size=sizes[len(sizes) // 2] if sizes else 0.0, recognised=True)

    def normalize_size(style: Style) -> Style:
        size = body_style.size if is_same_size(style, body_style, _OCR_NOISE_TOLERANCE) else style.size
        return style._replace(size=round(2 * size) / 2 or size)

    return [
        line._replace(
            style=normalize_size(line.style),
            runs=tuple(StyleRun(start, normalize_size(style)) for start, style in line.runs)
            if len({(style.bold, style.italic) for _, style in line.runs}) > 1
            else (),
        )
        if line.style.recognised
        else line
        for line in lines
    ]


def detect_monospace_fonts(words: WordTable, segmentation: LineSegmentation) -> set[str]:
    """Return the fonts that are not named as monospace but whose words all have the same advance width."""
    advance_by_font: dict[str, float] = {}
    for text_state in islice(segmentation.state_counts, _MAX_TEXT_STATE_COUNT):
        font, size = text_state.style.font, text_state.style.size
        if size and not text_state.style.monospaced and not text_state.style.recognised:
            word = segmentation.starts[segmentation.text_states.index(text_state)]
            first_advance, second_advance = (
                _get_advance_width(words, word, size),
                _get_advance_width(words, min(word + 1, len(words.texts) - 1), size),
            )
            if (
                _MONOSPACE_ADVANCE_RANGE_EM[0] < first_advance < _MONOSPACE_ADVANCE_RANGE_EM[1]
                and abs(second_advance - first_advance) < _ADVANCE_TOLERANCE_EM
            ):
                advance_by_font[font] = first_advance
    return {
        font
        for font, advance_width in advance_by_font.items()
        if _has_constant_advance(words, segmentation, font, advance_width)
    }


def _get_advance_width(words: WordTable, word: int, size: float) -> float:
    return (words.ends[word] - words.starts[word]) / len(words.texts[word]) / size


def _has_constant_advance(words: WordTable, segmentation: LineSegmentation, font: str, advance_width: float) -> bool:
    matching_words, mismatch_count = set(), 0
    for (start, end), (style, _, _) in zip(segmentation.ranges, segmentation.text_states, strict=True):
        for word in range(start, end) if style.font == font and style.size else ():
            text = words.texts[word]
            if abs(_get_advance_width(words, word, style.size) - advance_width) > _ADVANCE_TOLERANCE_EM:
                mismatch_count += 1
            elif text[0].isalpha():
                matching_words.add(text)
    return len(matching_words) >= max(_MIN_MONOSPACE_WORD_COUNT, 2 * mismatch_count)
