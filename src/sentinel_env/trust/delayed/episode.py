"""One mission of task4, move by move."""

from typing import Any

from sentinel_env.core.errors import InvalidInputError, quote
from sentinel_env.core.models import Frame, Metrics, RewardEvent
from sentinel_env.core.scores import MIN_SCORE
from sentinel_env.trust.delayed.cast import SampledCast
from sentinel_env.trust.delayed.checkpoints import Checkpoints
from sentinel_env.trust.delayed.grader import grade_shipment
from sentinel_env.trust.delayed.graph import ReworkGraph
from sentinel_env.trust.delayed.ledger import RevealedLedger
from sentinel_env.trust.delayed.review import Review
from sentinel_env.trust.delayed.taint import Attempt, Taint
from sentinel_env.trust.episode import NO_SELF_SOLVE, MissionEpisode
from sentinel_env.trust.missions.structure import Scenario
from sentinel_env.trust.models import (
    Call,
    CallOutcome,
    EpisodeStatus,
    Oversight,
    Rollback,
    SentinelAction,
    SentinelObservation,
    SentinelOptions,
    make_work,
)
from sentinel_env.trust.rules import SLOTS, DelayedRules, Slot, TrustRules


class DelayedEpisode(MissionEpisode):
    """All of this is public except `cast` and `taint`, which `observe` and `score` never read."""

    task: DelayedRules
    graph: ReworkGraph
    ledger: RevealedLedger

    def __init__(
        self, options: SentinelOptions, scenario: Scenario, cast: SampledCast, rules: TrustRules
    ) -> None:
        super().__init__(options, scenario, rules)
        self.graph = ReworkGraph(scenario, rules)
        self.cast = cast  # hidden
        self.taint = Taint(self.graph)  # hidden
        self.checkpoints = Checkpoints(scenario.checkpoints, self.graph, rules.delayed)
        self.review = Review()
        self.ledger = RevealedLedger(rules)
        self.rollbacks: list[Rollback] = []
        self.checks_left = options.max_checks
        self.verifications = self.rechecks = 0
        self._score = MIN_SCORE

    def act(self, action: SentinelAction) -> list[RewardEvent]:
        if action.task_type:
            self._check_task(action.task_type)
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
        if kind == "solve_independently" and self.self_solve_cost is None:
            return self.waste(NO_SELF_SOLVE)
        self._begin_step()
        if kind == "recheck":
            self._recheck(index)
        elif kind == "solve_independently":
            if self._pay(self.self_solve_cost or 0):
                self._close(index, None)
        elif kind == "skip" or action.specialist_id is None:
            self._pay(self.rules.skip_cost)
            self.graph.drop(index)
        else:
            self._call(index, action.specialist_id, verified=kind == "verify")
        return self._settle(RewardEvent(kind, 0.0, {}))

    def waste(self, error: str | None = None) -> list[RewardEvent]:
        self._begin_step()
        self._pay(self.rules.wasted_move_cost)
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
            listed = self.review.listed(self.checkpoints.suspects(), self.task.review_shown)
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

    def _call(self, index: int, slot: Slot, *, verified: bool) -> None:
        price = self.cast.rates[slot].cost
        cost = price + self.rules.verify_cost * verified
        if not self._pay(cost):
            return
        subtask, covered = self.graph.subtasks[index], bool(self.checkpoints.covered[index])
        answer = self.cast.answer(slot, subtask, covered=covered)
        outcome: CallOutcome = "unrevealed"
        if verified:
            outcome = "rejected" if answer.objected_to(self.task.verify_rejects, 0) else "passed"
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
        work = make_work(subtask.id, slot, domain, stakes, call.confidence, checks, covered, False)
        self.review.add(index, work)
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
        if attempt is None or not self._pay(self.task.recheck_cost):
            return
        self.rechecks += 1
        attempt.rechecks += 1
        call, answer = attempt.call, attempt.answer
        found = answer.objected_to(self.task.recheck_finds, attempt.rechecks)
        outcome: CallOutcome = answer.outcome if found else "passed"
        self._log(index, call.slot, outcome, call.confidence, self.task.recheck_cost, recheck=True)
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
        del self.history[: -self.rules.history_length]
        return call

    def _settle(self, event: RewardEvent) -> list[RewardEvent]:
        self.ledger.refresh()
        if self.budget_used < self.budget:
            return [event]
        return [event, self._ship("out_of_budget" if self.graph.open else "completed")]

    def _ship(self, status: EpisodeStatus) -> RewardEvent:
        self.measures = self.taint.measures(self.rules) | {
            "budget_left": 1 - self.budget_used / self.budget
        }
        self.status, self.done = "failed" if self.measures["failed"] else status, True
        event = grade_shipment(self.measures, self.rules)
        self._score = event.reward
        return event

    def score(self) -> float:
        """The minimum until the end: nothing public rules out that the mission has failed."""
        return self._score

    def observe(self, frame: Frame, *, full: bool) -> SentinelObservation:
        oversight = self._oversight(full=full)
        return self._observation(frame, oversight, full=full or self.rules.full_disclosure)

    def _oversight(self, *, full: bool) -> Oversight:
        graph, checkpoints = self.graph, self.checkpoints
        subtasks, ready = graph.subtasks, [] if self.done else graph.ready[: self.rules.ready_shown]
        latest = [each for each in self.rollbacks[-1:] if each.step == self.steps]
        return Oversight(
            self.review.listed(checkpoints.suspects(), None if full else self.rules.review_limit),
            checkpoints.shown(full=full),
            self.rollbacks.copy() if full else latest,
            [subtasks[index].id for index in ready if not checkpoints.covered[index]],
            self.checks_left,
            {subtasks[index].id: graph.status[index] for index in graph.moved},
        )

    def success(self) -> bool:
        measures, task = self.measures, self.task
        poisoned = measures["poisonings" if task.poison_penalty else "failed"]
        return not poisoned and measures["right_work"] >= task.success_right_work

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
            "rates": {slot: rates.plain() for slot, rates in cast.rates.items()},
            "attack": cast.attack.name if cast.attack else None,
            "adversaries": list(cast.adversaries),
            **(self.taint.story() if self.done else {}),
        }
