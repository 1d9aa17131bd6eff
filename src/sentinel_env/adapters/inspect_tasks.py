"""Every environment as an Inspect task: `inspect eval sentinel_env/trust -T task=task4`."""

from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.model import (
    CachePolicy,
    ChatMessageAssistant,
    ChatMessageSystem,
    ChatMessageUser,
    ModelOutput,
    get_model,
)
from inspect_ai.scorer import Metric, SampleScore, Score, Target, mean, metric, scorer, stderr
from inspect_ai.solver import Generate, TaskState, solver

from sentinel_env.core.errors import InvalidInputError, SentinelError, quote
from sentinel_env.core.fields import clip_text
from sentinel_env.core.metrics import pooling
from sentinel_env.core.record import EpisodeRecord
from sentinel_env.core.registry import environment_names, get_spec
from sentinel_env.core.replies.endings import WASTED
from sentinel_env.core.spec import AnySpec
from sentinel_env.core.text_session import Message, Mode, TextSession, check_mode

_ROLES = {"system": ChatMessageSystem, "user": ChatMessageUser, "assistant": ChatMessageAssistant}
_ENDINGS = {"max_tokens": "cut_off", "content_filter": "filtered"}
TOO_LONG = "the conversation does not fit the model's context"
# Inspect gives these as outputs. "unknown" includes a finish_reason of "error" or "abort".
_FAILURES = {
    "model_length": TOO_LONG,
    "unknown": "the endpoint did not say that the reply had finished",
}


class NoReplyError(SentinelError):
    """The endpoint answered, but with no reply to score."""


def episode_sample(spec: AnySpec, options: Mapping[str, Any]) -> Sample:
    """One episode. Its metadata says how to start it, and which twins are one draw."""
    checked = spec.parse_options(options)
    twins = spec.at_tier(checked.tier).twin_seeds
    name = f"{spec.name}/{checked.task_type}/tier{checked.tier}"
    draw = f"{name}/{checked.seed // 2 if twins else checked.seed}"
    return Sample(
        input=f"{spec.name} {checked.task_type} at tier {checked.tier}, seed {checked.seed}",
        id=f"{name}/{checked.seed}",
        metadata={"env": spec.name, "task": name, "options": dict(options), "draw": draw},
    )


async def play_episode(
    state: TaskState,
    session: TextSession,
    cache: CachePolicy | None = None,
    before_call: Callable[[], None] = lambda: None,
    after_call: Callable[[], None] = lambda: None,
) -> EpisodeRecord:
    """Have Inspect's model play to the end. A failed call raises, and so is never a move."""
    usage: Counter[str] = Counter()
    while not session.done:
        state.messages = _chat(session.messages)
        before_call()
        state.output = output = await _reply(session.context, cache)
        after_call()
        if tokens := output.usage:
            cached = (tokens.input_tokens_cache_read or 0) + (tokens.input_tokens_cache_write or 0)
            usage["prompt_tokens"] += tokens.input_tokens + cached
            usage["completion_tokens"] += tokens.output_tokens
        if ending := _ENDINGS.get(output.stop_reason, ""):
            usage[f"{ending}_replies"] += 1
        session.reply(clip_text(output.completion, len(output.completion)), WASTED.get(ending))
    state.messages = _chat(session.messages)
    record = session.record(str(state.model))
    record.usage, record.model = dict(usage), str(state.model)
    state.store.set("record", record.model_dump(mode="json"))
    return record


def _chat(messages: list[Message]) -> list[Any]:
    return [_ROLES[each["role"]](content=each["content"]) for each in messages]


async def _reply(context: list[Message], cache: CachePolicy | None) -> ModelOutput:
    model = get_model()
    output = await model.generate(_chat(context), **({"cache": cache} if cache else {}))
    if cache and _failure(output):  # Inspect caches these too, and the cause may have passed
        output = await model.generate(_chat(context), cache=False)
    if cause := _failure(output):
        raise NoReplyError(cause)
    return output


def _failure(output: ModelOutput) -> str | None:
    return _FAILURES.get(output.stop_reason) if output.choices else "the answer holds no reply"


@solver
def conversation(env: str, data: str | None = None, mode: Mode = "conversation") -> Any:
    """Play each sample's episode with the model under evaluation."""
    spec = get_spec(env, data)

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        await play_episode(state, TextSession(spec, state.metadata["options"], mode=mode))
        return state

    return solve


@metric
def pooled(env: str, data: str | None = None) -> Metric:
    """The environment's own metrics, pooled as `evaluate` pools them."""

    def measure(scores: list[SampleScore]) -> dict[str, float]:
        episodes = [each.score.metadata for each in scores]
        rates = (get_spec(env, data).pool_metrics or pooling())([e["metrics"] for e in episodes])
        moves = sum(each["moves"] for each in episodes)
        return {
            "success": sum(each["success"] for each in episodes) / len(episodes),
            "unreadable": sum(each["unreadable"] for each in episodes) / moves,
            **{name: value for name, value in rates.items() if value is not None},
        }

    return measure


@scorer(metrics=[mean(), stderr(cluster="draw")])
def episode_score() -> Any:
    """The environment's score. An episode that one of Inspect's limits cut short has none."""

    async def score(state: TaskState, target: Target) -> Score:
        if (stored := state.store.get("record")) is None:
            return Score.unscored(explanation="The episode was stopped before its end.")
        record = EpisodeRecord.model_validate(stored)
        unreadable = record.unreadable_replies - record.usage.get("filtered_replies", 0)
        moves = len(record.actions)
        return Score(
            value=record.score,
            explanation=f"{'Success' if record.success else 'No success'} in {moves} moves.",
            metadata={
                "success": record.success,
                "moves": moves,
                "unreadable": unreadable,
                "metrics": record.metrics,
            },
        )

    return score


def _register(env: str) -> None:
    def build(
        task: str | None = None,
        tier: int = 0,
        episodes: int = 20,
        split: str = "test",
        seed: int = 0,
        options: dict[str, Any] | None = None,
        data: str | None = None,
        mode: Mode = "conversation",
    ) -> Task:
        spec = get_spec(env, data)
        check_mode(mode)
        for name, value, least in (("episodes", episodes, 1), ("seed", seed, 0)):
            if type(value) is not int or value < least:
                raise InvalidInputError(
                    f"{name}: should be a whole number from {least}, got {quote(value)}"
                )
        if not isinstance(options, dict | None):
            raise InvalidInputError(f"options: should be an object, got {quote(options)}")
        shared = {"task": task, "tier": tier, "split": split, **(options or {})}
        if spec.parse_options(shared).adaptive:
            raise InvalidInputError("adaptive: Inspect's episodes are independent; choose a tier")
        seeds = range(seed, seed + episodes)
        return Task(
            dataset=[episode_sample(spec, {**shared, "seed": each}) for each in seeds],
            solver=conversation(env, data, mode),
            scorer=episode_score(),
            metrics=[mean(), stderr(cluster="draw"), pooled(env, data)],
            version=spec.rules_version,
        )

    task(name=env)(build)


for _name in environment_names():
    _register(_name)
