"""Every number that decides an incident or its score, as one value. Times are in seconds."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from sentinel_env.arenas.triage.rules.refusals import problems
from sentinel_env.arenas.triage.rules.tables import (
    STANDARD_FAULTS,
    STANDARD_METRICS,
    STANDARD_TASKS,
    FaultKind,
    MetricRules,
    Overlap,
    Span,
    TaskRules,
)
from sentinel_env.arenas.triage.rules.vocabulary import (
    DAY,
    HOUR,
    MINUTE,
)
from sentinel_env.core.errors import InvalidInputError
from sentinel_env.core.rules import Rulebook, Rules

RULES_VERSION = 1

# A cause may always have begun this long before its alert. Slower rules stretch it.
_LEAST_CAUSE_WINDOW = 15 * MINUTE
# In a team's own file, a change may come a little earlier than the simulator would put it.
_CHANGE_SLACK = 3 * MINUTE + 1


class Suspects(NamedTuple):
    """How the faults of a generated incident are drawn."""

    # The most hops between a suspect and the service where the ways to the two suspects part.
    longest_branch: int = 3
    # That a change set a fault off, where either a change or nothing could have.
    triggered_chance: float = 0.5
    # That, beyond one hop, the suspects with a metric of their own log nothing specific.
    vague_chance: float = 0.5


class Timing(NamedTuple):
    """When things happen in a generated incident."""

    alert_time: Span = (4 * HOUR, 23 * HOUR)
    now_after_alert: Span = (9 * MINUTE, 12 * MINUTE)
    # How long trouble takes to cross one hop.
    lag: Span = (20, 50)
    # How long the cause has been felt at the alerting service when the alert fires.
    felt_before_alert: Span = (2 * MINUTE, 3 * MINUTE)
    # How a red herring is mistimed, each entry as likely as the next.
    herrings: tuple[Literal["cleared", "old", "late"], ...] = (
        "cleared",
        "old",
        "old",
        "late",
        "late",
    )
    old_before_alert: Span = (32 * MINUTE, 42 * MINUTE)
    # A cleared red herring is an old one that lasted this long.
    cleared_after: Span = (7 * MINUTE, 12 * MINUTE)
    late_after_alert: Span = (2 * MINUTE, 3 * MINUTE)


class Logs(NamedTuple):
    """The number of lines of each sort in a simulated service's log."""

    routine: Span = (4, 7)
    # How far back the routine lines go, if that is less than the signals' window.
    routine_window: int = DAY
    warnings: Span = (0, 2)
    # Errors that mean nothing. An ordinary service has one of these counts.
    chatter: tuple[int, ...] = (0, 0, 1)
    noisy_chatter: Span = (8, 12)
    errors_per_fault: Span = (3, 4)
    # A fault's lines are evenly spaced, and all but the first come less than this much early.
    jitter: int = 75
    # That a bystander's logs are lost too, so that lost logs do not mark the way to the cause.
    bystander_lost_chance: float = 0.4


class Signals(NamedTuple):
    """How faults show in metrics and health."""

    # How far back the metrics and the background logs go.
    window: int = HOUR
    sample_every: int = 5 * MINUTE
    # A red herring's strength, as a share of the cause's. It falls by this factor at each hop.
    herring_strength: float = 0.3
    # A red herring must never be enough to have fired the alert itself.
    herring_strength_at_alert: float = 0.008
    # Services feel the same trouble unequally, by a factor from this to 0.63 more.
    least_sensitivity: float = 0.7
    # The share of a metric's rise that comes at once, before its ramp.
    sudden_share: float = 0.6
    fault_jitter: float = 0.04
    swing_factor: float = 1.5
    # The error rates, in percent, at which a service's health falls.
    degraded_at: float = 2
    unhealthy_at: float = 25


class Changes(NamedTuple):
    """When deploys, configuration changes and flags happen. `one_in` fields are odds."""

    before_fault: Span = (MINUTE, 3 * MINUTE - 1)
    # A fault that no change set off may still follow a harmless one.
    coincidence_one_in: int = 3
    suspicious_before_alert: Span = (0, 8 * MINUTE - 1)
    old_before_alert: Span = (55 * MINUTE, 115 * MINUTE - 1)
    no_old_change_one_in: int = 2
    fresh_deploy_before_now: Span = (0, 5 * MINUTE - 1)
    fresh_deploy_one_in: int = 4
    fresh_deploy_harmless_one_in: int = 2


@dataclass(frozen=True, kw_only=True, eq=False)
class TriageRules(Rules):
    """The rules of triage. A table's rows may change, but its keys are vocabulary.

    A named incident keeps its own graph, faults and times, and a user's file its telemetry too.

    Raises:
        InvalidInputError: The value asks for something that the generator cannot make.
    """

    tasks: Mapping[str, TaskRules]
    faults: Mapping[str, FaultKind]
    metrics: Mapping[str, MetricRules]
    # The most lost logs on the way to a cause, by its depth. Each one costs a call, and the
    # task's best number of calls must hold.
    most_lost_logs: Mapping[int, int]
    suspects: Suspects
    timing: Timing
    logs: Logs
    signals: Signals
    changes: Changes
    # Without it, an incident has a few faults, which their timing alone tells apart.
    overlap: Overlap | None = None
    # The share of a service's failures that reaches its callers.
    carry: float = 0.85

    max_steps: int = 20
    # The most log lines or changes that one call shows.
    max_lines: int = 40
    step_cost: float = -0.01
    call_rewards: Mapping[str, float]

    weights: Mapping[str, float]
    destructive_penalty: float = 0.25
    # The share of a fault that goes when a remedy treats the symptom and leaves the cause.
    relief: float = 0.4
    # Efficiency reaches 0 at this multiple of the best number of calls.
    efficiency_ends_at: float = 2

    def __post_init__(self) -> None:
        super().__post_init__()
        for problem in problems(self):
            raise InvalidInputError(problem)

    @cached_property
    def cause_window(self) -> int:
        """How long before its alert a cause may have begun, where faults do not overlap."""
        deepest = max(depth for task in self.tasks.values() for depth in task.depths)
        slowest = deepest * self.timing.lag[1] + self.timing.felt_before_alert[1]
        return max(_LEAST_CAUSE_WINDOW, slowest)

    @property
    def change_window(self) -> int:
        """How long before a fault a change may have set it off."""
        return self.changes.before_fault[1] + _CHANGE_SLACK


RULEBOOK = Rulebook(
    TriageRules(
        tasks=STANDARD_TASKS,
        faults=STANDARD_FAULTS,
        metrics=STANDARD_METRICS,
        most_lost_logs={2: 1, 4: 2, 5: 2},
        suspects=Suspects(),
        timing=Timing(),
        logs=Logs(),
        signals=Signals(),
        changes=Changes(),
        call_rewards={"relevant": 0.12, "irrelevant": -0.02, "repeated": -0.05, "invalid": -0.03},
        weights={
            "service": 0.15,
            "fault": 0.20,
            "evidence": 0.25,
            "recovery": 0.25,
            "efficiency": 0.15,
        },
    )
)
