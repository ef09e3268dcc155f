"""Heading candidates, as users see them."""

from typing import NamedTuple

from refinedoc_loaders.model.style import Style


class HeadingCandidate(NamedTuple):
    """The argument of `judge_heading`: a line, or a few, that might be a heading. `level` is None if rejected."""

    title: str
    page: int
    level: int | None
    style: Style
    evidence: tuple[str, ...]


class RejectedHeading(NamedTuple):
    """A line, or a few, that resembles a heading and opens no section."""

    title: str
    page: int
    probability: float  # that it is a heading, judged apart from the tree
    reasons: tuple[str, ...]  # the cues against it, the strongest first
