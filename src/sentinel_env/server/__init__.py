"""The HTTP, WebSocket and MCP server."""

from sentinel_env.server.app import create_app
from sentinel_env.server.settings import Settings

__all__ = ["Settings", "create_app"]
