"""An environment as MCP tools."""

from functools import cached_property
from typing import Any

from sentinel_env.core.errors import not_one_of
from sentinel_env.core.spec import Tool
from sentinel_env.server.openapi import reset_request
from sentinel_env.server.service import EnvService


def _with_session_argument(tool: dict[str, Any]) -> dict[str, Any]:
    schema, starts = tool["inputSchema"], tool["name"] == "start_episode"
    meaning = "An earlier episode to replace, if any." if starts else "From start_episode."
    argument = {"session_id": {"type": "string", "description": meaning}}
    changed = {
        "properties": {**argument, **schema.get("properties", {})},
        "required": [*([] if starts else argument), *schema.get("required", ())],
    }
    return {**tool, "inputSchema": {**schema, **changed}}


class Toolbox:
    """`start_episode`, `get_state`, and the environment's own tools or else one called `act`."""

    def __init__(self, service: EnvService) -> None:
        self.service = service

    @cached_property
    def _moves(self) -> dict[str, Tool]:
        spec = self.service.spec
        schema = spec.action_model.model_json_schema()
        del schema["properties"]["metadata"]
        act = Tool("act", "Play one move, and see its reward and what follows.", schema, dict)
        return {tool.name: tool for tool in spec.tools or [act]}

    @cached_property
    def listing(self) -> list[dict[str, Any]]:
        spec = self.service.spec
        start = (
            f"Start a new episode, in place of the current one. {spec.description} "
            "With include_prompt, the observation explains the rules."
        )
        tools = [
            ("start_episode", start, reset_request(spec).model_json_schema()),
            *((tool.name, tool.description, tool.input_schema) for tool in self._moves.values()),
            ("get_state", "See the episode as it stands.", {"type": "object", "properties": {}}),
        ]
        return [
            {"name": name, "description": description, "inputSchema": dict(schema)}
            for name, description, schema in tools
        ]

    @cached_property
    def stateless_listing(self) -> list[dict[str, Any]]:
        """The same tools for a transport with no session, so that each call names its own."""
        return [_with_session_argument(tool) for tool in self.listing]

    async def call(self, session_id: str | None, name: object, arguments: dict[str, Any]) -> Any:
        if name == "start_episode":
            # Only an id that the server gave out may be reused.
            known = None if session_id is None else (await self.service.session(session_id)).id
            return await self.service.reset(arguments, known)
        if name == "get_state":
            return (await self.service.session(session_id)).state()
        if not isinstance(name, str) or name not in self._moves:
            raise not_one_of("name", name, (tool["name"] for tool in self.listing))
        guard = {"expected_step": arguments.pop("expected_step", None)}
        return await self.service.step(session_id, {**self._moves[name].action(arguments), **guard})
