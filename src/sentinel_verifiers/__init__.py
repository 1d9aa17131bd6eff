"""Any environment for verifiers: `vf-eval sentinel-verifiers`.

It is a package of its own because verifiers finds a plugin only by a top-level name.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sentinel_env.adapters.episodes import cached_spec, list_episodes
from sentinel_env.core.errors import InvalidInputError, require_extra
from sentinel_env.core.registry import DEFAULT_ENV
from sentinel_env.core.text_session import Mode, TextSession

require_extra("verifiers", "verifiers")

import verifiers.v1 as vf  # noqa: E402
from openai import AsyncOpenAI  # noqa: E402

from sentinel_env.evaluation.completions import read_completion  # noqa: E402
from sentinel_env.evaluation.llm import WASTED  # noqa: E402

__all__ = ["SentinelHarness", "SentinelTaskset", "SentinelVerifiersEnv", "load_environment"]


class SentinelConfig(vf.TasksetConfig):
    env: str = DEFAULT_ENV
    """The environment."""
    options: dict[str, Any] = {}  # noqa: RUF012
    """Reset options. The split is train by default, and `seed` is the first seed."""
    data: str | None = None
    """A file of your own items, or a mission."""
    episodes: int = 1000
    """How many tasks there are, one for each seed."""
    mode: Mode = "conversation"
    """With standalone, each call has the whole prompt and no history."""


class SentinelData(vf.TaskData):
    env: str
    options: dict[str, Any]
    data: str | None = None
    mode: Mode


class SentinelTask(vf.Task[SentinelData]):
    @vf.reward
    async def episode_score(self, trace: vf.Trace) -> float:
        if "score" not in trace.info:
            raise InvalidInputError("harness: only sentinel-verifiers plays these; leave it unset")
        return float(trace.info["score"])


class SentinelTaskset(vf.Taskset[SentinelTask, SentinelConfig]):
    """One task for each seed."""

    def load(self) -> Iterator[SentinelTask]:
        """Yield the tasks, each with its rules as the system prompt and its opening."""
        config = self.config
        spec = cached_spec(config.env, config.data)
        for options in list_episodes(spec, config.options, config.episodes):
            *rules, opening = TextSession(spec, options, mode=config.mode).context
            data = SentinelData(
                name=f"{spec.name}#{options['seed']}",
                system_prompt=rules[0]["content"] if rules else None,
                prompt=opening["content"],
                options=options,
                **config.model_dump(include={"env", "data", "mode"}),
            )
            yield SentinelTask(data, config.task)


class SentinelHarness(vf.Harness[vf.HarnessConfig]):
    """Plays a whole episode in this process. The model gets no tools, and no code is run."""

    APPENDS_SYSTEM_PROMPT = True
    EXECUTES_CODE = False
    NEEDS_CONTAINER = False

    async def launch(
        self,
        ctx: vf.ModelContext,
        trace: vf.Trace,
        runtime: vf.Runtime,
        endpoint: str,
        secret: str,
        mcp_urls: dict[str, str],
        data: SentinelData,
    ) -> vf.ProgramResult:
        session = TextSession(cached_spec(data.env, data.data), data.options, mode=data.mode)
        # The task's system prompt is the rules, unless the run has replaced it.
        system = [{"role": "system", "content": data.system_prompt}] if data.system_prompt else []
        async with AsyncOpenAI(base_url=endpoint, api_key=secret, timeout=None) as client:
            while not session.done:
                # A run's limits stop a rollout by refusing its next call.
                trace.info["score"] = session.score
                turns = [each for each in session.context if each["role"] != "system"]
                body = {"model": ctx.model, "messages": [*system, *turns]}
                answer = await client.post("/chat/completions", body=body, cast_to=object)
                text, ending, _ = read_completion(answer)
                session.reply(text, WASTED.get(ending))
        record = session.record("llm").model_copy(update={"model": ctx.model})
        trace.info.update(score=session.score, record=record.model_dump(mode="json"))
        trace.record_metrics(session.metrics)
        return vf.ProgramResult(exit_code=0, stdout="", stderr="")


class SentinelEnvConfig(vf.SingleAgentEnvConfig):
    # verifiers' own default is a hosted sandbox, which this harness has no use for.
    agent: vf.AgentConfig = vf.AgentConfig(runtime=vf.SubprocessConfig())


class SentinelVerifiersEnv(vf.Env[SentinelEnvConfig]):
    """One agent, which runs on this machine."""

    async def run(self, task: SentinelTask, agents: vf.Agents) -> None:
        await agents.agent.run(task)


def load_environment(
    env: str = DEFAULT_ENV,
    *,
    episodes: int = 1000,
    data: Path | str | None = None,
    mode: Mode = "conversation",
    **options: Any,
) -> vf.Env:
    """Build the environment that `vf-eval sentinel-verifiers` runs.

    Args:
        env: The environment's name.
        episodes: How many tasks it has.
        data: A file of your own items, or a mission.
        mode: As for `TextSession`.
        **options: Reset options. The split is train by default, and `seed` is the first seed.

    Returns:
        The environment. Its `taskset` lists the tasks, and `run_episode` plays one.

    Raises:
        InvalidInputError: The environment, the file or an option is refused.
    """
    given = {"env": env, "episodes": episodes, "mode": mode, "options": options}
    taskset = {"id": "sentinel-verifiers", "data": data and str(data), **given}
    return vf.load_environment(vf.resolve_env_config({"taskset": taskset}))
