"""The agent tools, for LangChain."""

import os
from typing import Unpack

from langchain_core.tools import BaseTool, BaseToolkit, StructuredTool, ToolException

from refinedoc_loaders.agent.options import ToolKeywords
from refinedoc_loaders.utils.optional_imports import require_extra


class SectionToolkit(BaseToolkit):
    """Tools that list, outline, search and read the PDFs under `root`, and nothing outside it."""

    _tools: list[BaseTool]

    def __init__(self, root: str | os.PathLike[str], **options: Unpack[ToolKeywords]) -> None:
        with require_extra("langchain"):
            from refinedoc_loaders.agent.tools import SectionTools, format_validation_error

        super().__init__()
        self._tools = [
            StructuredTool.from_function(
                function, handle_tool_error=True, handle_validation_error=format_validation_error
            )
            for function in SectionTools(root, **options).get_functions(ToolException)
        ]

    def get_tools(self) -> list[BaseTool]:
        return list(self._tools)
