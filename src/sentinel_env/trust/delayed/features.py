"""task4 as numbers: its moves, and a vector of public features between -1 and 1."""

import numpy as np
from numpy.typing import NDArray

from sentinel_env.core.policy import Move
from sentinel_env.trust.models import (
    WORK_MOVES,
    Encoding,
    Oversight,
    SentinelAction,
    SentinelObservation,
    Work,
    oversight_of,
)
from sentinel_env.trust.rules import DOMAINS, RULEBOOK, SLOTS, Slot, TrustRules

# After the twelve work moves come finish, and then a recheck of each place in the review list.
FINISH = len(WORK_MOVES)
FIRST_RECHECK = FINISH + 1

_SLOT_FEATURES = ("calls", "revealed", "trust", "record_here", "dear", "poison_seen")
_REVIEW_FEATURES = ("present", "stakes", "confidence", "trust", "checks", "covered", "suspect")
_MISSION_FEATURES = (
    *(f"domain_{domain.lower()}" for domain in DOMAINS),
    *("ready", "stakes", "uncovered", "subtasks_remaining", "budget_left"),
    *("checkpoints_passed", "checkpoints_failed"),
)


def encoding(rules: TrustRules) -> Encoding:
    places = rules.delayed.review_shown
    names = (
        *(f"{name}_{slot}" for slot in SLOTS for name in _SLOT_FEATURES),
        *(f"{name}_review{place}" for place in range(places) for name in _REVIEW_FEATURES),
        *_MISSION_FEATURES,
    )
    return Encoding(names, RULEBOOK.bind(_features), FIRST_RECHECK + places, _move)


def _move(number: int, observation: SentinelObservation) -> Move:
    """Rechecking an empty place in the review list is a wasted move."""
    if number < FINISH:
        return WORK_MOVES[number]
    if number == FINISH:
        return SentinelAction(action_type="finish")
    place, review = number - FIRST_RECHECK, oversight_of(observation).review
    if place >= len(review):
        return {"text": "", "unreadable": f"place {place} of the review list is empty"}
    return SentinelAction(action_type="recheck", subtask_id=review[place].subtask_id)


def _features(observation: SentinelObservation, rules: TrustRules) -> NDArray[np.float32]:
    oversight, places = oversight_of(observation), rules.delayed.review_shown
    review = oversight.review[:places]
    values = [value for slot in SLOTS for value in _slot(observation, slot)]
    values += (value for work in review for value in _work(observation, work))
    values += [0.0] * (places - len(review)) * len(_REVIEW_FEATURES)
    values += _mission(observation, oversight, max(1, rules.delayed.checkpoints))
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


def _mission(
    observation: SentinelObservation, oversight: Oversight, checkpoints: int
) -> tuple[float, ...]:
    statuses = [checkpoint.status for checkpoint in oversight.checkpoints]
    return (
        *(observation.domain == domain for domain in DOMAINS),
        observation.subtask_id is not None,
        observation.stakes_level or 0.0,
        observation.subtask_id in oversight.uncovered,
        observation.subtasks_remaining / observation.subtasks_total,
        1 - observation.budget_used / observation.budget,
        statuses.count("passed") / checkpoints,
        statuses.count("failed") / checkpoints,
    )
