"""Start the MCP server on the sample handbook, and call it as a client would. docs/agents.md has the configuration."""

import asyncio
import sys
from pathlib import Path

from mcp import Client, StdioServerParameters

SERVER = StdioServerParameters(
    command=sys.executable, args=["-m", "refinedoc_loaders", "mcp", str(Path(__file__).parent)]
)


async def main() -> None:
    async with Client(SERVER) as client:
        print("Tools:", *(tool.name for tool in (await client.list_tools()).tools), end="\n\n")
        outline = await client.call_tool("get_outline", {"document": "sample.pdf", "depth": 1})
        print(outline.content[0].text)


asyncio.run(main())
