"""Tools with which an agent navigates PDFs. LangChain, LlamaIndex and MCP expose the same tools."""
