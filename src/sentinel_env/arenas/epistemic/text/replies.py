"""How a model's reply becomes an action, and back."""

from collections.abc import Callable

from sentinel_env.arenas.epistemic.models import EpistemicAction
from sentinel_env.arenas.epistemic.models.decisions import read_decision
from sentinel_env.core.replies import json_actions, only_one


def find_action(reply: str, parse: Callable[[str], EpistemicAction]) -> EpistemicAction:
    """The whole reply is the response, and `read_decision` finds its last label."""
    return parse(reply)


def parse_reply(reply: str) -> EpistemicAction:
    """The reply is the response, unless it is the action written out as JSON."""
    wrapped = json_actions(reply, EpistemicAction, "response") if '"response"' in reply else []
    response = only_one(wrapped, "a response").response if wrapped else reply
    read_decision(response)
    return EpistemicAction(response=response)


def format_reply(action: EpistemicAction) -> str:
    return action.response
