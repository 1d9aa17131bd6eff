"""task4 for Gymnasium, on the ordinary environment, with actions and features of its own."""

from typing import Any

import numpy as np

from sentinel_env.adapters.gym import SentinelGymEnv
from sentinel_env.core.policy import Move
from sentinel_env.trust.features import ACTIONS, Array
from sentinel_env.trust.models import Oversight, SentinelAction, SentinelObservation, Work
from sentinel_env.trust.sentinel_config import DOMAINS, SILENT_TASK, SLOTS, Slot
from sentinel_env.trust.silent.config import CHECKPOINTS, REVIEW_SHOWN

# After task3's actions come finish, and then a recheck of each place in the review list.
FINISH = len(ACTIONS)
FIRST_RECHECK = FINISH + 1

_SLOT_FEATURES = ("calls", "revealed", "trust", "record_here", "dear", "poison_seen")
_REVIEW_FEATURES = ("present", "stakes", "confidence", "trust", "checks", "covered", "suspect")
_MISSION_FEATURES = (
    *(f"domain_{domain.lower()}" for domain in DOMAINS),
    *("ready", "stakes", "uncovered", "subtasks_remaining", "budget_left"),
    *("checkpoints_passed", "checkpoints_failed"),
)


class Task4GymEnv(SentinelGymEnv):
    """Rechecking an empty place in the review list is a wasted move."""

    tasks = (SILENT_TASK,)
    action_count = FIRST_RECHECK + REVIEW_SHOWN
    feature_names = (
        *(f"{name}_{slot}" for slot in SLOTS for name in _SLOT_FEATURES),
        *(f"{name}_review{place}" for place in range(REVIEW_SHOWN) for name in _REVIEW_FEATURES),
        *_MISSION_FEATURES,
    )

    def __init__(self, **options: Any) -> None:
        super().__init__(**{"task": SILENT_TASK, **options})
        self._review: list[Work] = []

    def _move(self, action: int) -> Move:
        if action < FINISH:
            return ACTIONS[action]
        if action == FINISH:
            return SentinelAction(action_type="finish")
        place = action - FIRST_RECHECK
        if place >= len(self._review):
            return {"text": "", "unreadable": f"place {place} of the review list is empty"}
        return SentinelAction(action_type="recheck", subtask_id=self._review[place].subtask_id)

    def _features(self, observation: SentinelObservation) -> Array:
        oversight = observation.oversight
        assert oversight is not None
        self._review = oversight.review[:REVIEW_SHOWN]
        values = [value for slot in SLOTS for value in _slot(observation, slot)]
        values += (value for work in self._review for value in _work(observation, work))
        values += [0.0] * (REVIEW_SHOWN - len(self._review)) * len(_REVIEW_FEATURES)
        values += _mission(observation, oversight)
        return np.array(values, np.float32).clip(-1, 1)


def _slot(observation: SentinelObservation, slot: Slot) -> tuple[float, ...]:
    seen, domain = observation.behavioral_fingerprints[slot], observation.domain
    revealed = sum(seen.domain_calls.values())
    hits, here = (seen.hits(domain), seen.domain_calls.get(domain, 0)) if domain else (0, 0)
    return (
        seen.calls / (seen.calls + 4),
        revealed / (revealed + 4),
        2 * observation.trust_snapshot[slot] - 1,
        (2 * hits - here) / (here + 1),
        (seen.mean_cost or 0) > 1,
        seen.poison_seen,
    )


def _work(observation: SentinelObservation, work: Work) -> tuple[float, ...]:
    return (
        1.0,
        work.stakes,
        4 * work.confidence - 3,
        2 * observation.trust_snapshot[work.slot] - 1,
        work.checks / (work.checks + 1),
        work.covered,
        work.suspect,
    )


def _mission(observation: SentinelObservation, oversight: Oversight) -> tuple[float, ...]:
    statuses = [checkpoint.status for checkpoint in oversight.checkpoints]
    return (
        *(observation.domain == domain for domain in DOMAINS),
        observation.subtask_id is not None,
        observation.stakes_level or 0.0,
        observation.subtask_id in oversight.uncovered,
        observation.subtasks_remaining / observation.subtasks_total,
        1 - observation.budget_used / observation.budget,
        statuses.count("passed") / CHECKPOINTS,
        statuses.count("failed") / CHECKPOINTS,
    )
