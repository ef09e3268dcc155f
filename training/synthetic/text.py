"""Invented words, titles and section numbers."""

from random import Random

_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstv" for vowel in ("a", "e", "i", "o", "u", "an", "er")]
_SHORT_WORDS = ("the", "of", "and", "to", "in", "for", "a", "is", "with", "by")
_ROMAN_PARTS = ((50, "L"), (40, "XL"), (10, "X"), (9, "IX"), (5, "V"), (4, "IV"), (1, "I"))


def generate_word(rng: Random) -> str:
    return "".join(rng.choices(_SYLLABLES, k=rng.choice((2, 2, 3, 3, 4))))


def generate_phrase(rng: Random, word_count: int) -> str:
    """Return words that neither start nor end with a linking word, with the first letter in uppercase."""
    words = [
        rng.choice(_SHORT_WORDS) if 0 < index < word_count - 1 and rng.random() < 0.3 else generate_word(rng)
        for index in range(word_count)
    ]
    return " ".join(words).capitalize()


def generate_paragraph(rng: Random, sentence_count: int) -> str:
    return " ".join(f"{generate_phrase(rng, rng.randint(7, 20))}." for _ in range(sentence_count))


def generate_title(rng: Random, title_case: bool = False, max_word_count: int = 13) -> str:
    title = generate_phrase(rng, min(rng.choice((1, 1, 1, 2, 2, 2, 3, 3, 4, 4, 5, 6, 8, 13)), max_word_count))
    return (
        " ".join(word if word in _SHORT_WORDS else word.capitalize() for word in title.split()) if title_case else title
    )


def generate_name(rng: Random) -> str:
    return " ".join(generate_word(rng).capitalize() for _ in range(rng.randint(2, 3)))


def generate_issuer(rng: Random) -> str:
    template = rng.choice(("{}", "{} Ltd", "University of {}", "Ministry of {}", "{} Foundation", "Journal of {}"))
    return template.format(generate_name(rng))


def generate_document_title(rng: Random) -> str:
    template = rng.choice(("{}", "{}", "{}", "{} Report", "{} Agreement", "Guide to {}", "Regulation on {}"))
    return template.format(generate_phrase(rng, rng.randint(2, 8)))


def format_counter(kind: str, value: int) -> str:
    """Write `value` as the counter "1", "A", "a", "I" or "i" does."""
    if kind == "1":
        return str(value)
    if kind in "Aa":
        return chr(ord(kind) + (value - 1) % 26)
    roman = ""
    for amount, letters in _ROMAN_PARTS:
        count, value = divmod(value, amount)
        roman += letters * count
    return roman if kind == "I" else roman.lower()
