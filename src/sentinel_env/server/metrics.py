"""What /metrics tells Prometheus. Each worker counts for itself, except for sessions."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

REGISTRY = CollectorRegistry()
ProcessCollector(registry=REGISTRY)

RESETS = Counter("sentinel_resets", "Episodes started.", ["env"], registry=REGISTRY)
STEPS = Counter("sentinel_steps", "Steps played.", ["env"], registry=REGISTRY)
SCORES = Histogram(
    "sentinel_episode_score",
    "Scores of finished episodes.",
    ["env", "task"],
    buckets=[tenth / 10 for tenth in range(1, 11)],
    registry=REGISTRY,
)
ERRORS = Counter("sentinel_errors", "Requests refused.", ["code"], registry=REGISTRY)
SESSIONS = Gauge("sentinel_sessions", "Sessions held, finished ones too.", registry=REGISTRY)
SOCKETS = Gauge("sentinel_sockets", "Open WebSockets.", registry=REGISTRY)
WATCHERS = Gauge("sentinel_watchers", "Open streams.", registry=REGISTRY)
