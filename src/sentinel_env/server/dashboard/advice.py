"""Help with the next move: the prompt, the legal replies and an honest policy's choice."""

from collections.abc import Mapping, Sequence
from time import thread_time
from typing import Annotated, Any

import orjson
from pydantic import Field, RootModel

from sentinel_env.core.draws import Draws
from sentinel_env.core.environment import AnyEnvironment
from sentinel_env.core.errors import not_one_of
from sentinel_env.core.fields import validate
from sentinel_env.core.models import Action
from sentinel_env.core.policy import Move, PolicyContext, PolicySpec
from sentinel_env.core.spec import AnySpec
from sentinel_env.server.dashboard.limits import MAX_ADVICE_CPU_SECONDS, MAX_BOX_LENGTH, MAX_STEPS

# The page sends a screen's form as a call to this tool. No MCP tool has a space in its name.
FORM = "screen form"
_FormValues = RootModel[dict[str, Annotated[str, Field(max_length=MAX_BOX_LENGTH)]]]


def adviser(spec: AnySpec, task: str) -> PolicySpec[Any] | None:
    policy = spec.policy(spec.dashboard.adviser or spec.default_policy)
    return policy if policy.plays(task) and not policy.oracle else None


def move_fields(move: Move) -> dict[str, Any]:
    if isinstance(move, Action):
        return move.model_dump(mode="json", exclude_none=True)
    return dict(move)


def turn(twin: AnyEnvironment, moves: Sequence[bytes]) -> dict[str, Any]:
    """Bring `twin` from its start through `moves`. The adviser sees only their observations."""
    spec, policy = twin.spec, adviser(twin.spec, twin.options.task_type)
    if len(moves) > MAX_STEPS:
        return {"step": len(moves), "prompt": None, "replies": [], "advice": None}
    # Fixed draws: the episode's seed is hidden state.
    act = policy.start(PolicyContext(Draws(0, "policy"))) if policy else None
    deadline = thread_time() + MAX_ADVICE_CPU_SECONDS
    for move in moves:
        if act:
            act(twin.result().observation)
            act = act if thread_time() < deadline else None
        twin.advance(orjson.loads(move))
    observation, advice = twin.result().observation, None
    if policy and act and not twin.done:
        choice = act(observation)
        advice = {
            "policy": policy.name,
            "action": move_fields(choice),
            "reply": spec.describe_move(choice),
        }
    replies = spec.legal_replies(observation) if spec.legal_replies and not twin.done else ()
    return {
        "step": len(moves),
        "prompt": spec.render_prompt(observation),
        "replies": list(replies),
        "advice": advice,
    }


def tool_action(spec: AnySpec, name: str, arguments: dict[str, Any]) -> Mapping[str, Any]:
    if name == FORM:
        return spec.dashboard.read_form(validate(_FormValues, arguments, "arguments").root)
    for tool in spec.tools:
        if tool.name == name:
            return tool.action(arguments)
    raise not_one_of("name", name, (tool.name for tool in spec.tools))
