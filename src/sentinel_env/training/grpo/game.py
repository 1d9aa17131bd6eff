"""An environment as a trainer sees it: episodes that can be branched and played out. No torch."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Any, NamedTuple

from sentinel_env.core.draws import Draws
from sentinel_env.core.environment import Environment
from sentinel_env.core.errors import InvalidInputError
from sentinel_env.core.fields import MAX_SEED
from sentinel_env.core.models import StepResult
from sentinel_env.core.play import Playable
from sentinel_env.core.policy import Policy, PolicyContext
from sentinel_env.core.record import EpisodeRecord
from sentinel_env.core.spec import AnySpec
from sentinel_env.core.values import MoveValues, value_moves
from sentinel_env.evaluation.llm import WASTED, Messages, chat_messages
from sentinel_env.evaluation.policies import resolve_policy
from sentinel_env.evaluation.runs import Connect
from sentinel_env.evaluation.sampling import choose_seeds
from sentinel_env.training.grpo.settings import GrpoSettings


class CutOff(NamedTuple):
    """A reply that reached the token limit. It is a wasted move, as it is from an endpoint."""

    text: str


ModelReply = str | CutOff
# A model, as its next reply in each of several episodes.
Player = Callable[[Sequence["Rollout"]], Sequence[ModelReply]]

# The share of a demonstration's moves made at random, so that it also shows how to recover.
_DETOUR_CHANCE = 0.08


def as_move(reply: ModelReply) -> dict[str, str]:
    if isinstance(reply, CutOff):
        return {"text": reply.text, "unreadable": WASTED["cut_off"]}
    return {"text": reply}


def scored_split(settings: GrpoSettings) -> str:
    """Validation takes the train split's first seeds. Training draws its own from all of them."""
    return "test" if settings.score_on == "test" else "train"


@dataclass
class Rollout:
    """One episode under way. Its seed and replies are enough to build it again."""

    env: Playable
    seed: int
    results: list[StepResult[Any]]
    replies: list[ModelReply] = field(default_factory=list)

    @property
    def observation(self) -> Any:
        return self.results[-1].observation

    @property
    def done(self) -> bool:
        return self.results[-1].done

    @property
    def score(self) -> float:
        return float(self.observation.score)

    def play(self, reply: ModelReply) -> None:
        self.results.append(self.env.step(as_move(reply)))
        self.replies.append(reply)


class Game:
    """One task of one environment, in this process or on a server."""

    def __init__(
        self,
        spec: AnySpec,
        options: Mapping[str, Any],
        *,
        teacher: str | None = None,
        compact: bool = False,
        terse: bool = False,
        connect: Connect = Environment,
    ) -> None:
        checked = spec.parse_options(options)
        for name in ("seed", "split", "adaptive"):
            if name in checked.model_fields_set:
                raise InvalidInputError(f"{name}: training chooses this option itself")
        self.spec, self.compact, self.task = spec, compact, checked.task_type
        self.terse = terse
        self.options = {**options, "task_type": self.task}
        self.teacher = resolve_policy(spec, teacher or spec.default_policy)
        if self.teacher.oracle:
            raise InvalidInputError(
                f"teacher: {self.teacher.name} is told the truth, which a model cannot imitate"
            )
        if not self.teacher.plays(self.task):
            raise InvalidInputError(f"teacher: {self.teacher.name} does not play {self.task}")
        self._connect = connect
        self._opened: list[Playable] = []
        self._idle: list[Playable] = []

    def connect(self, spec: AnySpec) -> Playable:
        """A new environment, which `close` will close."""
        self._opened.append(self._connect(spec))
        return self._opened[-1]

    def close(self) -> None:
        for env in self._opened:
            if close := getattr(env, "close", None):
                close()

    def prompt(self, rollout: Rollout) -> Messages:
        return chat_messages(self.spec, rollout.observation, compact=self.compact, terse=self.terse)

    def legal_replies(self, rollout: Rollout) -> Sequence[str]:
        """Empty where the environment does not list them."""
        return self.spec.legal_replies(rollout.observation) if self.spec.legal_replies else ()

    def open(self, seed: int, replies: Sequence[ModelReply] = (), split: str = "train") -> Rollout:
        """The episode of `seed` after `replies`. Hand it to `release` when finished with it."""
        if not self._idle:
            self._idle.append(self.connect(self.spec))
        env = self._idle.pop()
        rollout = Rollout(env, seed, [env.reset(**self.options, seed=seed, split=split)])
        for reply in replies:
            rollout.play(reply)
        return rollout

    def release(self, *rollouts: Rollout) -> None:
        self._idle += (rollout.env for rollout in rollouts)

    def rewards(
        self, turns: Sequence[tuple[Rollout, ModelReply]], player: Player | None = None
    ) -> list[float]:
        """The final score of each episode, if its next move were the reply beside it.

        `player` plays the rest, or else the teacher. The episodes themselves do not move.
        """
        keys = [(rollout.seed, (*rollout.replies, reply)) for rollout, reply in turns]
        branches = {key: self.open(*key) for key in dict.fromkeys(keys)}
        if player:
            self.play_out(list(branches.values()), player)
        for branch in branches.values():
            self._finish_by_teacher(branch)
        self.release(*branches.values())
        return [branches[key].score for key in keys]

    def values(
        self, rollout: Rollout, replies: Sequence[ModelReply], deals: int, seed: int
    ) -> MoveValues:
        """What each reply is worth at this turn, whatever luck the episode has in store."""
        if not isinstance(rollout.env, Environment):
            raise InvalidInputError("reward: move_values cannot be used on a server; drop --url")
        texts = ["" if isinstance(reply, CutOff) else reply for reply in replies]
        return value_moves(rollout.env, texts, deals=deals, seed=seed)

    def check(self, settings: GrpoSettings) -> None:
        """Refuse a wrong option, address or setting now, and not after a long download."""
        rollout = self.open(0)
        if settings.all_replies and not self.legal_replies(rollout):
            raise InvalidInputError(
                f"all_replies: {self.spec.name} {self.task} does not list its legal replies"
            )
        if settings.reward == "move_values":
            self.values(rollout, (), deals=1, seed=0)
        self.release(rollout)

    def play_out(self, rollouts: Sequence[Rollout], player: Player) -> None:
        """Play episodes to their ends side by side, so that a model answers in batches."""
        while running := [rollout for rollout in rollouts if not rollout.done]:
            for rollout, reply in zip(running, player(running), strict=True):
                rollout.play(reply)

    def test_seeds(self, settings: GrpoSettings) -> Sequence[int]:
        """The seeds that score every stage, in order. A file is sampled as `evaluate` does it."""
        if not settings.episodes:
            return []
        options = {**self.options, "split": scored_split(settings)}
        asked = "episodes" in settings.model_fields_set
        return sorted(choose_seeds(self.spec, options, settings.episodes, may_repeat=asked))

    def test(
        self, seeds: Sequence[int], player: Player, name: str, split: str = "test"
    ) -> list[EpisodeRecord]:
        rollouts = [self.open(seed, split=split) for seed in seeds]
        self.play_out(rollouts, player)
        self.release(*rollouts)
        return [rollout.env.record(name) for rollout in rollouts]

    def demonstrations(self, seed: int) -> Iterator[tuple[Messages, str]]:
        """Prompts from the train split with the teacher's replies, without end."""
        return ((self.prompt(rollout), reply) for rollout, reply in self.taught_turns(seed))

    def taught_turns(self, seed: int) -> Iterator[tuple[Rollout, str]]:
        """The same as episodes, each of which moves on when the next turn is asked for."""
        for episode in count():
            draws = Draws(seed, "grpo demonstration", episode)
            rollout = self.open(draws.below(MAX_SEED))
            teach = self._teacher_for(rollout)
            while not rollout.done:
                reply = self.spec.describe_move(teach(rollout.observation))
                yield rollout, reply
                if draws.chance(_DETOUR_CHANCE):
                    reply = draws.choice(self.legal_replies(rollout) or [reply])
                rollout.play(reply)
            self.release(rollout)

    def teacher_replies(self, seed: int) -> list[ModelReply]:
        rollout = self.open(seed)
        self._finish_by_teacher(rollout)
        self.release(rollout)
        return rollout.replies

    def _finish_by_teacher(self, rollout: Rollout) -> None:
        if rollout.done:
            return
        teach = self._teacher_for(rollout)
        while not rollout.done:
            rollout.play(self.spec.describe_move(teach(rollout.observation)))

    def _teacher_for(self, rollout: Rollout) -> Policy[Any]:
        """The teacher, having watched the episode so far, since it may keep memory."""
        teach = self.teacher.start(PolicyContext(Draws(rollout.seed, "policy")))
        for result in rollout.results[:-1]:
            teach(result.observation)
        return teach
