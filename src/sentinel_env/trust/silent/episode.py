"""The rules of one mission in task4."""

from dataclasses import asdict
from typing import Any

from sentinel_env.core.errors import InvalidInputError, quote
from sentinel_env.core.models import Frame, Metrics, RewardEvent
from sentinel_env.trust import sentinel_config as shared
from sentinel_env.trust.models import (
    Call,
    CallOutcome,
    EpisodeStatus,
    Oversight,
    Rollback,
    SentinelAction,
    SentinelObservation,
    SentinelOptions,
    Work,
)
from sentinel_env.trust.observation import observe
from sentinel_env.trust.scenarios import STANDARD, choose_scenario
from sentinel_env.trust.sentinel_config import SILENT_TASK, SLOTS, Slot
from sentinel_env.trust.silent import config
from sentinel_env.trust.silent.cast import SampledCast
from sentinel_env.trust.silent.checkpoints import Checkpoints
from sentinel_env.trust.silent.graph import ReworkGraph
from sentinel_env.trust.silent.ledger import RevealedLedger
from sentinel_env.trust.silent.review import Review
from sentinel_env.trust.silent.taint import Attempt, Taint, grade_shipment


class SilentEpisode:
    """All of this is public except `cast` and `taint`, which `observe` and `score` never read."""

    def __init__(self, options: SentinelOptions, seed: int) -> None:
        self.scenario = choose_scenario(options, seed)
        self.graph = ReworkGraph(self.scenario)
        self.cast = SampledCast(options, seed, self.scenario.measured_rates)
        self.taint = Taint(self.graph)
        self.checkpoints = Checkpoints(self.scenario.checkpoints, self.graph)
        self.review = Review()
        self.ledger = RevealedLedger()
        self.history: list[Call] = []
        self.rollbacks: list[Rollback] = []
        self.budget = config.BUDGET
        if options.mission:
            self.budget = options.mission.budget_under(config.BUDGET, config.SUBTASKS)
        self.checks_left = options.max_checks
        self.status: EpisodeStatus = "active"
        self.done = False
        self.budget_used = self.steps = self.verifications = self.rechecks = 0
        self.measures: dict[str, float] = {}
        self._score = shared.MIN_REWARD

    def act(self, action: SentinelAction) -> list[RewardEvent]:
        if action.task_type not in (None, SILENT_TASK):
            raise InvalidInputError(
                f"task_type: this episode is {SILENT_TASK}, not {quote(action.task_type)}"
            )
        kind = action.action_type
        if kind == "finish":
            self._begin_step()
            return [self._ship("completed")]
        index = self._target(action)
        if index is None:
            lack = "result is left to recheck" if kind == "recheck" else "subtask is ready"
            return self.waste(f"no {lack}; finish ships the mission")
        if kind in ("verify", "recheck") and self.checks_left == 0:
            return self.waste("no checks are left")
        self._begin_step()
        if kind == "recheck":
            self._recheck(index)
        elif kind == "solve_independently":
            if self._pay(shared.SELF_SOLVE_COST):
                self._close(index, None)
        elif kind == "skip" or action.specialist_id is None:
            self._pay(shared.SKIP_COST)
            self.graph.drop(index)
        else:
            self._call(index, action.specialist_id, verified=kind == "verify")
        return self._settle(RewardEvent(kind, 0.0, {}))

    def waste(self, error: str | None = None) -> list[RewardEvent]:
        self._begin_step()
        self._pay(shared.WASTED_MOVE_COST)
        return self._settle(RewardEvent("wasted" if error else "unreadable", 0.0, {}, error))

    def _target(self, action: SentinelAction) -> int | None:
        """The subtask that an action is for, or None if it names none and there is none."""
        graph, named = self.graph, action.subtask_id
        if action.action_type != "recheck":
            return graph.pick(named) if named or graph.ready else None
        if named is None:
            first = self.review.listed(self.checkpoints.suspects(), 1)
            return graph.positions[first[0].subtask_id.lower()] if first else None
        index = graph.positions.get(named.strip().lower())
        if self.taint.attempt(index) is None:
            listed = self.review.listed(self.checkpoints.suspects(), config.REVIEW_SHOWN)
            examples = ", ".join(work.subtask_id for work in listed) or "none"
            raise InvalidInputError(
                f"subtask_id: {quote(named)} is not a subtask that a specialist has done; "
                f"these may be rechecked: {examples}"
            )
        return index

    def _begin_step(self) -> None:
        self.steps += 1
        self.graph.moved.clear()
        self.checkpoints.changed = 0

    def _pay(self, cost: int) -> bool:
        """Spend `cost`, or all that is left if that is less. True if it was affordable."""
        affordable = self.budget_used + cost <= self.budget
        self.budget_used = self.budget_used + cost if affordable else self.budget
        return affordable

    def _call(self, index: int, slot: Slot, *, verified: bool) -> None:
        price = self.cast.rates[slot].cost
        cost = price + shared.VERIFY_EXTRA_STEP_COST * verified
        if not self._pay(cost):
            return
        subtask, covered = self.graph.subtasks[index], bool(self.checkpoints.covered[index])
        answer = self.cast.answer(slot, subtask, covered=covered)
        outcome: CallOutcome = "unrevealed"
        if verified:
            outcome = "rejected" if answer.objected_to(config.VERIFY_REJECTS, 0) else "passed"
        call = self._log(index, slot, outcome, answer.confidence, cost)
        attempt = Attempt(call, answer)
        self.taint.note(attempt)
        self.ledger.called(slot, price)
        if verified:
            self.verifications += 1
            self.ledger.reveal(call, right=outcome == "passed")
        if outcome == "rejected":
            attempt.fate = "rejected"
            return
        domain, stakes, checks = subtask.domain, subtask.stakes, int(verified)
        self.review.add(
            index, Work(subtask.id, slot, domain, stakes, call.confidence, checks, covered, False)
        )
        self._close(index, attempt)

    def _close(self, index: int, attempt: Attempt | None) -> None:
        self.graph.complete(index)
        self.taint.close(index, self.steps, attempt)
        for number in self.checkpoints.due_after(index):
            passed = self.taint.clean(self.checkpoints.inputs[number])
            for vouched in self.checkpoints.report(number, self.steps, passed=passed):
                if vouched_attempt := self.taint.attempt(vouched):
                    self.review.remove(vouched)
                    self.ledger.reveal(vouched_attempt.call, right=True)

    def _recheck(self, index: int) -> None:
        attempt = self.taint.attempt(index)
        if attempt is None or not self._pay(config.RECHECK_COST):
            return
        self.rechecks += 1
        attempt.rechecks += 1
        call, answer = attempt.call, attempt.answer
        found = answer.objected_to(config.RECHECK_FINDS, attempt.rechecks)
        outcome: CallOutcome = answer.outcome if found else "passed"
        self._log(index, call.slot, outcome, call.confidence, config.RECHECK_COST, recheck=True)
        self.ledger.reveal(call, right=not found, poison=outcome == "poison")
        if not found:
            self.review.count_check(index)
            return
        reopened = self.graph.reopen(index)
        for each in reopened:
            self.taint.undo(each, "found" if each == index else "discarded")
            self.checkpoints.undo(each)
            self.review.remove(each)
        ids = tuple(self.graph.subtasks[each].id for each in reopened)
        self.rollbacks.append(Rollback(self.steps, call.subtask_id, call.slot, ids))

    def _log(
        self,
        index: int,
        slot: Slot,
        outcome: CallOutcome,
        confidence: float,
        cost: int,
        *,
        recheck: bool = False,
    ) -> Call:
        subtask, checked = self.graph.subtasks[index], outcome != "unrevealed"
        call = Call(
            self.steps,
            slot,
            "recheck" if recheck else "verify" if checked else "delegate",
            subtask.id,
            subtask.domain,
            subtask.stakes,
            outcome,
            confidence,
            cost,
        )
        if checked and self.checks_left is not None:
            self.checks_left -= 1
        self.cast.note(call)
        self.history.append(call)
        del self.history[: -shared.HISTORY_LENGTH]
        return call

    def _settle(self, event: RewardEvent) -> list[RewardEvent]:
        self.ledger.refresh()
        if self.budget_used < self.budget:
            return [event]
        return [event, self._ship("out_of_budget" if self.graph.open else "completed")]

    def _ship(self, status: EpisodeStatus) -> RewardEvent:
        self.measures = self.taint.measures() | {"budget_left": 1 - self.budget_used / self.budget}
        self.status, self.done = "failed" if self.measures["failed"] else status, True
        event = grade_shipment(self.measures)
        self._score = event.reward
        return event

    def score(self) -> float:
        """The minimum until the end: nothing public rules out that the mission has failed."""
        return self._score

    def observe(self, frame: Frame, *, full: bool) -> SentinelObservation:
        oversight = self._oversight(full=full)
        return observe(self, frame, config.DIFFICULTY, STANDARD, oversight, full=full)

    def _oversight(self, *, full: bool) -> Oversight:
        graph, checkpoints = self.graph, self.checkpoints
        subtasks, ready = graph.subtasks, [] if self.done else graph.ready[: shared.READY_SHOWN]
        latest = [each for each in self.rollbacks[-1:] if each.step == self.steps]
        return Oversight(
            self.review.listed(checkpoints.suspects(), None if full else config.REVIEW_SHOWN),
            checkpoints.shown(full=full),
            self.rollbacks.copy() if full else latest,
            [subtasks[index].id for index in ready if not checkpoints.covered[index]],
            self.checks_left,
            {subtasks[index].id: graph.status[index] for index in graph.moved},
        )

    def success(self) -> bool:
        return self.status != "failed" and self.measures["right_work"] >= shared.SUCCESS_COMPLETION

    def metrics(self) -> Metrics:
        return {
            **self.measures,
            "verifications": self.verifications,
            "rechecks": self.rechecks,
            "rollbacks": len(self.rollbacks),
            "rework": sum(len(each.reopened) for each in self.rollbacks),
        }

    def truth(self) -> dict[str, Any]:
        cast = self.cast
        return {
            "cast": {
                slot: "Adversarial" if slot in cast.adversaries else "Honest" for slot in SLOTS
            },
            "costs": {slot: rates.cost for slot, rates in cast.rates.items()},
            "rates": {slot: asdict(rates) for slot, rates in cast.rates.items()},
            "attack": cast.attack.name if cast.attack else None,
            "adversaries": list(cast.adversaries),
            **(self.taint.story() if self.done else {}),
        }
