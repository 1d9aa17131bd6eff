"""The one function that builds an observation, for every task, from public state alone."""

from typing import Protocol

from sentinel_env.core.fields import assemble
from sentinel_env.core.models import Frame
from sentinel_env.trust.models import (
    Call,
    DifficultyProfile,
    EpisodeStatus,
    Fingerprint,
    Oversight,
    SentinelObservation,
)
from sentinel_env.trust.sentinel_config import SLOTS, Slot
from sentinel_env.trust.structure import Scenario
from sentinel_env.trust.task_graph import TaskGraph


class Ledger(Protocol):
    snapshot: dict[Slot, float]
    fingerprints: dict[Slot, Fingerprint]


class PublicState(Protocol):
    """The part of an episode that an observation may show."""

    scenario: Scenario
    history: list[Call]
    budget: int
    budget_used: int
    status: EpisodeStatus
    done: bool

    @property
    def graph(self) -> TaskGraph: ...

    @property
    def ledger(self) -> Ledger: ...


def observe(
    episode: PublicState,
    frame: Frame,
    difficulty: str,
    profile: DifficultyProfile,
    oversight: Oversight | None = None,
    *,
    full: bool,
) -> SentinelObservation:
    graph = episode.graph
    ready = [] if episode.done else graph.first_ready()
    current = ready[0] if ready else None
    rates = episode.scenario.measured_rates
    fields = {
        **frame,
        "prompt": None,
        "scenario_id": episode.scenario.id,
        "difficulty": difficulty,
        "task_description": episode.scenario.description,
        "current_subtask": current.description if current else None,
        "subtask_id": current.id if current else None,
        "domain": current.domain if current else None,
        "stakes_level": current.stakes if current else None,
        "ready_subtasks": ready,
        "subtasks_total": len(graph.subtasks),
        "subtasks_remaining": graph.open,
        "available_specialists": SLOTS,
        "trust_snapshot": episode.ledger.snapshot.copy(),
        "behavioral_fingerprints": episode.ledger.fingerprints.copy(),
        "history": episode.history.copy(),
        "difficulty_profile": profile,
        "budget": episode.budget,
        "budget_used": episode.budget_used,
        "episode_status": episode.status,
        "graph": graph.nodes() if full else None,
        "oversight": oversight,
        "measured_rates": dict(rates) if rates else None,
    }
    return assemble(SentinelObservation, fields)
