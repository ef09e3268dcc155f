"""The options of `parse`, which every other interface forwards.

An option is declared once, as a field of `Options`. The command derives its flag from that field, and
`.ci/generate_keywords.py` derives `ParseKeywords`, which type checkers can read only as source code.
"""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypedDict, get_args

from refinedoc_loaders.limits import Limits
from refinedoc_loaders.model.candidates import HeadingCandidate
from refinedoc_loaders.model.lines import Line
from refinedoc_loaders.utils.page_ranges import PageSelection, parse_ranges

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from PIL.Image import Image

EngineName = Literal["pdfium", "pypdf"]
Evidence = Literal["bookmarks", "tags", "contents", "numbering", "style", "running_heads"]
# Takes a page's image, and returns its lines with boxes in pixels.
OcrEngine = Callable[["Image"], Iterable[Line]]
# Returns True to accept a candidate, False to reject it, an integer to set its level, or None to keep the decision.
HeadingCallback = Callable[[HeadingCandidate], bool | int | None]
Patterns = Sequence[str | re.Pattern[str]]


PASSWORD_VARIABLE = "REFINEDOC_PASSWORD"


class Flag(NamedTuple):
    """The help of an option's command-line flag. Its name, choices and value type follow from the field."""

    help: str
    metavar: str | None


def declare_option(default: Any, help: str, metavar: str | None = None, *, is_secret: bool = False) -> Any:
    """Return a dataclass field that has a command-line flag."""
    return field(default=default, repr=not is_secret, metadata={"flag": Flag(help, metavar)})


@dataclass(frozen=True, slots=True, kw_only=True)
class Options:
    """Validated options. docs/options.md explains each."""

    password: str | bytes | None = declare_option(
        None, f"or set {PASSWORD_VARIABLE}, which other users cannot see", is_secret=True
    )
    pages: PageSelection | None = declare_option(None, "such as 3,7-9, counting from 1")
    engine: EngineName = declare_option("pdfium", "the PDF library")
    ocr: Literal["auto", "force", "skip"] | OcrEngine = declare_option(
        "auto", "run OCR on scanned pages, on every page, or on none"
    )
    keep_furniture: bool = declare_option(False, "keep running headers, footers and watermarks in the text")
    keep: Patterns = declare_option((), "never remove lines that match")
    drop: Patterns = declare_option((), "always remove lines that match")
    evidence: Collection[Evidence] = declare_option(get_args(Evidence), "detect headings only by")
    judge_heading: HeadingCallback | None = None
    limits: Limits = declare_option(Limits(), "change the limits for one file, as in pages=100000")
    workers: int | Literal["auto"] = declare_option("auto", "the number of processes")
    executor: "Executor | None" = None
    timeout: float | None = declare_option(None, "fail a file that takes longer", "SECONDS")

    def __post_init__(self) -> None:
        if self.pages is not None:
            if isinstance(self.pages, Iterable) and not isinstance(self.pages, str | bytes | range):
                object.__setattr__(self, "pages", tuple(self.pages))  # the first file would exhaust an iterator
            parse_ranges(self.pages)
        evidence = [self.evidence] if isinstance(self.evidence, str) else self.evidence
        object.__setattr__(self, "evidence", tuple(evidence))
        for name in ("keep", "drop"):
            object.__setattr__(self, name, compile_patterns(name, getattr(self, name)))
        if not isinstance(self.password, str | bytes | None):
            raise TypeError(f"password must be str or bytes, not {type(self.password).__name__}")
        if self.engine not in get_args(EngineName):
            raise ValueError(f"engine must be 'pdfium' or 'pypdf', not {self.engine!r}")
        if self.ocr not in ("auto", "force", "skip") and not callable(self.ocr):
            raise ValueError(f"ocr must be 'auto', 'force', 'skip' or a callable, not {self.ocr!r}")
        if not set(self.evidence) <= set(get_args(Evidence)):
            raise ValueError(f"evidence must be a subset of {get_args(Evidence)}, not {self.evidence!r}")
        if self.workers != "auto" and not (isinstance(self.workers, int) and self.workers >= 1):
            raise ValueError(f"workers must be 'auto' or a positive integer, not {self.workers!r}")
        if self.timeout is not None and not (isinstance(self.timeout, int | float) and self.timeout > 0):
            raise ValueError(f"timeout must be a positive number of seconds, not {self.timeout!r}")
        if self.executor is not None and not hasattr(self.executor, "submit"):
            raise TypeError(f"executor must be a concurrent.futures.Executor, not {type(self.executor).__name__}")
        if self.executor is not None and self.timeout is not None:
            raise ValueError(f"timeout={self.timeout!r} cannot be used with executor, whose tasks cannot be stopped")
        if self.judge_heading is not None and not callable(self.judge_heading):
            raise TypeError(f"judge_heading must be a callable, not {self.judge_heading!r:.80}")
        if not isinstance(self.limits, Limits):
            raise TypeError(f"limits must be a Limits, not {type(self.limits).__name__}")

    @property
    def allows_auto_workers(self) -> bool:
        """A custom OCR engine may hold a model, a connection or a counter, so it is copied only on request."""
        return not callable(self.ocr)

    @property
    def requires_workers(self) -> bool:
        """True if no file may be opened in the calling process."""
        return self.timeout is not None or self.executor is not None


class ParseKeywords(TypedDict, total=False):
    """Generated from `Options` by .ci/generate_keywords.py. Do not edit."""

    password: str | bytes | None
    pages: PageSelection | None
    engine: EngineName
    ocr: Literal["auto", "force", "skip"] | OcrEngine
    keep_furniture: bool
    keep: Patterns
    drop: Patterns
    evidence: Collection[Evidence]
    judge_heading: HeadingCallback | None
    limits: Limits
    workers: int | Literal["auto"]
    executor: "Executor | None"
    timeout: float | None


def compile_patterns(name: str, patterns: Patterns | re.Pattern[str]) -> tuple[re.Pattern[str], ...]:
    try:
        return tuple(map(re.compile, [patterns] if isinstance(patterns, str | re.Pattern) else patterns))
    except re.error as error:
        raise ValueError(f"{name} must be regular expressions, not {error.pattern!r}: {error}") from None
