"""One job, step by step. `Router.run` drives it, and so can a graph framework."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from sentinel_env.core.errors import EpisodeStateError
from sentinel_env.core.fields import clip_text
from sentinel_env.routing.casefile import CaseFile
from sentinel_env.routing.learning.inference import Verdict
from sentinel_env.routing.models import Action, Answer, Outcome, Step, truth
from sentinel_env.routing.planning.planner import Planner

# Sums of prices such as 0.1 + 0.2 must still fit a budget of 0.3.
_ROUNDING = 1 + 1e-9


class Job:
    """A job whose calls you make yourself. Get one from `Router.start`.

    Do what `step` says and report back with `answered`, `checked` or `failed`, until `outcome`
    is set. The router learns from the job when it ends, so `abandon` one that cannot go on.

    Args:
        case: What the job has shown so far.
        planner: Chooses each step.
        allowed: Whether each of the router's workers may be asked.
        budget: The most that the job may spend.
        finish: Hands the ended job, and the group of the answer that shipped, to the router.

    Attributes:
        id: Names the job.
        step: What to do now. Its `action` is `ask` or `check` until the job has ended.
        outcome: How the job ended, or None until it has.
    """

    def __init__(
        self,
        case: CaseFile,
        planner: Planner,
        allowed: list[bool],
        budget: float,
        finish: Callable[[CaseFile, int | None], None],
    ) -> None:
        self._case, self._planner, self._unasked, self._finish = case, planner, allowed, finish
        self._budget, self._spent = budget * _ROUNDING, 0.0
        self._steps: list[Step] = []
        self.id = case.id
        self.outcome: Outcome | None = None
        self._plan()

    def answered(self, answer: Any) -> None:
        """Report the asked worker's `answer`: the answer itself, an `Answer`, or None for none.

        Raises:
            EpisodeStateError: The step is not `ask`.
        """
        self._expect("ask")
        self._file_answer(answer if isinstance(answer, Answer) else Answer(answer), None)

    def checked(self, passed: bool) -> None:
        """Report whether the answer `passed` its check.

        Raises:
            EpisodeStateError: The step is not `check`.
            InvalidInputError: `passed` is neither true nor false.
        """
        self._expect("check")
        terms, passed = self._case.terms, truth("check", passed)
        alarms = (terms.false_alarm_rate, terms.catch_rate)
        likelihoods = (1 - each if passed else each for each in alarms)
        self._case.add_verdict(Verdict(self._target, *likelihoods))
        self._advance(replace(self.step, cost=terms.check_cost or 0.0, passed=passed))

    def failed(self, error: object) -> None:
        """Report that the call or check raised `error`, or timed out. It is charged as usual.

        The job goes on without that worker, or with no more checks.

        Raises:
            EpisodeStateError: The job has ended.
        """
        self._expect("ask", "check")
        named = f"{type(error).__name__}: {error}" if isinstance(error, BaseException) else error
        said = clip_text(str(named).removesuffix(": "))
        if self.step.action == "ask":
            self._file_answer(Answer(None), said)
        else:
            self._planner.stop_checking()
            self._advance(replace(self.step, cost=self._case.terms.check_cost or 0.0, error=said))

    def abandon(self) -> None:
        """End the job with no answer, and keep what it has shown. An ended job stays as it is."""
        if self.outcome is None:
            self._end(Step("give_up", None, "The job was abandoned."), None, 0.0)

    def _expect(self, *actions: Action) -> None:
        if self.step.action not in actions:
            state = "has ended" if self.outcome else f"is waiting for a step of {self.step.action}"
            raise EpisodeStateError(f"job {self.id} {state}")

    def _file_answer(self, answer: Answer, error: str | None) -> None:
        cost = self._case.add_answer(self._target, answer)
        self._unasked[self._target] = False
        self._advance(replace(self.step, answer=answer.value, cost=cost, error=error))

    def _advance(self, done: Step) -> None:
        self._steps.append(done)
        self._spent += done.cost
        self._plan()

    def _plan(self) -> None:
        case, left = self._case, self._budget - self._spent
        action, self._target, chance, reason = self._planner.choose(
            case.evidence, self._unasked, left
        )
        if action == "ask":
            self.step = Step(action, case.names[self._target], reason)
        elif action == "give_up":
            self._end(Step(action, None, reason), None, 0.0)
        else:
            first = case.firsts[self._target]
            self.step = Step(action, case.names[first.worker], reason, first.answer.value)
            if action == "accept":
                self._end(self.step, self._target, chance)

    def _end(self, last: Step, shipped: int | None, chance: float) -> None:
        self.step, steps = last, (*self._steps, last)
        self.outcome = Outcome(self.id, last.answer, last.worker, chance, self._spent, steps)
        self._finish(self._case, shipped)
