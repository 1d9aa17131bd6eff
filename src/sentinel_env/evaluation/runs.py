"""Playing one policy over many seeds."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from threading import local
from typing import Any

from sentinel_env.core.environment import Environment
from sentinel_env.core.models import Outcome
from sentinel_env.core.play import Playable, play
from sentinel_env.core.policy import PolicySpec
from sentinel_env.core.record import EpisodeRecord
from sentinel_env.core.spec import AnySpec

Connect = Callable[[AnySpec], Playable]


@dataclass(frozen=True)
class Run:
    """One policy on one task. `options` are further reset options, such as the split."""

    spec: AnySpec
    task: str
    policy: PolicySpec[Any]
    seeds: Sequence[int]
    options: Mapping[str, Any] = field(default_factory=dict)
    data_file: str | None = None

    def episode_options(self, seed: int) -> dict[str, Any]:
        return {**self.options, "task_type": self.task, "seed": seed}

    @property
    def adaptive(self) -> bool:
        """Whether each episode depends on those before it."""
        return bool(
            self.spec.curriculum and self.spec.parse_options(self.episode_options(0)).adaptive
        )


def play_run(
    run: Run, connect: Connect = Environment, earlier: Sequence[EpisodeRecord] = ()
) -> Iterator[EpisodeRecord]:
    """The run's episodes in order, after the `earlier` ones that were already played."""
    seeds = run.seeds[len(earlier) :]
    if run.adaptive:
        yield from _play_adaptive(run, connect(run.spec), earlier)
    elif run.policy.concurrency > 1:
        yield from _play_on_threads(run, connect, seeds)
    else:
        env = connect(run.spec)
        yield from (play(env, run.policy, run.episode_options(seed)) for seed in seeds)


def _play_adaptive(
    run: Run, env: Playable, earlier: Sequence[EpisodeRecord]
) -> Iterator[EpisodeRecord]:
    """The run has a fresh curriculum, kept here so that a server's own plays no part."""
    assert run.spec.curriculum is not None
    curriculum = run.spec.curriculum()
    for place, seed in enumerate(run.seeds):
        options = run.episode_options(seed)
        shaped = curriculum.shape(run.spec.parse_options(options))
        if place < len(earlier):
            record = earlier[place]
        else:
            record = play(env, run.policy, options | shaped)
            yield record
        if shaped:
            outcome = Outcome.model_validate(record, from_attributes=True)
            curriculum.learn(run.spec.parse_options(options | shaped), outcome)


def _play_on_threads(run: Run, connect: Connect, seeds: Sequence[int]) -> Iterator[EpisodeRecord]:
    own = local()

    def play_seed(seed: int) -> EpisodeRecord:
        if not hasattr(own, "env"):
            own.env = connect(run.spec)
        return play(own.env, run.policy, run.episode_options(seed))

    with ThreadPoolExecutor(run.policy.concurrency) as threads:
        yield from threads.map(play_seed, seeds)
