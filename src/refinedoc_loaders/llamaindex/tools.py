"""The agent tools, for LlamaIndex."""

import inspect
import os
from typing import Unpack

from llama_index.core.tools import ToolMetadata
from llama_index.core.tools.tool_spec.base import SPEC_FUNCTION_TYPE, BaseToolSpec
from llama_index.core.tools.utils import create_schema_from_function

from refinedoc_loaders.agent.options import ToolKeywords
from refinedoc_loaders.utils.optional_imports import require_extra


class SectionToolSpec(BaseToolSpec):
    """Tools that list, outline, search and read the PDFs under `root`, and nothing outside it."""

    def __init__(self, root: str | os.PathLike[str], **options: Unpack[ToolKeywords]) -> None:
        with require_extra("llamaindex"):
            from refinedoc_loaders.agent.tools import SectionTools

        functions = {function.__name__: function for function in SectionTools(root, **options).get_functions()}
        self.spec_functions = list(functions)
        vars(self).update(functions)  # the base class looks each tool up as an attribute

    def get_metadata_from_fn_name(
        self, fn_name: str, spec_functions: list[SPEC_FUNCTION_TYPE] | None = None
    ) -> ToolMetadata:
        """The default description spells out the signature, and is too long for OpenAI's models."""
        function = getattr(self, fn_name)
        return ToolMetadata(inspect.getdoc(function) or "", fn_name, create_schema_from_function(fn_name, function))
