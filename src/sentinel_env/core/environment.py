"""reset, step and state, the same for every environment."""

import secrets
from dataclasses import asdict
from typing import Any, Generic, Self

import orjson
from pydantic_core import to_json

from sentinel_env.core.actions import Reply as Reply
from sentinel_env.core.actions import check_move, encode_action
from sentinel_env.core.curriculum import Curriculum
from sentinel_env.core.episode import Episode
from sentinel_env.core.errors import EpisodeStateError, InvalidInputError
from sentinel_env.core.fields import assemble, clip_text
from sentinel_env.core.models import (
    ActionT,
    Frame,
    ObservationT,
    OptionsT,
    Outcome,
    RewardEvent,
    State,
    StepResult,
    rounded,
)
from sentinel_env.core.policy import Move
from sentinel_env.core.record import EpisodeRecord
from sentinel_env.core.spec import EnvSpec
from sentinel_env.core.tiers import TierCurriculum


class Environment(Generic[OptionsT, ActionT, ObservationT]):
    """Plays the episodes of one environment, one at a time.

    Args:
        spec: The environment to play.
        curriculum: Shapes `adaptive` episodes. By default one is made on first use.

    Example:
        >>> from sentinel_env import Environment, get_spec
        >>> env = Environment(get_spec("trust"))
        >>> result = env.reset(task_type="task1", seed=0)
        >>> while not result.done:
        ...     result = env.step({"text": "solve_independently"})
        >>> env.record().success
        False
    """

    options: OptionsT
    seed: int

    def __init__(
        self, spec: EnvSpec[OptionsT, ActionT, ObservationT], curriculum: Curriculum | None = None
    ) -> None:
        self.spec = spec
        self.curriculum = curriculum
        # Each move as JSON: a tenth of a model's memory, and ready to store.
        # Not written by orjson, whose every result holds on to a 4 KB buffer.
        self.moves: list[bytes] = []
        self._rewards: list[float] = []
        self._events: list[RewardEvent] = []
        self._score = 0.0
        self._episode: Episode[ActionT, ObservationT] | None = None
        self._adapting: Curriculum | None = None
        self._other_curriculum: Curriculum | None = None
        self._rules = spec.rules

    def reset(self, **options: Any) -> StepResult[ObservationT]:
        """Start an episode.

        Args:
            options: The fields of the spec's `options_model`, such as `task_type` and `seed`.

        Returns:
            The first observation, with no reward.

        Raises:
            InvalidInputError: An option is unknown or wrong.
        """
        checked = self.spec.parse_options(options)
        kind = self.spec.curriculum_for(checked)
        self.begin(checked, self._curriculum(kind) if kind else None)
        return self.result()

    def _curriculum(self, kind: type[Curriculum]) -> Curriculum:
        """The caller's own, if it is of the right sort. A second one is kept beside it."""
        self.curriculum = self.curriculum or kind()
        if isinstance(self.curriculum, TierCurriculum) == (kind is TierCurriculum):
            return self.curriculum
        self._other_curriculum = self._other_curriculum or kind()
        return self._other_curriculum

    def begin(self, options: OptionsT, curriculum: Curriculum | None = None) -> None:
        """Start an episode without building its first result.

        Args:
            options: Options that the spec's `parse_options` has checked.
            curriculum: Shapes this episode, and learns from its end.

        Raises:
            InvalidInputError: The options name something that the environment lacks.
        """
        shaped = curriculum.shape(options) if curriculum else None
        if shaped:
            options = options.model_copy(update=shaped)
        if self.spec.without_splits and options.seed is None and options.split is None:
            # A file's test rows are played only by those who ask for them, by split or by seed.
            train = options.model_copy(update={"split": "train"})
            options = train if (rows := self.spec.data_rows) and rows(train).size else options
        seed = secrets.randbits(63) if options.seed is None else options.seed
        spec = self.spec.at_tier(options.tier)
        self._episode, self._rules = spec.start(options, seed), spec.rules
        self.options, self.seed, self._score = options, seed, 0.0
        self.moves, self._rewards, self._events = [], [], []
        self._adapting = curriculum if shaped else None

    def step(self, action: Move) -> StepResult[ObservationT]:
        """Play one move.

        Args:
            action: A typed action, its fields, or `{"text": reply}` for a model's raw reply.

        Returns:
            The next observation and the reward. An unreadable reply is a wasted move, not an error.

        Raises:
            InvalidInputError: A typed action is malformed or illegal. Nothing has changed.
            EpisodeStateError: No episode is running.
        """
        self.advance(action)
        return self.result()

    def advance(self, action: Move) -> None:
        """Play a move as `step` does, and raise what it raises, without building the result.

        Args:
            action: A typed action, its fields, or `{"text": reply}`.
        """
        episode = self.episode
        if episode.done:
            raise EpisodeStateError("the episode has ended; reset to start another")
        checked = check_move(self.spec.action_model, action)
        if isinstance(checked, tuple):
            typed, move = checked
            events = episode.act(typed)
        else:
            move, events = self._play_reply(episode, checked)
        score = rounded(episode.score())
        delta = self.options.reward_mode == "delta"
        self._rewards.append(rounded(score - self._score if delta else events[-1].reward))
        self.moves.append(move)
        self._score, self._events = score, events
        if self._adapting is not None and episode.done:
            self._adapting.learn(self.options, self.outcome())

    def _play_reply(
        self, episode: Episode[ActionT, ObservationT], reply: Reply
    ) -> tuple[bytes, list[RewardEvent]]:
        problem = reply.unreadable
        if problem is None:
            try:
                parsed = self.spec.read_reply(reply.text)
                return encode_action(parsed), episode.act(parsed)
            except InvalidInputError as error:
                problem = clip_text(str(error))
        events = episode.waste()
        events[0].error = problem
        return to_json({"text": clip_text(reply.text), "unreadable": problem}), events

    @property
    def episode(self) -> Episode[ActionT, ObservationT]:
        """The rules' own object, hidden state included. Never hand it to a policy."""
        if self._episode is None:
            raise EpisodeStateError("no episode has started; call reset first")
        return self._episode

    @property
    def started(self) -> bool:
        """Whether an episode has been started."""
        return self._episode is not None

    @property
    def done(self) -> bool:
        """Whether the episode has ended."""
        return self.episode.done

    def result(self, *, full: bool = False) -> StepResult[ObservationT]:
        """Build the latest result again.

        Args:
            full: Whether to include the parts that only the first observation and the state have.

        Returns:
            What the latest reset or step returned.

        Raises:
            EpisodeStateError: No episode has started.
        """
        episode = self.episode
        done = episode.done
        info: dict[str, Any] = {"score": self._score, "rules_version": self.spec.rules_version}
        if done:
            info.update(self._ending(), seed=self.seed)
        fields = {
            "observation": self._observe(episode, full=full or not self.moves),
            "reward": self._rewards[-1] if self._rewards else None,
            "done": done,
            "info": info,
        }
        return assemble(StepResult, fields)

    def state(self) -> State:
        """Return the full current observation, with the episode's labels.

        Raises:
            EpisodeStateError: No episode has started.
        """
        return self.spec.state_model(
            **self._observe(self.episode, full=True).__dict__,
            env=self.spec.name,
            rules_version=self.spec.rules_version,
            done=self.done,
            episode_id=self.options.episode_id,
        )

    def _observe(self, episode: Episode[ActionT, ObservationT], *, full: bool) -> ObservationT:
        events = self._events
        frame: Frame = {
            "task_type": self.options.task_type,
            "step_count": len(self.moves),
            "score": self._score,
            "reward_breakdown": events[-1].components if events else {},
            "last_action_error": events[0].error if events else None,
            "rules_name": self._rules.name,
            "tier": self._rules.tier,
        }
        observation = episode.observe(frame, full=full)
        if self.options.include_prompt:
            observation.prompt = self.spec.render_prompt(observation)
        return observation

    def outcome(self) -> Outcome:
        """Return the finished episode's score, success, metrics and truth.

        Raises:
            EpisodeStateError: The episode has not ended.
        """
        return Outcome(**self._ending())

    def _ending(self) -> dict[str, Any]:
        episode = self.episode
        if not episode.done:
            raise EpisodeStateError("the episode is still running; play it to the end first")
        metrics = {
            name: None if value is None else rounded(value)
            for name, value in episode.metrics().items()
        }
        success, truth = bool(episode.success()), dict(episode.truth())
        return {"score": self._score, "success": success, "metrics": metrics, "truth": truth}

    def record(self, policy: str | None = None) -> EpisodeRecord:
        """Make the stored form of the finished episode.

        Args:
            policy: The name to record for whoever played.

        Returns:
            The record, which `sentinel-env replay` reads as JSON.

        Raises:
            EpisodeStateError: The episode has not ended.
        """
        return EpisodeRecord(
            **self._ending(),
            env=self.spec.name,
            rules_version=self.spec.rules_version,
            corrections=self.spec.corrections.number,
            rules_name=self._rules.name,
            tier=self._rules.tier,
            data_digest=self.spec.data_digest,
            policy=policy,
            options=self.options.stored(),
            seed=self.seed,
            actions=[orjson.loads(move) for move in self.moves],
            rewards=self._rewards,
        )

    def rewound(self, steps: int = 0) -> Self:
        """Copy this episode as it stood earlier.

        Args:
            steps: How many of its moves the copy has played.

        Returns:
            A separate environment, which teaches no curriculum.

        Raises:
            EpisodeStateError: No episode has started.
        """
        if self._episode is None:
            raise EpisodeStateError("no episode has started; call reset first")
        twin = object.__new__(type(self))
        Environment.__init__(twin, self.spec)
        twin.begin(self.options.model_copy(update={"seed": self.seed}))
        for move in self.moves[:steps]:
            twin.advance(orjson.loads(move))
        return twin

    def reward_report(self) -> list[dict[str, Any]]:
        """Return every graded event so far, with its step, action, reward and components.

        It comes from a replay, so that sessions stay small.

        Raises:
            EpisodeStateError: No episode has started.
        """
        twin = self.rewound()
        report: list[dict[str, Any]] = []
        for move in self.moves:
            twin.advance(orjson.loads(move))
            report += twin.graded_events()
        return report

    def graded_events(self) -> list[dict[str, Any]]:
        """Return the latest step's part of the reward report, which needs no replay."""
        step, action = len(self.moves), orjson.loads(self.moves[-1]) if self.moves else None
        return [{"step": step, "action": action, **asdict(event)} for event in self._events]


AnyEnvironment = Environment[Any, Any, Any]
