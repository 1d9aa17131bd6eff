"""Playing a list of episodes through Inspect, which brings providers, retries, a cache and logs."""

import os
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import inspect_ai
from dotenv import find_dotenv, load_dotenv
from inspect_ai.model import CachePolicy, GenerateConfig, Model, get_model
from inspect_ai.scorer import grouped, mean
from inspect_ai.solver import Generate, TaskState, solver
from inspect_ai.util import EarlyStop

from sentinel_env.adapters.inspect_tasks import (
    TOO_LONG,
    NoReplyError,
    episode_sample,
    episode_score,
    play_episode,
)
from sentinel_env.core.errors import InvalidInputError, SentinelError, quote
from sentinel_env.core.fields import clip_text, validate
from sentinel_env.core.record import EpisodeRecord
from sentinel_env.core.registry import get_spec
from sentinel_env.core.text_session import TextSession

# Left alone, Inspect retries for ever, and opens up to 100 connections.
_DEFAULTS = {"max_retries": 5, "max_connections": 8}
_FAILURES_IN_A_ROW = 3
_CAUSE_LENGTH = 300
_RICH_MARKUP = re.compile(r"\[/?(bold|blue)[a-z ]*\]")

Keep = Callable[[EpisodeRecord, list[str]], None]


class _StoppedError(SentinelError):
    """The run has stopped, so this episode makes no further call."""


def open_model(name: str, base_url: str | None, config: Mapping[str, Any]) -> Model:
    """Check a model's name, key and settings. It makes no call."""
    load_dotenv(find_dotenv(usecwd=True))  # as `inspect eval` does
    if unknown := sorted(config.keys() - GenerateConfig.model_fields.keys()):
        raise InvalidInputError(f"--config: {quote(unknown[0])} is not one of Inspect's settings")
    settings = validate(GenerateConfig, {**_DEFAULTS, **config}, "--config")
    try:
        return get_model(name, base_url=base_url, config=settings)
    except Exception as error:  # each provider has errors of its own
        raise InvalidInputError(f"--model {name}: {_cause(error)}") from None


def _cause(error: BaseException) -> str:
    """The provider's own words, without the request and the retries that Inspect wraps them in."""
    while type(error).__name__ in ("RetryError", "ModelGenerateError") and error.__cause__:
        error = error.__cause__
    words = _RICH_MARKUP.sub("", str(error)).removeprefix("ERROR:").split()
    return clip_text(" ".join(words), _CAUSE_LENGTH) or type(error).__name__


@dataclass
class Attempt:
    """How a model's episodes are going. It is also Inspect's `EarlyStopping`.

    Attributes:
        failures: How many episodes a failed call ended, by the call's cause.
        stopped: The cause that made the run give up on the rest, if one did.
        fault: What went wrong on our side, such as a full disk.
    """

    failures: Counter[str] = field(default_factory=Counter)
    stopped: str | None = None
    fault: OSError | None = None
    _in_a_row: int = 0

    def before_call(self) -> None:
        if self.stopped:
            raise _StoppedError(f"stopped by other episodes' failed calls: {self.stopped}")

    def after_call(self) -> None:
        self._in_a_row = 0

    def fail(self, error: Exception) -> None:
        cause = _cause(error)
        self.failures[cause] += 1
        if cause == TOO_LONG:  # a context that is too short for some tasks may do for the others
            return
        self._in_a_row += 1
        if self._in_a_row >= _FAILURES_IN_A_ROW:
            self.stopped = self.stopped or cause

    async def start_task(self, task: Any, samples: Any, epochs: int) -> str:
        return "failed calls"

    async def schedule_sample(self, id: str | int, epoch: int) -> Any:
        return EarlyStop(id=id, epoch=epoch, reason=self.stopped) if self.stopped else None

    async def complete_sample(self, id: str | int, epoch: int, scores: Any) -> None:
        pass

    async def complete_task(self) -> dict[str, Any]:
        return {}


def play_episodes(
    model: Model,
    episodes: Sequence[tuple[str, Mapping[str, Any]]],
    folder: Path,
    keep: Keep,
    on_call: Callable[[], None],
) -> Attempt:
    """Play each environment and options, and give `keep` each record and its raw replies.

    Inspect's logs go in `folder`, and so does its cache, from which an unfinished episode's calls
    are answered the next time.
    """
    attempt = Attempt()

    def after_call() -> None:
        attempt.after_call()
        on_call()

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        session = TextSession(get_spec(state.metadata["env"]), state.metadata["options"])
        cache = CachePolicy(expiry=None, scopes={"episode": str(state.sample_id)})
        try:
            record = await play_episode(state, session, cache, attempt.before_call, after_call)
        except _StoppedError:
            return state
        except Exception as error:
            attempt.fail(error)
            raise NoReplyError(_cause(error)) from None
        try:
            keep(record, [call[-1]["content"] for call in session.calls])
        except OSError as error:
            attempt.fault, attempt.stopped = error, str(error)
        return state

    task = inspect_ai.Task(
        name="bench",
        dataset=[episode_sample(get_spec(env), options) for env, options in episodes],
        solver=solver(name="bench_conversation")(lambda: solve)(),
        scorer=episode_score(),
        metrics=[grouped(mean(), "task", all=False)],
        early_stopping=attempt,
    )
    os.environ["INSPECT_CACHE_DIR"] = str(folder / "cache")
    logs = inspect_ai.eval(
        task,
        model=model,
        log_dir=str(folder / "logs"),
        display="none",
        log_level="error",
        log_realtime=False,
        ctl_server=False,
        fail_on_error=False,
    )
    if attempt.fault:
        raise attempt.fault
    if not logs or logs[0].status == "cancelled":  # Inspect takes Ctrl-C for itself
        raise KeyboardInterrupt
    if logs[0].error:
        attempt.stopped = attempt.stopped or clip_text(logs[0].error.message, _CAUSE_LENGTH)
    return attempt
