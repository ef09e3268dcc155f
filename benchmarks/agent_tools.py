"""Time the agent tools on a cached document, relative to the first call, which parses and indexes it.

python benchmarks/agent_tools.py manual.pdf
"""

import re
import sys
import time
from pathlib import Path

from refinedoc_loaders.agent.tools import SectionTools


def time_tool_call(tool, *arguments):
    start = time.perf_counter()
    reply = tool(*arguments)
    return reply, time.perf_counter() - start


def main(path):
    tools = {tool.__name__: tool for tool in SectionTools(path.parent, ocr="skip").get_functions()}
    outline, first_call_seconds = time_tool_call(tools["get_outline"], path.name)
    print(f"{'first call':48}{first_call_seconds * 1000:10.1f} ms")
    sizes = {
        section_id: int(size.replace(",", "")) for size, section_id in re.findall(r"([\d,]+) chars?, id (\w+)", outline)
    }
    largest_section_id = max(sizes, key=sizes.get)
    for label, name, *arguments in (
        ("default depth", "get_outline", path.name),
        ("every level", "get_outline", path.name, "", 99),
        ("largest section", "read_section", path.name, largest_section_id),
        ("unknown section", "read_section", path.name, "a title that is not there"),
        ("every page", "read_pages", path.name, "1-"),
        ("common words", "search_sections", "how to set the default value of a list", path.name),
    ):
        reply, seconds = time_tool_call(tools[name], *arguments)
        speedup = first_call_seconds / seconds
        print(f"{name + ', ' + label:48}{seconds * 1000:10.1f} ms  1/{speedup:,.0f}  {len(reply):,} characters")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
