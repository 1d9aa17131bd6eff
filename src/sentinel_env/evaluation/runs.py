"""Playing one policy over many seeds."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from threading import local
from typing import Any, TypeVar

from sentinel_env.core.environment import Environment
from sentinel_env.core.models import Outcome
from sentinel_env.core.play import Playable, play
from sentinel_env.core.policy import PolicySpec
from sentinel_env.core.record import EpisodeRecord
from sentinel_env.core.spec import AnySpec

T = TypeVar("T")
Connect = Callable[[AnySpec], Playable]
Keep = Callable[[EpisodeRecord], None]


@dataclass(frozen=True)
class Run:
    """One policy on one task, over a sequence of seeds. `play_run` plays it.

    Attributes:
        spec: The environment.
        task: The task's name.
        policy: The policy that plays.
        seeds: One seed for each episode.
        options: Further reset options, such as the split.
        data_file: The name of the user's data file, if any. It only labels the result.

    Example:
        >>> from sentinel_env import get_spec
        >>> spec = get_spec("trust")
        >>> run = Run(spec, "task1", spec.policy("heuristic"), range(3), {"split": "test"})
        >>> run.episode_options(2)
        {'split': 'test', 'task_type': 'task1', 'seed': 2}
    """

    spec: AnySpec
    task: str
    policy: PolicySpec[Any]
    seeds: Sequence[int]
    options: Mapping[str, Any] = field(default_factory=dict)
    data_file: str | None = None

    def episode_options(self, seed: int) -> dict[str, Any]:
        """Build the reset options of one episode.

        Args:
            seed: The episode's seed.

        Returns:
            `options`, with the task and the seed added.
        """
        return {**self.options, "task_type": self.task, "seed": seed}

    @property
    def adaptive(self) -> bool:
        """Whether a curriculum makes each episode depend on those before it."""
        return (
            self.spec.curriculum_for(self.spec.parse_options(self.episode_options(0))) is not None
        )

    @property
    def tier(self) -> int:
        """The tier that is played, or that an adaptive run starts from."""
        tier: int = self.spec.parse_options(self.episode_options(0)).tier
        return tier

    @property
    def draws(self) -> list[int] | None:
        """For each seed, the pair of twins that it belongs to; None where seeds are independent."""
        return (
            [seed // 2 for seed in self.seeds] if self.spec.at_tier(self.tier).twin_seeds else None
        )


def play_run(
    run: Run,
    connect: Connect = Environment,
    earlier: Sequence[EpisodeRecord] = (),
    keep: Keep = lambda _: None,
) -> Iterator[EpisodeRecord]:
    """Play a run's episodes, lazily and in the order of its seeds.

    Args:
        run: What to play.
        connect: Opens an environment for a spec, by default in this process. It is called once
            for each thread if the policy plays several episodes at a time.
        earlier: The records of the run's first episodes, when resuming. They are not played or
            yielded again, but an adaptive run's curriculum learns from them.
        keep: If the run stops early, it is given each episode that another thread had finished
            and that was not yielded.

    Yields:
        The record of each remaining episode.

    Raises:
        InvalidInputError: If an option is refused, the policy does not play the task, or an
            oracle policy is asked to play on a server.

    Example:
        >>> from sentinel_env import get_spec
        >>> spec = get_spec("trust")
        >>> run = Run(spec, "task1", spec.policy("heuristic"), range(3))
        >>> [record.seed for record in play_run(run)]
        [0, 1, 2]
    """
    seeds = run.seeds[len(earlier) :]
    if run.adaptive:
        yield from _play_adaptive(run, connect(run.spec), earlier)
    elif run.policy.concurrency > 1:
        yield from _play_on_threads(run, connect, seeds, keep)
    else:
        env = connect(run.spec)
        yield from (play(env, run.policy, run.episode_options(seed)) for seed in seeds)


def _play_adaptive(
    run: Run, env: Playable, earlier: Sequence[EpisodeRecord]
) -> Iterator[EpisodeRecord]:
    """The run has a fresh curriculum, kept here so that a server's own plays no part."""
    kind = run.spec.curriculum_for(run.spec.parse_options(run.episode_options(0)))
    assert kind is not None
    curriculum = kind()
    for place, seed in enumerate(run.seeds):
        options = run.episode_options(seed)
        shaped = curriculum.shape(run.spec.parse_options(options))
        if place < len(earlier):
            record = earlier[place]
        else:
            record = play(env, run.policy, options | shaped | {"adaptive": False})
            record.options["adaptive"] = True
            yield record
        if shaped:
            outcome = Outcome.model_validate(record, from_attributes=True)
            curriculum.learn(run.spec.parse_options(options | shaped), outcome)


def _play_on_threads(
    run: Run, connect: Connect, seeds: Sequence[int], keep: Keep
) -> Iterator[EpisodeRecord]:
    own = local()

    def play_seed(seed: int) -> EpisodeRecord:
        if not hasattr(own, "env"):
            own.env = connect(run.spec)
        return play(own.env, run.policy, run.episode_options(seed))

    threads = ThreadPoolExecutor(run.policy.concurrency)
    waiting = deque(threads.submit(play_seed, seed) for seed in seeds)
    try:
        while waiting:
            record = waiting[0].result()
            waiting.popleft()
            yield record
    finally:
        try:
            threads.shutdown(cancel_futures=True)
        finally:  # even if the user will not wait for the episodes under way
            for record in finished(waiting):
                keep(record)


def finished(futures: Iterable[Future[T]]) -> list[T]:
    """The results of those that ended well."""
    ended = (each for each in futures if each.done() and not each.cancelled())
    return [each.result() for each in ended if not each.exception()]
