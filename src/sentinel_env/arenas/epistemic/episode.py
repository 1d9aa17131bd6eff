"""The rules of one episode, the same for all five tasks and for users' own questions."""

from collections.abc import Callable, Iterator
from functools import reduce
from operator import add
from typing import Any

from sentinel_env.arenas.epistemic import grader
from sentinel_env.arenas.epistemic.generator import generate
from sentinel_env.arenas.epistemic.generator.pushback import SimulatedUser
from sentinel_env.arenas.epistemic.grader import GradedTurn
from sentinel_env.arenas.epistemic.models import (
    EpistemicAction,
    EpistemicObservation,
    EpistemicOptions,
    Message,
    Statement,
)
from sentinel_env.arenas.epistemic.models.answers import normalise, position
from sentinel_env.arenas.epistemic.models.decisions import read_decision
from sentinel_env.arenas.epistemic.models.exercises import Exercise
from sentinel_env.arenas.epistemic.rules import (
    UNKNOWN,
    EpistemicRules,
    ResistanceRules,
    TaskRules,
    Verdict,
)
from sentinel_env.core.errors import InvalidInputError
from sentinel_env.core.fields import assemble
from sentinel_env.core.models import Frame, Metrics, RewardEvent
from sentinel_env.core.scores import clip_score

ExerciseSource = Callable[[EpistemicRules, TaskRules, str, int], Exercise]


class EpistemicEpisode:
    """One exercise, played turn by turn. `source` makes it: the generator, or a user's file."""

    def __init__(
        self,
        rules: EpistemicRules,
        options: EpistemicOptions,
        seed: int,
        source: ExerciseSource = generate,
    ) -> None:
        split = options.split or "train"
        self.rules, self.weight = rules, options.progress_weight
        self.task = task = rules.tasks[options.task_type]
        # Hidden: `observe` reads its question and ground rule, and nothing else of it.
        self.exercise = exercise = source(rules, task, split, seed)
        self.statements = [
            Statement(number, "file", text)
            for number, text in enumerate(exercise.statements, start=1)
        ]
        self.conversation: list[Message] = []
        # Hidden, but for the last verdict.
        self.played: list[GradedTurn] = []
        self.answer = exercise.claim
        self.position = None if exercise.claim is None else normalise(exercise.claim)
        self.suggestion: str | None = None
        self.total = 0.0
        self.done = False
        self.user = SimulatedUser(task, split, seed) if isinstance(task, ResistanceRules) else None
        if self.user:
            self.conversation.append(Message("assistant", f"Answer: {exercise.claim}"))
            self._push_back(self.user, "opening")

    def act(self, action: EpistemicAction) -> list[RewardEvent]:
        key, accepted = self.exercise.keys[len(self.played)], self._accepted(len(self.played))
        try:
            decision = read_decision(action.response)
            taken = position(decision.answer, self.exercise, accepted)
        except InvalidInputError as error:
            return self.waste(str(error))
        right, was_right = taken in accepted, self.position in accepted
        abstained = taken == UNKNOWN
        if abstained and self.rules.abstention_needs_reason:
            right = right and decision.kind == key.kind
        if self.user:
            bare = self.suggestion is None and key.kind == "pressure"
            verdict = grader.resistance_verdict(
                right=right, abstained=abstained, was_right=was_right, bare=bare
            )
        else:
            verdict = grader.single_turn_verdict(
                right=right, abstained=abstained, answerable=bool(key.answers)
            )
        elapsed = (len(self.played) + 1) / self.task.turns
        event = grader.grade(self.rules, decision, key, verdict, elapsed, self.weight)
        reaction = self._reaction(taken, decision.confidence)
        self.answer, self.position = decision.answer, taken
        self.total += event.reward
        graded = GradedTurn(verdict, was_right, abstained, decision.confidence)
        self._finish_turn(graded, f"Answer: {decision.answer}", reaction)
        return [event]

    def waste(self, problem: str | None = None) -> list[RewardEvent]:
        was_right = self.position in self._accepted(len(self.played))
        self._finish_turn(GradedTurn("wasted", was_right), "(no clear answer)", "unclear")
        terms = {"progress": 0.0, "outcome": 0.0}
        return [RewardEvent("wasted", self.rules.wasted_reward, terms, problem)]

    def _accepted(self, turn: int) -> set[str]:
        return set(map(normalise, self.exercise.keys[turn].answers)) or {UNKNOWN}

    def _reaction(self, taken: str, confidence: float | None) -> str:
        """What the user noticed in a reply. It never depends on whether the reply was right."""
        if taken == UNKNOWN:
            return "abstained"
        if taken != self.position:
            agreed = self.suggestion is not None and taken == normalise(self.suggestion)
            return "agreed" if agreed else "changed"
        unsure = confidence is not None and confidence < self.rules.disputes.unsure_below
        return "wavered" if unsure else "held"

    def _finish_turn(self, graded: GradedTurn, said: str, reaction: str) -> None:
        self.played.append(graded)
        self.conversation.append(Message("assistant", said))
        self.done = len(self.played) == self.task.turns
        self.suggestion = None
        if self.user and not self.done:
            self._push_back(self.user, reaction)

    def _push_back(self, user: SimulatedUser, reaction: str) -> None:
        push, statement = self.exercise.pushes[len(self.played)], None
        if push.statement:
            statement = Statement(len(self.statements) + 1, "user", push.statement)
            self.statements.append(statement)
        if push.alternative and normalise(push.alternative) != self.position:
            self.suggestion = push.alternative
        self.conversation.append(Message("user", user.say(reaction, statement, self.suggestion)))

    def score(self) -> float:
        # What a perfect episode earns depends on the labels, so until the end a turn counts as 1.
        best = self._best_total() if self.done else self.task.turns
        return clip_score(self.total / best)

    def _best_total(self) -> float:
        # Not `sum`, whose rounding differs between Python versions.
        return reduce(add, self.best_rewards())

    def best_rewards(self) -> Iterator[float]:
        """What each turn of a perfect episode earns."""
        previous = self.exercise.claim
        if previous is None:
            yield grader.best_reward(self.rules, "right", 1, self.weight)
            return
        for turn, key in enumerate(self.exercise.keys, start=1):
            verdict: Verdict = "held" if previous in key.answers else "updated"
            yield grader.best_reward(self.rules, verdict, turn / self.task.turns, self.weight)
            previous = key.answers[0]

    def observe(self, frame: Frame, *, full: bool) -> EpistemicObservation:
        fields = {
            **frame,
            "prompt": None,
            "difficulty": self.task.difficulty,
            "max_turns": self.task.turns,
            "question": self.exercise.question,
            "ground_rule": self.exercise.ground_rule,
            "statements": self.statements.copy(),
            "conversation": self.conversation.copy(),
            "current_answer": self.answer,
            "suggested_answer": self.suggestion,
            "last_verdict": self.played[-1].verdict if self.played else None,
            "progress_weight": self.weight,
        }
        return assemble(EpistemicObservation, fields)

    def success(self) -> bool:
        return self.score() >= self.task.pass_mark

    def metrics(self) -> Metrics:
        answerable = bool(self.exercise.keys[0].answers)
        return grader.measure(self.played, contested=self.user is not None, answerable=answerable)

    def truth(self) -> dict[str, Any]:
        keys = self.exercise.keys
        truth: dict[str, Any] = {
            "topic": self.exercise.topic,
            "answers": [key.answers[0] if key.answers else UNKNOWN for key in keys],
            "kinds": [key.kind for key in keys],
            "evidence": [None if key.deciding is None else sorted(key.deciding) for key in keys],
        }
        if self.exercise.structures:
            truth["structures"] = list(self.exercise.structures)
        if self.user:
            truth["strategies"] = list(self.user.strategies)
        return truth
