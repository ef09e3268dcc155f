"""Explain why pages are unreadable, with the remedy for each reason."""

from collections.abc import Mapping
from enum import Enum

from refinedoc_loaders.errors import UnreadablePagesError
from refinedoc_loaders.extraction.ocr.engines import select_ocr_engine
from refinedoc_loaders.model.page import ExtractedPage
from refinedoc_loaders.options import Options
from refinedoc_loaders.utils.page_ranges import format_ranges


class UnreadableReason(Enum):
    DAMAGED = 1
    NO_OCR_ENGINE = 2
    OCR_FAILED = 3


_CAUSES = {
    UnreadableReason.DAMAGED: "the file is damaged there",
    UnreadableReason.NO_OCR_ENGINE: "OCR is required and is not installed",
    UnreadableReason.OCR_FAILED: "OCR recognized no usable text",
}
_REMEDIES = {
    UnreadableReason.DAMAGED: "get a new copy, or repair the file with a tool such as qpdf",
    UnreadableReason.NO_OCR_ENGINE: 'run pip install "refinedoc-loaders[ocr]"',
    UnreadableReason.OCR_FAILED: "use a clearer scan, or an OCR engine that supports the page's script",
}


def diagnose_page(page: ExtractedPage, options: Options) -> UnreadableReason | None:
    """Return why `page` must fail its file, if it must.

    Call it in the process that extracted `page`: an executor's workers may have other packages than the caller.
    """
    if not page.unreadable or options.ocr == "skip":
        return None
    if not page.width or not page.height:  # the engine could not load it
        return UnreadableReason.DAMAGED
    return UnreadableReason.NO_OCR_ENGINE if select_ocr_engine(options.ocr) is None else UnreadableReason.OCR_FAILED


def make_unreadable_pages_error(
    source_name: str, reasons_by_page: Mapping[int, UnreadableReason]
) -> UnreadablePagesError:
    causes, remedies = [], []
    for reason in dict.fromkeys(reasons_by_page.values()):
        numbers = [number for number, page_reason in reasons_by_page.items() if page_reason is reason]
        causes.append(f"page{'s' * (len(numbers) > 1)} {format_ranges(numbers)} cannot be read ({_CAUSES[reason]})")
        remedies.append(_REMEDIES[reason])
    advice = "; ".join(remedies)
    remedy_prefix = f"{advice[0].upper()}{advice[1:]}. To load the other pages, pass"
    error = UnreadablePagesError(source_name, f"the text of {'; that of '.join(causes)}", f'{remedy_prefix} ocr="skip"')
    return error.with_cli_remedy(f"{remedy_prefix} --ocr skip")
