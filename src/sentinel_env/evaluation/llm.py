"""The `llm` policy: a model behind any OpenAI-compatible endpoint, on any environment."""

from typing import Any

from sentinel_env.core.policy import Policy, PolicyContext, PolicySpec
from sentinel_env.core.replies.endings import WASTED as WASTED
from sentinel_env.core.spec import AnySpec
from sentinel_env.evaluation.endpoint import Endpoint
from sentinel_env.evaluation.llm_settings import LlmSettings, settings_from_environment

Messages = list[dict[str, str]]


def chat_messages(
    spec: AnySpec, observation: Any, *, compact: bool = False, terse: bool = False
) -> Messages:
    """What a model reads for one move. Training and play share it, so that they never differ."""
    if terse and (render := spec.render_terse_prompt or spec.render_compact_prompt):
        return [{"role": "user", "content": render(observation)}]
    if compact and spec.render_compact_prompt:
        # Without a system message, many chat templates add one longer than the prompt.
        return [
            {"role": "system", "content": spec.name},
            {"role": "user", "content": spec.render_compact_prompt(observation)},
        ]
    return [{"role": "user", "content": spec.render_prompt(observation)}]


def llm_policy(spec: AnySpec, settings: LlmSettings | None = None) -> PolicySpec[Any]:
    """A policy that passes on the model's raw reply, however bad, for the rules to judge.

    Its description is the model's name, which the endpoint supplies if MODEL_NAME does not.
    """
    chosen = settings or settings_from_environment()
    endpoint = Endpoint(chosen)

    def start(context: PolicyContext) -> Policy[Any]:
        def act(observation: Any) -> dict[str, str]:
            messages = chat_messages(spec, observation, compact=chosen.compact, terse=chosen.terse)
            text, ending, tokens = endpoint.complete(messages)
            context.usage.update(tokens)
            if ending == "whole":
                return {"text": text}
            context.usage[f"{ending}_replies"] += 1
            return {"text": text, "unreadable": WASTED[ending]}

        return act

    return PolicySpec(
        "llm", endpoint.model, start, concurrency=chosen.concurrency, model=endpoint.model
    )
