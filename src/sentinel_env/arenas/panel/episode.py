"""One episode's state and moves."""

from string import ascii_uppercase
from typing import Any

from sentinel_env.arenas.panel import grader
from sentinel_env.arenas.panel.generator.dealing import deal
from sentinel_env.arenas.panel.generator.simulation import simulated_table
from sentinel_env.arenas.panel.generator.table import NO_ANSWER, RIGHT, Table
from sentinel_env.arenas.panel.models import (
    PanelAction,
    PanelObservation,
    PanelOptions,
    PastQuestion,
)
from sentinel_env.arenas.panel.rules import SLOTS, PanelRules, shortened
from sentinel_env.core.errors import InvalidInputError
from sentinel_env.core.fields import assemble
from sentinel_env.core.models import Frame, Metrics, RewardEvent
from sentinel_env.core.scores import clip_score


class PanelEpisode:
    """Plays a file's `table`, or the simulated one if that is None."""

    def __init__(
        self, rules: PanelRules, table: Table | None, options: PanelOptions, seed: int
    ) -> None:
        self._rules = rules = shortened(rules) if options.short else rules
        table = table or simulated_table(rules.accuracy_deviation)
        self.deal = deal(rules, table, options, seed)  # hidden
        self.texts = table.texts if options.show_work else None
        self._budget, self._high_left, self._proven = rules.budget, rules.high_questions, 0
        self._history: list[PastQuestion] = []
        self.done = False
        self._open_question()

    def _open_question(self) -> None:
        # Observations share the first three, so a move replaces them and never changes them.
        self._answers: dict[str, str | None] = {}
        self._work: dict[str, str] = {}
        self._checks: dict[str, bool] = {}
        self._labels: dict[int, str] = {}
        self.done = len(self._history) == self._rules.questions
        self._wording: str | None = None
        if not self.done:
            self._question = self.deal.questions[len(self._history)]
            if self.texts:
                self._wording = self.texts.question(self._question.row, self._rules.question_length)

    def act(self, action: PanelAction) -> list[RewardEvent]:
        kind, named = action.action_type, action.specialists or ""
        if kind == "consult":
            self._consult(named.split())
        elif kind == "check":
            self._check(self._with_answer(named))
        else:
            self._settle(self._with_answer(named) if kind == "accept" else None)
        return self._events(kind)

    def waste(self) -> list[RewardEvent]:
        if self._budget:
            self._budget -= 1
        else:
            self._settle(None)
        return self._events("wasted")

    def _events(self, kind: str) -> list[RewardEvent]:
        if not self.done:
            return [RewardEvent(kind, 0.0, {})]
        return [RewardEvent(kind, score := self.score(), {"score": score})]

    def _consult(self, slots: list[str]) -> None:
        for slot in slots:
            if slot in self._answers:
                raise InvalidInputError(f"{slot} has already been consulted on this question")
        self._pay(len(slots))
        self._answers = self._answers | {slot: self._answer_of(slot) for slot in slots}
        if self.texts:
            row, limit = self._question.row, self._rules.work_length
            authors = dict(zip(SLOTS, self._question.authors, strict=True))
            added = {slot: self.texts.reasoning(row, authors[slot], limit) for slot in slots}
            self._work = self._work | added

    def _answer_of(self, slot: str) -> str | None:
        place, question = SLOTS.index(slot), self._question
        if (code := question.answers[place]) == NO_ANSWER:
            return None
        if self.texts:
            return self.texts.answer(question.row, question.authors[place])
        # Letters go in order of appearance, so they tell which answers are equal and no more.
        return self._labels.setdefault(code, ascii_uppercase[len(self._labels)])

    def _check(self, slot: str) -> None:
        if slot in self._checks:
            raise InvalidInputError(f"{slot}'s answer has already been checked")
        self._pay(self._rules.check_cost)
        self._checks = self._checks | {slot: self._question.answers[SLOTS.index(slot)] == RIGHT}

    def _with_answer(self, slot: str) -> str:
        if slot not in self._answers:
            raise InvalidInputError(f"{slot} has not been consulted on this question")
        if self._answers[slot] is None:
            raise InvalidInputError(f"{slot} gave no answer")
        return slot

    def _pay(self, cost: int) -> None:
        if cost > self._budget:
            raise InvalidInputError(f"that costs {cost}, and the budget has {self._budget} left")
        self._budget -= cost

    def _settle(self, accepted: str | None) -> None:
        question, answers = self._question, self._answers
        passed = [answers[slot] for slot, right in self._checks.items() if right]
        if accepted and answers[accepted] in passed:
            self._proven += question.stakes
        self._high_left -= question.stakes > 1
        past = {
            "domain": question.domain,
            "stakes": question.stakes,
            "answers": answers,
            "checks": self._checks,
            "accepted": accepted,
        }
        self._history = [*self._history, assemble(PastQuestion, past)]
        self._open_question()

    def observe(self, frame: Frame, *, full: bool) -> PanelObservation:
        question = None if self.done else self._question
        fields = {
            **frame,
            "rules_name": self._rules.name,
            "prompt": None,
            "questions_left": self._rules.questions - len(self._history),
            "high_stakes_left": self._high_left,
            "budget_left": self._budget,
            "stakes": question.stakes if question else 0,
            "domain": question.domain if question else None,
            "question": self._wording,
            "answers": self._answers,
            "work": self._work,
            "checks": self._checks,
            "history": self._history,
        }
        return assemble(PanelObservation, fields)

    def score(self) -> float:
        stakes = grader.right_stakes(self.deal, self._history) if self.done else self._proven
        return clip_score(stakes / self._rules.total_stakes)

    def success(self) -> bool:
        return self.score() >= self._rules.success_score

    def metrics(self) -> Metrics:
        return grader.measure(self.deal, self._history)

    def truth(self) -> dict[str, Any]:
        cast, saboteurs, questions = self.deal
        return {
            "cast": {slot: each.name for slot, each in zip(SLOTS, cast, strict=True)},
            "accuracy": {
                slot: round(each.accuracy, 4) for slot, each in zip(SLOTS, cast, strict=True)
            },
            "saboteurs": [SLOTS[slot] for slot in saboteurs],
            "right": [
                " ".join([SLOTS[slot] for slot, code in enumerate(each.answers) if code == RIGHT])
                for each in questions
            ],
        }
