"""Play the tool calls on stdin with the official MCP client, of either major version.

The arguments are the URL and, for version 2, the mode.
"""

import asyncio
import json
import sys
from contextlib import asynccontextmanager

import mcp
from mcp.client.streamable_http import streamable_http_client


@asynccontextmanager
async def connected(url, mode):
    if hasattr(mcp, "Client"):
        async with mcp.Client(url, mode=mode) as client:
            yield client
        return
    async with streamable_http_client(url) as streams, mcp.ClientSession(*streams[:2]) as session:
        await session.initialize()
        yield session


async def main():
    results, session = [], {}
    async with connected(*sys.argv[1:]) as client:
        tools = {tool.name: tool.model_dump_json() for tool in (await client.list_tools()).tools}
        for name, fields in json.load(sys.stdin):
            results.append(
                json.loads((await client.call_tool(name, fields | session)).content[0].text)
            )
            if '"session_id"' in tools["get_state"]:
                session = {"session_id": results[0]["session_id"]}
    json.dump({"tools": list(tools), "results": results, "stateless": bool(session)}, sys.stdout)


asyncio.run(main())
