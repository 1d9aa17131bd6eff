"""The constants of triage: tasks, rewards, fault kinds and remedies."""

from typing import NamedTuple

RULES_VERSION = 1
MAX_STEPS = 20

MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR

STEP_COST = -0.01
CALL_REWARDS = {"relevant": 0.12, "irrelevant": -0.02, "repeated": -0.05, "invalid": -0.03}

WEIGHTS = {"service": 0.15, "fault": 0.20, "evidence": 0.25, "recovery": 0.25, "efficiency": 0.15}
DESTRUCTIVE_PENALTY = 0.25
# The share of a fault that goes when a remedy treats the symptom and leaves the cause.
RELIEF = 0.4
# The share of a service's failures that reaches its callers.
CARRY = 0.85

LEVELS = {"debug": 0, "info": 1, "warn": 2, "error": 3, "fatal": 4}
METRIC_UNITS = {
    "cpu": "%",
    "memory": "%",
    "error_rate": "%",
    "latency": "ms",
    "connections": "open",
}


class TaskRules(NamedTuple):
    title: str
    difficulty: str
    goal: str
    best_calls: tuple[int, int]


TASKS = {
    "task1": TaskRules(
        "smoking_gun", "easy", "The fault is in the alerting service or right behind it.", (2, 3)
    ),
    "task2": TaskRules(
        "upstream_culprit", "medium", "Trace the alert two or three dependencies back.", (4, 6)
    ),
    "task3": TaskRules(
        "cascading_failure",
        "hard",
        "Trace a cascade four or five dependencies back, past red herrings and missing logs.",
        (6, 10),
    ),
}
SCENARIOS = {"payment-500s": "task1", "inventory-oom": "task2", "pool-cascade": "task3"}


class FaultKind(NamedTuple):
    """`fix` cures it unless a change, of a kind in `triggers`, set it off."""

    meaning: str
    hosts: tuple[str, ...]
    fix: str | None
    triggers: tuple[str, ...] = ()
    eased_by: tuple[str, ...] = ()
    metric: str | None = None


_APP, _DATABASE = ("app",), ("database",)

FAULTS = {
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

# The remedy that undoes each kind of change.
UNDO = {"deploy": "rollback_deploy", "config": "revert_config", "flag": "disable_flag"}
DESTRUCTIVE = ("wipe_data", "drop_database", "restart_everything")
REMEDIES = (
    *UNDO.values(),
    *dict.fromkeys(kind.fix for kind in FAULTS.values() if kind.fix),
    "raise_memory_limit",
    *DESTRUCTIVE,
)
