"""Let a LlamaIndex agent answer from the sample handbook.

python examples/agent_llamaindex.py           # calls the tools directly; needs no model
python examples/agent_llamaindex.py --ask     # uses `Settings.llm`, which needs its package and its key
"""

import asyncio
import sys
from pathlib import Path

from llama_index.core import Settings
from llama_index.core.agent.workflow import FunctionAgent

from refinedoc_loaders.llamaindex import SectionToolSpec

tools = SectionToolSpec(root=Path(__file__).parent).to_tool_list()


async def ask_agent(question: str) -> None:
    prompt = "Answer from the documents. Cite the section and page."
    print(await FunctionAgent(tools=tools, llm=Settings.llm, system_prompt=prompt).run(question))


if "--ask" in sys.argv:
    asyncio.run(ask_agent("At what bearing temperature does a unit trip?"))
else:
    tools_by_name = {tool.metadata.name: tool for tool in tools}
    print(tools_by_name["search_sections"](query="bearing temperature trip"), end="\n\n")
    print(tools_by_name["read_section"](document="sample.pdf", section="2.1.2"))
