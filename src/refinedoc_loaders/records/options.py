"""The options of records, declared in the same way as those of `refinedoc_loaders.options`."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Literal, TypedDict, get_args

from refinedoc_loaders.options import Patterns, compile_patterns, declare_option
from refinedoc_loaders.text.lexicon import SectionKind

Mode = Literal["section", "page", "single"]
# Leaves room for metadata under Pinecone's 40 KB, the lowest limit among the common vector stores.
MAX_RECORD_BYTES = 30_000


@dataclass(frozen=True, slots=True, kw_only=True)
class RecordOptions:
    """Validated options. docs/metadata.md explains each."""

    mode: Mode = declare_option("section", "the unit of one record")
    pages_delimiter: str = declare_option("\n\f", "the separator between pages with --mode single", "TEXT")
    chunk_size: int | None = declare_option(None, "split records into chunks of at most this many characters")
    chunk_overlap: int = declare_option(0, "the number of characters that adjacent chunks share")
    length_function: Callable[[str], int] = len
    min_size: int = declare_option(0, "merge sections that are shorter than this")
    max_depth: int | None = declare_option(None, "merge deeper sections into their ancestor at this level")
    exclude_kinds: Collection[SectionKind] = declare_option((), "omit sections of these kinds")
    exclude_paths: Patterns = declare_option((), "omit sections whose path matches")
    include_path: bool = declare_option(True, "start each text with its section path")
    boxes: bool = declare_option(False, "add the bounding boxes of each record's text")

    def __post_init__(self) -> None:
        kinds = (self.exclude_kinds,) if isinstance(self.exclude_kinds, str) else tuple(self.exclude_kinds)
        object.__setattr__(self, "exclude_kinds", kinds)
        object.__setattr__(self, "exclude_paths", compile_patterns("exclude_paths", self.exclude_paths))
        if self.mode not in get_args(Mode):
            raise ValueError(f"mode must be 'section', 'page' or 'single', not {self.mode!r}")
        for name, minimum in (("chunk_size", 1), ("max_depth", 1), ("chunk_overlap", 0), ("min_size", 0)):
            value = getattr(self, name)
            if not (value is None and minimum) and not (isinstance(value, int) and value >= minimum):
                raise ValueError(f"{name} must be an integer of at least {minimum}, not {value!r}")
        if self.chunk_overlap and self.chunk_overlap >= (self.chunk_size or 0):
            raise ValueError(f"chunk_overlap={self.chunk_overlap} requires a larger chunk_size, not {self.chunk_size}")
        if not callable(self.length_function):
            raise TypeError(f"length_function must be a callable, not {self.length_function!r:.80}")
        if not set(kinds) <= set(get_args(SectionKind)):
            raise ValueError(f"exclude_kinds must be a subset of {get_args(SectionKind)}, not {kinds!r}")
        for name in ("min_size", "max_depth", "exclude_kinds", "exclude_paths"):
            if self.mode != "section" and (value := getattr(self, name)):
                raise ValueError(f"{name}={value!r} requires mode='section', not {self.mode!r}")

    def fits_chunk_size(self, text: str) -> bool:
        """Return True if `text` is within the size limits of one record."""
        if self.mode == "section" and (len(text) > MAX_RECORD_BYTES or len(text.encode()) > MAX_RECORD_BYTES):
            return False
        return self.chunk_size is None or self.length_function(text) <= self.chunk_size


class RecordKeywords(TypedDict, total=False):
    """Generated from `RecordOptions` by .ci/generate_keywords.py. Do not edit."""

    mode: Mode
    pages_delimiter: str
    chunk_size: int | None
    chunk_overlap: int
    length_function: Callable[[str], int]
    min_size: int
    max_depth: int | None
    exclude_kinds: Collection[SectionKind]
    exclude_paths: Patterns
    include_path: bool
    boxes: bool
