"""Bounds on the work that one file may cause."""

from dataclasses import dataclass

from refinedoc_loaders.errors import LimitError


@dataclass(frozen=True, slots=True, kw_only=True)
class Limits:
    """Each default is far above what real documents reach. A file that exceeds a limit raises `LimitError`."""

    file_bytes: int = 2 * 2**30
    pages: int = 50_000
    stream_bytes: int = 256 * 2**20  # of one stream, once inflated
    page_characters: int = 2_000_000
    page_objects: int = 2_000_000  # strings, paths, images and forms drawn on one page
    bookmarks: int = 500_000
    bookmark_depth: int = 100
    form_depth: int = 100  # nested form XObjects, or nested portfolios

    def check(self, source: str, limit: str, amount: int) -> None:
        """Raise `LimitError` for the file named `source` if `amount` exceeds the field named `limit`."""
        if amount > getattr(self, limit):
            raise self.make_limit_error(source, limit, amount)

    def make_limit_error(self, source: str, limit: str, amount: int | None = None) -> LimitError:
        """`amount` is None if the work was stopped before it could be measured."""
        measurement = limit if amount is None else f"{limit}={amount:,}"
        cause = f"{measurement} exceeds Limits.{limit}={getattr(self, limit):,}"
        error = LimitError(source, cause, f"For a trusted file, pass a higher limits=Limits({limit}=...)")
        return error.with_cli_remedy(f"For a trusted file, pass a higher --limits {limit}=N")
