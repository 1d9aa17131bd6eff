"""Playing policies over shared seeds."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from sentinel_env.core.environment import Environment
from sentinel_env.core.play import Playable, play
from sentinel_env.core.policy import PolicySpec
from sentinel_env.core.record import EpisodeRecord
from sentinel_env.core.spec import AnySpec


@dataclass(frozen=True)
class Run:
    """One policy on one task. `options` are further reset options, such as the split."""

    spec: AnySpec
    task: str
    policy: PolicySpec[Any]
    seeds: Sequence[int]
    options: Mapping[str, Any] = field(default_factory=dict)

    def episode_options(self, seed: int) -> dict[str, Any]:
        return {**self.options, "task_type": self.task, "seed": seed}


def play_run(
    run: Run, connect: Callable[[AnySpec], Playable] = Environment
) -> Iterator[EpisodeRecord]:
    """The run's episodes in order. An adaptive run has a fresh curriculum of its own."""
    env = connect(run.spec)
    for seed in run.seeds:
        yield play(env, run.policy, run.episode_options(seed))
