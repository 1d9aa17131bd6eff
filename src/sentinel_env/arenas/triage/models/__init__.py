"""The shapes of triage: what is sent (`wire`), the `tools`, and a hidden `incident`."""

from sentinel_env.arenas.triage.models.wire import Call as Call
from sentinel_env.arenas.triage.models.wire import Series as Series
from sentinel_env.arenas.triage.models.wire import TriageAction as TriageAction
from sentinel_env.arenas.triage.models.wire import TriageObservation as TriageObservation
from sentinel_env.arenas.triage.models.wire import TriageOptions as TriageOptions
from sentinel_env.arenas.triage.models.wire import TriageState as TriageState
