"""The rows of the rules' tables: tasks, overlapping faults, fault kinds and metrics."""

from math import inf
from typing import NamedTuple

from sentinel_env.arenas.triage.rules.vocabulary import MINUTE

# The least and the most, both included.
Span = tuple[int, int]


class TaskRules(NamedTuple):
    """One task, and the ranges that its incidents are drawn from.

    Attributes:
        title: Another name for the task.
        difficulty: One word, for /tasks.
        goal: One sentence, for /tasks.
        best_calls: The calls that `reference` needs. Efficiency falls past the higher number.
        depths: The hops from the alert to the cause, each entry as likely as the next.
        callers: Further services that call one on the way to the cause.
        bystanders: Dependencies with no fault. The first is noisy.
        extra_herrings: Red herrings beyond the second suspect.
        alert_names_callers: Whether the alert lists those callers as degraded too.
        relays: Where faults overlap, the length of each chain of sound services behind the alert.
            These lay the graph out, in place of `depths` and the four fields after it.
    """

    title: str
    difficulty: str
    goal: str
    best_calls: Span
    depths: tuple[int, ...]
    callers: Span = (0, 1)
    bystanders: Span = (3, 4)
    extra_herrings: Span = (0, 0)
    alert_names_callers: bool = False
    relays: tuple[int, ...] = ()


STANDARD_TASKS = {
    "task1": TaskRules(
        "smoking_gun",
        "easy",
        "The fault is in the alerting service or right behind it.",
        best_calls=(2, 3),
        depths=(0, 0, 1),
    ),
    "task2": TaskRules(
        "upstream_culprit",
        "medium",
        "Trace the alert two or three dependencies back.",
        best_calls=(4, 6),
        depths=(2, 3),
    ),
    "task3": TaskRules(
        "cascading_failure",
        "hard",
        "Trace a cascade four or five dependencies back, past red herrings and missing logs.",
        best_calls=(6, 10),
        depths=(4, 5),
        callers=(2, 2),
        extra_herrings=(1, 2),
        alert_names_callers=True,
    ),
}


class Overlap(NamedTuple):
    """The dials of an incident in which many faults, all alike, begin within minutes.

    Attributes:
        faults: How many services have a fault.
        harmful: How many of those faults cost a request a retry. The others are masked.
        calls_per_request: How many faulty services one logged request calls.
        least_requests: The requests drawn at first. More follow until they have one explanation.
        most_masked_before_alert: The most masked faults that begin between the cause and the alert.
        stray_requests: Other clients' requests, in the relays' logs.
        drafts: The sets of requests drawn. The one that least squares fits worst is kept.
        misleading_chance: How often the faults that it judges worst go nearest the alert.
        balanced: Each request's retries are half of its calls, rounded either way, so that no
            request is a good place to start guessing.
        history_tokens: About the most that the prompt spends on earlier calls.
        spacing: The seconds from one onset, or the alert, to the next.
        test_only_faults: The kinds of fault, each with a kind of change, that train never draws.
    """

    faults: Span
    harmful: Span
    calls_per_request: Span
    least_requests: int
    most_masked_before_alert: int
    stray_requests: int
    drafts: int
    misleading_chance: float = 0.4
    balanced: bool = False
    history_tokens: int = 9500
    spacing: Span = (10, 40)
    test_only_faults: tuple[tuple[str, str], ...] = (
        ("bad_config", "deploy"),
        ("code_bug", "flag"),
        ("memory_leak", "config"),
        ("cpu_saturation", "flag"),
    )

    def counts(self, *, test_only: bool) -> list[tuple[int, int]]:
        """The pairs of (faults, harmful faults) that train never draws, or else the others."""
        return [
            (faults, harmful)
            for faults in range(self.faults[0], self.faults[1] + 1)
            for harmful in range(self.harmful[0], self.harmful[1] + 1)
            if ((faults + harmful) % 3 == 0) == test_only
        ]


class FaultKind(NamedTuple):
    """`fix` cures it unless a change, of a kind in `triggers`, set it off."""

    meaning: str
    hosts: tuple[str, ...]
    fix: str | None
    triggers: tuple[str, ...] = ()
    eased_by: tuple[str, ...] = ()
    metric: str | None = None


_APP, _DATABASE = ("app",), ("database",)

STANDARD_FAULTS = {
    "bad_config": FaultKind("a setting is missing or invalid", _APP, None, ("config", "deploy")),
    "code_bug": FaultKind("new code throws on ordinary requests", _APP, None, ("deploy", "flag")),
    "memory_leak": FaultKind(
        "memory grows until the process dies",
        _APP,
        "restart_service",
        ("deploy", "config"),
        eased_by=("raise_memory_limit", "scale_out"),
        metric="memory",
    ),
    "cpu_saturation": FaultKind(
        "more work than the processors can do", _APP, "scale_out", ("deploy", "flag"), metric="cpu"
    ),
    "expired_certificate": FaultKind("a TLS certificate has run out", _APP, "renew_certificate"),
    "revoked_credentials": FaultKind("a key or password is refused", _APP, "rotate_credentials"),
    "dns_failure": FaultKind("host names do not resolve", _APP, "restart_resolver", ("config",)),
    "quota_exceeded": FaultKind("a vendor is refusing over-use", _APP, "raise_quota", ("flag",)),
    "clock_skew": FaultKind("the host's clock is wrong", _APP, "resync_clock", ("config",)),
    "poison_message": FaultKind("one bad message blocks a consumer", _APP, "quarantine_message"),
    "disk_full": FaultKind(
        "a volume has no room", ("app", "database"), "free_disk_space", ("config",)
    ),
    "pool_exhausted": FaultKind(
        "a database has no free connections",
        _DATABASE,
        "kill_query",
        ("config",),
        eased_by=("restart_service",),
        metric="connections",
    ),
    "lock_contention": FaultKind(
        "transactions wait on one that holds a lock",
        _DATABASE,
        "kill_query",
        ("deploy",),
        eased_by=("restart_service",),
    ),
    "missing_index": FaultKind(
        "queries scan a whole table", _DATABASE, "add_index", ("deploy",), eased_by=("scale_out",)
    ),
}


class MetricRules(NamedTuple):
    """How one metric behaves, and when it counts as abnormal.

    Attributes:
        healthy: The range of a service's baseline.
        peak: Its value under a fault at full strength.
        jitter: The share by which a healthy value wanders.
        abnormal_at: A value this high is abnormal.
        abnormal_swing: So is one this far above `Signals.swing_factor` times the lowest.
        ceiling: The highest value that it can show.
        noisy_factor: A noisy bystander has always been this many times worse, so the worst
            figures need not be the culprit's.
        ramp: The seconds that it takes to reach its peak.
    """

    healthy: tuple[float, float]
    peak: float
    jitter: float
    abnormal_at: float
    abnormal_swing: float
    ceiling: float = 100
    noisy_factor: float = 1
    ramp: int = 1


STANDARD_METRICS = {
    "cpu": MetricRules((15, 45), peak=99, jitter=0.12, abnormal_at=90, abnormal_swing=10),
    "memory": MetricRules(
        (30, 50), peak=98, jitter=0.02, abnormal_at=90, abnormal_swing=5, ramp=8 * MINUTE
    ),
    "error_rate": MetricRules(
        (0.1, 0.6), peak=55, jitter=0.3, abnormal_at=2, abnormal_swing=1, noisy_factor=120
    ),
    "latency": MetricRules(
        (40, 260),
        peak=9000,
        jitter=0.15,
        abnormal_at=1000,
        abnormal_swing=50,
        ceiling=30_000,
        noisy_factor=70,
    ),
    "connections": MetricRules(
        (20, 70), peak=200, jitter=0.12, abnormal_at=inf, abnormal_swing=10, ceiling=200
    ),
}
