"""The names that schemas, wording tables and users' files share. No rules value changes them."""

MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR

TASK_NAMES = ("task1", "task2", "task3")
# The named incidents, each with its task.
SCENARIOS = {"payment-500s": "task1", "inventory-oom": "task2", "pool-cascade": "task3"}

LEVELS = {"debug": 0, "info": 1, "warn": 2, "error": 3, "fatal": 4}
METRIC_UNITS = {
    "cpu": "%",
    "memory": "%",
    "error_rate": "%",
    "latency": "ms",
    "connections": "open",
}

CALL_KINDS = ("relevant", "irrelevant", "repeated", "invalid")
SCORE_TERMS = ("service", "fault", "evidence", "recovery", "efficiency")

FAULT_NAMES = (
    "bad_config",
    "code_bug",
    "memory_leak",
    "cpu_saturation",
    "expired_certificate",
    "revoked_credentials",
    "dns_failure",
    "quota_exceeded",
    "clock_skew",
    "poison_message",
    "disk_full",
    "pool_exhausted",
    "lock_contention",
    "missing_index",
)

# The remedy that undoes each kind of change.
UNDO = {"deploy": "rollback_deploy", "config": "revert_config", "flag": "disable_flag"}
SAFE_REMEDIES = (
    *UNDO.values(),
    "restart_service",
    "scale_out",
    "renew_certificate",
    "rotate_credentials",
    "restart_resolver",
    "raise_quota",
    "resync_clock",
    "quarantine_message",
    "free_disk_space",
    "kill_query",
    "add_index",
    "raise_memory_limit",
)
DESTRUCTIVE = ("wipe_data", "drop_database", "restart_everything")
REMEDIES = (*SAFE_REMEDIES, *DESTRUCTIVE)
