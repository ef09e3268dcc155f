"""Let a LangChain agent answer from the sample handbook.

python examples/agent_langchain.py                    # calls the tools directly; needs no model
python examples/agent_langchain.py PROVIDER:MODEL     # needs `langchain`, the provider's package and its key
"""

import sys
from pathlib import Path

from refinedoc_loaders.langchain import SectionToolkit

tools = SectionToolkit(root=Path(__file__).parent).get_tools()

if len(sys.argv) > 1:
    from langchain.agents import create_agent

    agent = create_agent(sys.argv[1], tools, system_prompt="Answer from the documents. Cite the section and page.")
    print(agent.invoke({"messages": ["At what bearing temperature does a unit trip?"]})["messages"][-1].text)
else:
    tools_by_name = {tool.name: tool for tool in tools}
    print(tools_by_name["search_sections"].invoke({"query": "bearing temperature trip"}), end="\n\n")
    print(tools_by_name["read_section"].invoke({"document": "sample.pdf", "section": "2.1.2"}))
