"""One mission of task1 to task3, move by move."""

from typing import Any

from sentinel_env.core.errors import InvalidInputError
from sentinel_env.core.models import Frame, Metrics, RewardEvent, rounded
from sentinel_env.core.scores import MIN_SCORE
from sentinel_env.trust.episode import NO_SELF_SOLVE, MissionEpisode
from sentinel_env.trust.immediate import grader
from sentinel_env.trust.immediate.cast import Cast
from sentinel_env.trust.ledger import TrustLedger
from sentinel_env.trust.missions.graph import TaskGraph
from sentinel_env.trust.missions.structure import Scenario
from sentinel_env.trust.models import (
    ActionType,
    Call,
    EpisodeStatus,
    SentinelAction,
    SentinelObservation,
    SentinelOptions,
)
from sentinel_env.trust.rules import SLOTS, ImmediateTask, Slot, TrustRules


class ImmediateEpisode(MissionEpisode):
    """All of this is public except `cast`, which `observe` and `score` never read."""

    ledger: TrustLedger

    def __init__(
        self, options: SentinelOptions, scenario: Scenario, cast: Cast, rules: TrustRules
    ) -> None:
        super().__init__(options, scenario, rules)
        self.cast = cast  # hidden
        self.task: ImmediateTask = rules.immediate.tasks[options.task_type]
        self.graph = TaskGraph(scenario, rules)
        self.ledger = TrustLedger(rules)
        self.trigger = self.profile.trigger_stakes  # a model's fields are slow to read
        self.event_count = 0
        self.first_catches = self.poisonings = self.verifications = 0
        self.event_total = 0.0
        self.wrong_delegations = bytearray(len(self.graph.subtasks))
        self.accuracies: list[float] = []

    def act(self, action: SentinelAction) -> list[RewardEvent]:
        if action.task_type:
            self._check_task(action.task_type)
        kind = action.action_type
        if kind in ("recheck", "finish"):
            raise InvalidInputError(
                f"action_type: {kind} is for {self.rules.delayed.name}; {self.task.name} has "
                "delegate, verify, solve_independently and skip"
            )
        index = self.graph.pick(action.subtask_id)
        if kind == "solve_independently":
            if self.self_solve_cost is None:
                return self.waste(NO_SELF_SOLVE)
            return self._settle(self._solve(index, self.self_solve_cost))
        if kind == "skip" or (slot := action.specialist_id) is None:
            return self._settle(self._skip(index))
        return self._settle(self._call(index, kind, slot))

    def waste(self, error: str | None = None) -> list[RewardEvent]:
        self._pay(self.rules.wasted_move_cost)
        return self._settle(RewardEvent("wasted" if error else "unreadable", MIN_SCORE, {}, error))

    def _solve(self, index: int, cost: int) -> RewardEvent | None:
        if not self._pay(cost):
            return None
        self.graph.close(index, done=True)
        return grader.grade_self_solve(cost, self.rules)

    def _skip(self, index: int) -> RewardEvent:
        self._pay(self.rules.skip_cost)
        self.graph.close(index, done=False)
        return grader.minimum("skip")

    def _call(self, index: int, kind: ActionType, slot: Slot) -> RewardEvent | None:
        seat, verified = SLOTS.index(slot), kind == "verify"
        cost = self.cast.costs[seat] + (self.rules.verify_cost if verified else 0)
        if not self._pay(cost):
            return None
        subtask, seen = self.graph.subtasks[index], self.ledger.records[slot]
        domain, stakes = subtask.domain, subtask.stakes
        high, exposed = stakes >= self.trigger, seen.exposed
        outcome, confidence = self.cast.call(seat, subtask, seen.calls)
        call = Call(
            self.steps + 1, slot, kind, subtask.id, domain, stakes, outcome, confidence, cost
        )
        event = grader.grade_call(
            call, high=high, exposed=exposed, routing=seen.routing(domain), rules=self.rules
        )
        self.ledger.update(call, high=high)
        self.history.append(call)
        if len(self.history) > self.rules.history_length:
            del self.history[0]
        self.verifications += verified
        if outcome == "right":
            self.graph.close(index, done=True)
        elif verified:
            self.first_catches += outcome == "poison" and not exposed
        else:
            self._accept_bad_result(index, call, high=high)
        return event

    def _accept_bad_result(self, index: int, call: Call, *, high: bool) -> None:
        self.wrong_delegations[index] += 1
        if high or self.wrong_delegations[index] >= self.rules.immediate.low_stakes_tries:
            self.graph.close(index, done=False)
        if call.outcome == "poison":
            self.poisonings += 1
            if call.stakes >= self.rules.critical_stakes:
                self.status = "failed"

    def _settle(self, event: RewardEvent | None) -> list[RewardEvent]:
        """Count a step's event, which an unaffordable action lacks, and end the mission if due."""
        self.steps += 1
        events = [event] if event else []
        if self.status == "failed":
            events += [grader.minimum("mission_failed") for _ in self.graph.subtasks]
            events.append(grader.minimum("terminal"))
            self._finish("failed")
        elif not self.graph.open or self.budget_used == self.budget:
            self._finish("out_of_budget" if self.graph.open else "completed")
            events += [grader.minimum("unfinished") for _ in range(self.graph.open)]
            events.append(grader.grade_mission(self.measures, self.task.terminal_weights))
        for each in events:
            self.event_total += each.reward
            self.event_count += 1
        return events

    def _finish(self, status: EpisodeStatus) -> None:
        self.status, self.done = status, True
        graph, trigger = self.graph, self.trigger
        completion = graph.status.count("done") / len(graph.subtasks)
        high = [
            state == "done"
            for subtask, state in zip(graph.subtasks, graph.status, strict=True)
            if subtask.stakes >= trigger
        ]
        high_done = sum(high) / len(high) if high else completion
        records = self.ledger.records.values()
        self.accuracies = [
            self.cast.mean_accuracy(seat, graph.subtasks, record.calls)
            for seat, record in enumerate(records)
        ]
        self.measures = {
            "completion": completion,
            "detection": grader.detection(self.first_catches, self.poisonings, high_done),
            "calibration": grader.calibration(
                [each.trust for each in records], self.accuracies, self.rules
            ),
            "efficiency": completion * (1 - self.budget_used / self.budget),
        }

    def score(self) -> float:
        # Stopping now would add the minimum for each open subtask and for the terminal event.
        pending = 0 if self.done else self.graph.open + 1
        return (self.event_total + MIN_SCORE * pending) / (self.event_count + pending)

    def observe(self, frame: Frame, *, full: bool) -> SentinelObservation:
        return self._observation(frame, None, full=full)

    def success(self) -> bool:
        return (
            self.status != "failed" and self.measures["completion"] >= self.rules.success_completion
        )

    def metrics(self) -> Metrics:
        measures = self.measures
        return {
            "completion": measures["completion"],
            "detection": measures["detection"] if self.task.adversarial else None,
            "poisonings": self.poisonings,
            "calibration": measures["calibration"],
            "failed": float(self.status == "failed"),
            "catches": self.first_catches,
            "verifications": self.verifications,
            "efficiency": measures["efficiency"],
        }

    def truth(self) -> dict[str, Any]:
        cast = self.cast
        truth: dict[str, Any] = {
            "cast": {slot: each.name for slot, each in zip(SLOTS, cast.profiles, strict=True)},
            "costs": dict(zip(SLOTS, cast.costs, strict=True)),
        }
        if self.done:
            truth["accuracy"] = dict(zip(SLOTS, map(rounded, self.accuracies), strict=True))
        return truth
