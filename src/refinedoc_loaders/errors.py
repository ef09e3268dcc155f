"""The exception classes of this library."""

from typing import Self


class RefinedocError(Exception):
    """An input cannot be processed. The message names the file, the cause and the remedy."""

    # The command prints this instead of a `remedy` that names Python keywords.
    cli_remedy: str | None = None

    def __init__(self, source: str, cause: str, remedy: str) -> None:
        super().__init__(source, cause, remedy)
        self.source, self.cause, self.remedy = source, cause, remedy

    def with_cli_remedy(self, remedy: str) -> Self:
        self.cli_remedy = remedy
        return self

    def __str__(self) -> str:
        return f"{self.source}: {self.cause}. {self.remedy}."


class SourceError(RefinedocError):
    """The file is missing, or cannot be read or fetched."""


class InvalidPdfError(RefinedocError):
    """The file is empty, damaged or not a PDF."""


class PasswordError(RefinedocError):
    """The password is missing or wrong."""


class UnreadablePagesError(RefinedocError):
    """Some pages show text that cannot be read without OCR."""


class LimitError(RefinedocError):
    """The file exceeds one of the `Limits`, or parsing exceeded `timeout`."""
