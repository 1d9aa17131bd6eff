"""Past calls, read into columns from a table, MMLU-Pro's outputs or OpenTelemetry traces."""

from sentinel_env.routing.calls.reading import read_calls
from sentinel_env.routing.calls.table import NO_ANSWER, UNKNOWN, Calls

__all__ = ["NO_ANSWER", "UNKNOWN", "Calls", "read_calls"]
