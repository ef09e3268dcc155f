"""LangChain: loaders, small-to-big retrieval and agent tools."""

from importlib import import_module
from typing import TYPE_CHECKING

from refinedoc_loaders.utils.optional_imports import require_extra

with require_extra("langchain"):
    from refinedoc_loaders.langchain.loaders import SectionLoader, SectionParser, index_key

__all__ = ["SectionLoader", "SectionParser", "SectionRetriever", "SectionToolkit", "index_key"]

# Importing LangChain's retrievers and tools doubles the import time, so these are imported on first use.
_LAZY_EXPORTS = {"SectionRetriever": "retriever", "SectionToolkit": "tools"}

if TYPE_CHECKING:
    from refinedoc_loaders.langchain.retriever import SectionRetriever
    from refinedoc_loaders.langchain.tools import SectionToolkit
else:

    def __getattr__(name: str) -> object:
        if name not in _LAZY_EXPORTS:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_LAZY_EXPORTS[name]}"), name)
