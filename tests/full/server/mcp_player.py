"""Play the tool calls on stdin with the official MCP client, of either major version."""

import asyncio
import json
import sys
from contextlib import asynccontextmanager

import mcp
from mcp.client.streamable_http import streamable_http_client


@asynccontextmanager
async def connected(url):
    if hasattr(mcp, "Client"):
        async with mcp.Client(url) as client:
            yield client
        return
    async with streamable_http_client(url) as streams, mcp.ClientSession(*streams[:2]) as session:
        await session.initialize()
        yield session


async def main():
    async with connected(sys.argv[1]) as client:
        tools = [tool.name for tool in (await client.list_tools()).tools]
        results = [await client.call_tool(name, fields) for name, fields in json.load(sys.stdin)]
    json.dump({"tools": tools, "results": [each.content[0].text for each in results]}, sys.stdout)


asyncio.run(main())
