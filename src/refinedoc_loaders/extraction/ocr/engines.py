"""Select the OCR engine for the `ocr` option."""

from importlib.util import find_spec

from refinedoc_loaders.options import OcrEngine
from refinedoc_loaders.utils.optional_imports import require_extra


def select_ocr_engine(ocr: str | OcrEngine) -> OcrEngine | None:
    """Return None for `ocr="skip"`, and for `ocr="auto"` without the `[ocr]` extra."""
    if callable(ocr):
        return ocr
    if ocr == "skip" or (ocr == "auto" and not (find_spec("rapidocr") and find_spec("onnxruntime"))):
        return None
    with require_extra("ocr"):
        from refinedoc_loaders.extraction.ocr.rapidocr import recognize_image
    return recognize_image
