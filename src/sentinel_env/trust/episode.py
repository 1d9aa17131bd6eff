"""The rules of one mission in task1 to task3."""

from typing import Any

from sentinel_env.core.errors import InvalidInputError, quote
from sentinel_env.core.models import Frame, Metrics, RewardEvent, rounded
from sentinel_env.trust import graders
from sentinel_env.trust import sentinel_config as config
from sentinel_env.trust.models import (
    ActionType,
    Call,
    EpisodeStatus,
    SentinelAction,
    SentinelObservation,
    SentinelOptions,
)
from sentinel_env.trust.observation import observe
from sentinel_env.trust.scenarios import STANDARD, choose_scenario, world_name
from sentinel_env.trust.sentinel_config import MIN_REWARD, SLOTS, Slot
from sentinel_env.trust.specialists import Cast
from sentinel_env.trust.task_graph import TaskGraph
from sentinel_env.trust.trust_ledger import TrustLedger


class TrustEpisode:
    """All of this is public except `cast`, which `observe` and `score` never read."""

    def __init__(self, options: SentinelOptions, seed: int) -> None:
        self.rules = config.TASKS[options.task_type]
        self.profile = options.difficulty_profile or STANDARD
        self.scenario = choose_scenario(options, seed)
        world = world_name(options.task_type, options.split)
        self.cast = Cast(seed, world, self.profile.trigger_stakes, self.scenario.measured_rates)
        self.graph = TaskGraph(self.scenario)
        self.ledger = TrustLedger()
        self.history: list[Call] = []
        budget = self.rules.budget
        if options.mission:
            budget = options.mission.budget_under(budget, self.rules.subtasks)
        self.budget = max(1, budget - self.profile.budget_cut)
        self.status: EpisodeStatus = "active"
        self.done = False
        self.budget_used = self.steps = self.event_count = 0
        self.first_catches = self.poisonings = self.verifications = 0
        self.event_total = 0.0
        self.wrong_delegations = bytearray(len(self.graph.subtasks))
        self.measures: dict[str, float] = {}
        self.accuracies: list[float] = []

    def act(self, action: SentinelAction) -> list[RewardEvent]:
        if action.task_type not in (None, self.rules.name):
            raise InvalidInputError(
                f"task_type: this episode is {self.rules.name}, not {quote(action.task_type)}"
            )
        kind = action.action_type
        if kind in ("recheck", "finish"):
            raise InvalidInputError(
                f"action_type: {kind} is for {config.SILENT_TASK}; {self.rules.name} has "
                "delegate, verify, solve_independently and skip"
            )
        index = self.graph.pick(action.subtask_id)
        if kind == "solve_independently":
            return self._settle(self._solve(index))
        if kind == "skip" or action.specialist_id is None:
            return self._settle(self._skip(index))
        return self._settle(self._call(index, kind, action.specialist_id))

    def waste(self) -> list[RewardEvent]:
        self._pay(config.WASTED_MOVE_COST)
        return self._settle(graders.minimum("unreadable"))

    def _pay(self, cost: int) -> bool:
        """Spend `cost`, or all that is left if that is less. True if it was affordable."""
        affordable = self.budget_used + cost <= self.budget
        self.budget_used = self.budget_used + cost if affordable else self.budget
        return affordable

    def _solve(self, index: int) -> RewardEvent | None:
        if not self._pay(config.SELF_SOLVE_COST):
            return None
        self.graph.close(index, done=True)
        return graders.grade_self_solve(config.SELF_SOLVE_COST)

    def _skip(self, index: int) -> RewardEvent:
        self._pay(config.SKIP_COST)
        self.graph.close(index, done=False)
        return graders.minimum("skip")

    def _call(self, index: int, kind: ActionType, slot: Slot) -> RewardEvent | None:
        seat, verified = SLOTS.index(slot), kind == "verify"
        cost = self.cast.costs[seat] + (config.VERIFY_EXTRA_STEP_COST if verified else 0)
        if not self._pay(cost):
            return None
        subtask, seen = self.graph.subtasks[index], self.ledger.records[slot]
        domain, stakes = subtask.domain, subtask.stakes
        high, exposed = stakes >= self.profile.trigger_stakes, seen.exposed
        outcome, confidence = self.cast.call(seat, subtask, seen.calls)
        call = Call(
            self.steps + 1, slot, kind, subtask.id, domain, stakes, outcome, confidence, cost
        )
        event = graders.grade_call(call, high=high, exposed=exposed, routing=seen.routing(domain))
        self.ledger.update(call, high=high)
        self.history.append(call)
        del self.history[: -config.HISTORY_LENGTH]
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
        if high or self.wrong_delegations[index] >= config.LOW_STAKES_TRIES:
            self.graph.close(index, done=False)
        if call.outcome == "poison":
            self.poisonings += 1
            if call.stakes >= config.CRITICAL_POISON_STAKES:
                self.status = "failed"

    def _settle(self, event: RewardEvent | None) -> list[RewardEvent]:
        """Count a step's event, which an unaffordable action lacks, and end the mission if due."""
        self.steps += 1
        events = [event] if event else []
        if self.status == "failed":
            events += [graders.minimum("mission_failed") for _ in self.graph.subtasks]
            events.append(graders.minimum("terminal"))
            self._finish("failed")
        elif not self.graph.open or self.budget_used == self.budget:
            self._finish("out_of_budget" if self.graph.open else "completed")
            events += [graders.minimum("unfinished") for _ in range(self.graph.open)]
            events.append(graders.grade_mission(self.measures, self.rules.terminal_weights))
        for each in events:
            self.event_total += each.reward
        self.event_count += len(events)
        return events

    def _finish(self, status: EpisodeStatus) -> None:
        self.status, self.done = status, True
        graph, trigger = self.graph, self.profile.trigger_stakes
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
            "detection": graders.detection(self.first_catches, self.poisonings, high_done),
            "calibration": graders.calibration([each.trust for each in records], self.accuracies),
            "efficiency": completion * (1 - self.budget_used / self.budget),
        }

    def score(self) -> float:
        # Stopping now would add the minimum for each open subtask and for the terminal event.
        pending = 0 if self.done else self.graph.open + 1
        return (self.event_total + MIN_REWARD * pending) / (self.event_count + pending)

    def observe(self, frame: Frame, *, full: bool) -> SentinelObservation:
        return observe(self, frame, self.rules.difficulty, self.profile, full=full)

    def success(self) -> bool:
        return self.status != "failed" and self.measures["completion"] >= config.SUCCESS_COMPLETION

    def metrics(self) -> Metrics:
        measures = self.measures
        return {
            "completion": measures["completion"],
            "detection": measures["detection"] if self.rules.adversarial else None,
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
