"""LlamaIndex: a reader, a node parser and agent tools."""

from refinedoc_loaders.utils.optional_imports import require_extra

with require_extra("llamaindex"):
    from refinedoc_loaders.llamaindex.node_parser import SectionNodeParser
    from refinedoc_loaders.llamaindex.reader import SectionReader
    from refinedoc_loaders.llamaindex.tools import SectionToolSpec

__all__ = ["SectionNodeParser", "SectionReader", "SectionToolSpec"]
