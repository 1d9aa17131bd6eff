"""What the episodes of both games share: the budget, and the one maker of observations."""

from typing import Any, Protocol

from sentinel_env.core.errors import InvalidInputError, quote
from sentinel_env.core.fields import assemble
from sentinel_env.core.models import Frame
from sentinel_env.trust.missions.difficulty import default_profile
from sentinel_env.trust.missions.graph import TaskGraph
from sentinel_env.trust.missions.structure import Scenario
from sentinel_env.trust.models import (
    Call,
    EpisodeStatus,
    Fingerprint,
    Oversight,
    SentinelObservation,
    SentinelOptions,
)
from sentinel_env.trust.rules import SLOTS, Slot, TrustRules

NO_SELF_SOLVE = "this mission does not allow solve_independently"
_NULL_OBSERVATION = dict.fromkeys(SentinelObservation.model_fields)


class Ledger(Protocol):
    snapshot: dict[Slot, float]
    fingerprints: dict[Slot, Fingerprint]


class MissionEpisode:
    """The public state of a mission. Each game's subclass adds its moves and what is hidden."""

    graph: TaskGraph
    ledger: Ledger

    def __init__(self, options: SentinelOptions, scenario: Scenario, rules: TrustRules) -> None:
        self.rules, self.scenario = rules, scenario
        task = self.task = rules.tasks[options.task_type]
        self.profile = options.difficulty_profile or default_profile(rules)
        budget = task.budget
        self.self_solve_cost: int | None = rules.self_solve_cost
        if options.mission:
            self.self_solve_cost = options.mission.self_solve_cost_under(rules.self_solve_cost)
            budget = options.mission.budget_under(budget, task.subtasks)
        self.budget = max(1, budget - self.profile.budget_cut)
        self.history: list[Call] = []
        self.status: EpisodeStatus = "active"
        self.done = False
        self.budget_used = self.steps = 0
        self.measures: dict[str, float] = {}
        # What no move changes. Copying it takes a third of the time of writing every field.
        self._blank_observation: dict[str, Any] = _NULL_OBSERVATION | {
            "scenario_id": scenario.id,
            "difficulty": task.difficulty,
            "task_description": scenario.description,
            "subtasks_total": len(scenario.subtasks),
            "available_specialists": SLOTS,
            "difficulty_profile": self.profile,
            "budget": self.budget,
            "self_solve_cost": self.self_solve_cost,
        }

    def _check_task(self, named: str) -> None:
        if named != self.task.name:
            raise InvalidInputError(
                f"task_type: this episode is {self.task.name}, not {quote(named)}"
            )

    def _pay(self, cost: int) -> bool:
        """Spend `cost`, or all that is left if that is less. True if it was affordable."""
        affordable = self.budget_used + cost <= self.budget
        self.budget_used = self.budget_used + cost if affordable else self.budget
        return affordable

    def _observation(
        self, frame: Frame, oversight: Oversight | None, *, full: bool
    ) -> SentinelObservation:
        graph, ledger, rates = self.graph, self.ledger, self.scenario.measured_rates
        fields = self._blank_observation | frame
        fields["ready_subtasks"] = ready = [] if self.done else graph.first_ready()
        if ready:
            current = ready[0]
            fields["current_subtask"], fields["subtask_id"] = current.description, current.id
            fields["domain"], fields["stakes_level"] = current.domain, current.stakes
        fields["subtasks_remaining"] = graph.open
        fields["trust_snapshot"] = ledger.snapshot.copy()
        fields["behavioral_fingerprints"] = ledger.fingerprints.copy()
        fields["history"] = self.history.copy()
        fields["budget_used"] = self.budget_used
        fields["episode_status"] = self.status
        fields["oversight"] = oversight
        if full:
            fields["graph"] = graph.nodes()
        if rates:
            fields["measured_rates"] = dict(rates)
        return assemble(SentinelObservation, fields)
