"""The same scripted run through a LangChain agent, a LlamaIndex agent and an MCP client."""

import asyncio
import os
import sys

import pytest
from field_guide import HERON
from langchain.agents import create_agent
from langchain_core.language_models.fake_chat_models import GenericFakeChatModel
from langchain_core.messages import AIMessage
from langchain_core.utils.function_calling import convert_to_openai_tool
from langchain_tests.integration_tests import ToolsIntegrationTests
from langchain_tests.unit_tests import ToolsUnitTests
from llama_index.core.agent.workflow import FunctionAgent, ToolCallResult
from llama_index.core.base.llms.types import ChatMessage, ToolCallBlock
from llama_index.core.llms.mock import MockFunctionCallingLLM
from mcp import ClientSession, StdioServerParameters, stdio_client

from refinedoc_loaders.langchain import SectionToolkit
from refinedoc_loaders.llamaindex import SectionToolSpec

# LlamaIndex's agent triggers these warnings.
pytestmark = pytest.mark.filterwarnings("ignore::pydantic.warnings.PydanticDeprecationWarning")
REQUIRED_ARGUMENTS = {
    "list_documents": [],
    "get_outline": ["document"],
    "read_section": ["document", "section"],
    "read_pages": ["document", "pages"],
    "search_sections": ["query"],
}
# A tool, its arguments, a part of its reply, and whether the call is an error.
SCRIPT = [
    ("list_documents", {}, "guide.pdf", False),
    ("get_outline", {"document": "gide.pdf"}, "Nearest: 'guide.pdf'", True),
    ("get_outline", {"document": "guide.pdf", "section": None, "depth": "2"}, "1.2 Herons", False),
    ("search_sections", {"query": "decoy"}, "1 Birds > 1.2 Herons", False),
    ("read_section", {"document": "guide.pdf", "section": "Habitat"}, "2 sections match", True),
    ("read_section", {"document": "guide.pdf"}, "section", True),
    ("read_section", {"document": "guide.pdf", "section": "1.2"}, HERON, False),
    ("read_pages", {"document": "guide.pdf", "pages": 1, "cursor": None}, HERON, False),
]


def assert_replies_and_schemas(replies, schemas):
    for reply, (_, _, expected, _) in zip(replies, SCRIPT, strict=True):
        assert expected in reply
    assert {name: schema.get("required", []) for name, schema in schemas.items()} == REQUIRED_ARGUMENTS
    assert all(field["description"] for schema in schemas.values() for field in schema["properties"].values())


def get_openai_schemas(tools):
    return {tool["function"]["name"]: tool["function"]["parameters"] for tool in tools}


def get_field(message, protocol_name):
    """The attribute names of MCP messages differ between versions 1 and 2 of `mcp`."""
    return message.model_dump(by_alias=True)[protocol_name]


class ScriptedModel(GenericFakeChatModel):
    def bind_tools(self, tools, **_):
        return self


def test_langchain_agent_continues_after_tool_errors(root):
    tools = SectionToolkit(root=root).get_tools()
    calls = [
        AIMessage("", tool_calls=[{"name": name, "args": arguments, "id": str(index)}])
        for index, (name, arguments, *_) in enumerate(SCRIPT)
    ]
    agent = create_agent(ScriptedModel(messages=iter([*calls, "Done"])), tools)
    messages = agent.invoke({"messages": ["How was the heron measured?"]})["messages"]
    results = [message for message in messages if message.type == "tool"]
    assert_replies_and_schemas(
        [result.content for result in results], get_openai_schemas(map(convert_to_openai_tool, tools))
    )
    assert [result.status == "error" for result in results] == [step[3] for step in SCRIPT]
    assert messages[-1].content == "Done"


def test_llamaindex_agent_continues_after_tool_errors(root):
    tools = SectionToolSpec(root=root).to_tool_list()
    messages = (
        ChatMessage(
            role="assistant", blocks=[ToolCallBlock(tool_call_id=str(index), tool_name=name, tool_kwargs=arguments)]
        )
        for index, (name, arguments, *_) in enumerate(SCRIPT)
    )
    final_message = ChatMessage(role="assistant", content="Done")
    llm = MockFunctionCallingLLM(response_generator=lambda *_, **__: next(messages, final_message))

    async def run_script():
        handler = FunctionAgent(tools=tools, llm=llm).run("How was the heron measured?")
        events = [event async for event in handler.stream_events()]
        return [event.tool_output.content for event in events if isinstance(event, ToolCallResult)], await handler

    replies, answer = asyncio.run(run_script())
    assert_replies_and_schemas(replies, get_openai_schemas(tool.metadata.to_openai_tool() for tool in tools))
    assert str(answer) == "Done"


def test_mcp_client_calls_the_tools_over_stdio(root):
    command = ["-m", "refinedoc_loaders", "mcp", str(root), "--max-chars", "2000"]

    async def run_script():
        parameters = StdioServerParameters(command=sys.executable, args=command, env=dict(os.environ))
        async with stdio_client(parameters) as streams, ClientSession(*streams) as client:
            await client.initialize()
            long_reply = await client.call_tool("read_pages", {"document": "guide.pdf", "pages": "1-4"})
            assert 1000 < len(long_reply.content[0].text) <= 2000 and get_field(long_reply, "structuredContent") is None
            return (await client.list_tools()).tools, [await client.call_tool(*step[:2]) for step in SCRIPT]

    tools, results = asyncio.run(run_script())
    assert_replies_and_schemas(
        [result.content[0].text for result in results], {tool.name: get_field(tool, "inputSchema") for tool in tools}
    )
    assert [get_field(result, "isError") for result in results] == [step[3] for step in SCRIPT]
    assert all(get_field(tool.annotations, "readOnlyHint") for tool in tools)


def test_toolkit_repr_omits_the_password(root):
    toolkit = SectionToolkit(root, password="sesame")
    assert "sesame" not in repr([toolkit, toolkit.model_dump(), toolkit.get_tools()])


class ToolParametrization:
    """Runs one of LangChain's standard suites on each tool."""

    @pytest.fixture(autouse=True, params=REQUIRED_ARGUMENTS)
    def _select_tool(self, request, toolkit):
        self.selected_tool = toolkit[request.param]

    @property
    def tool_constructor(self):
        return self.selected_tool

    @property
    def tool_invoke_params_example(self):
        return next(
            arguments for name, arguments, _, is_error in SCRIPT if name == self.selected_tool.name and not is_error
        )


@pytest.fixture(scope="module")
def toolkit(root):
    return {tool.name: tool for tool in SectionToolkit(root).get_tools()}


class TestStandardUnit(ToolParametrization, ToolsUnitTests):
    pass


@pytest.mark.anyio
class TestStandardIntegration(ToolParametrization, ToolsIntegrationTests):
    @pytest.fixture
    def anyio_backend(self):
        return "asyncio"
