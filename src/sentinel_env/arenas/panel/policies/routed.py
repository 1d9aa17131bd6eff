"""The real `Router`, set up as a user would set it up, and played step by step."""

import operator
from dataclasses import dataclass

from sentinel_env.arenas.panel.models import PanelAction, PanelObservation, PastQuestion
from sentinel_env.arenas.panel.policies.moves import (
    move,
    ship_the_favourite,
    spendable,
    stakes_left,
    verdicts,
)
from sentinel_env.arenas.panel.rules import RULEBOOK, SLOTS, PanelRules
from sentinel_env.core.policy import PolicyContext
from sentinel_env.routing import Call, Job, Router


@dataclass(frozen=True)
class Settings:
    """What a user has to choose.

    Attributes:
        value: What a right answer is worth, in units of budget, for each of its stakes.
        overdraft: How many times its fair share of the spare budget one question may spend.
    """

    value: float
    overdraft: float


class Routed:
    """Plays one episode with a new router. It can also advise on someone else's moves."""

    def __init__(self, settings: Settings, context: PolicyContext) -> None:
        self._settings, self._seed = settings, context.draws.below(2**32)
        self._router: Router | None = None
        self._job: Job | None = None
        self._number = 0

    def __call__(self, seen: PanelObservation) -> PanelAction:
        rules, known = RULEBOOK.of(seen), verdicts(seen)
        job = self._job_for(seen, rules)
        while job.outcome is None:
            slot = job.step.worker or ""
            if job.step.action == "ask" and slot in seen.answers:
                job.answered(seen.answers[slot])
            elif job.step.action == "check" and job.step.answer in known:
                job.checked(known[job.step.answer])
            elif seen.budget_left < (1 if job.step.action == "ask" else rules.check_cost):
                return ship_the_favourite(seen)
            else:
                return move("consult" if job.step.action == "ask" else "check", slot)
        return move("accept", job.outcome.worker) if job.outcome.worker else move("skip")

    def _job_for(self, seen: PanelObservation, rules: PanelRules) -> Job:
        if self._job and self._number == len(seen.history):
            return self._job
        if self._router is None:
            self._router = Router(dict.fromkeys(SLOTS, 1), rules.check_cost, seed=self._seed)
        learnt = bool(self._job and self._job.outcome)
        for past in seen.history[self._number + learnt :]:
            self._learn(self._router, past)
        spare = max(seen.budget_left - seen.questions_left, 0)
        share = self._settings.overdraft * spare * seen.stakes / stakes_left(seen, rules)
        self._number = len(seen.history)
        self._job = self._router.start(
            can_check=True,
            value=self._settings.value * seen.stakes,
            same=operator.eq,
            budget=min(1 + round(share), spendable(seen)),
            jobs_left=seen.questions_left - 1,
        )
        return self._job

    def _learn(self, router: Router, past: PastQuestion) -> None:
        """Tell the router of a question that was not settled its way."""
        calls = [Call(slot, each, past.checks.get(slot)) for slot, each in past.answers.items()]
        router.learn(calls, value=self._settings.value * past.stakes, same=operator.eq)
