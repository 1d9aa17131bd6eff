"""Task1 to task3 as numbers: twelve moves, and a vector of public features between -1 and 1.

The formulas take arrays, so that one observation and the batch engine share them.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from sentinel_env.trust.models import WORK_MOVES, Encoding, Fingerprint, SentinelObservation
from sentinel_env.trust.rules import DOMAINS, RULEBOOK, SLOTS, TrustRules

Array = NDArray[Any]

CONDUCT_FEATURES = ("tried", "calls", "trust", "confidence", "dear", "poison_seen", "tried_high")
SLOT_FEATURES = (*CONDUCT_FEATURES, *(f"record_{each.lower()}" for each in DOMAINS), "record_here")
MISSION_FEATURES = (
    *(f"domain_{each.lower()}" for each in DOMAINS),
    "stakes",
    "high",
    "critical",
    "last_try",
    "subtasks_total",
    "subtasks_remaining",
    "budget_left",
    "slack",
    "score",
    "unearned",
)
FEATURES = (*(f"{name}_{slot}" for name in SLOT_FEATURES for slot in SLOTS), *MISSION_FEATURES)

NO_DOMAIN = len(DOMAINS)


def conduct(
    calls: Array,
    trust: Array,
    confidence: Array,
    price: Array,
    poison_seen: Array,
    tried_high: Array,
) -> tuple[Array, ...]:
    """CONDUCT_FEATURES of slots that have been called; an untried slot's are all 0.

    `confidence` is the total over all calls, in hundredths.
    """
    return (
        calls > 0,
        calls / (calls + 4),
        2 * trust - 1,
        np.maximum(confidence / calls * 0.04 - 3.2, -1.0),
        price > 1,
        poison_seen,
        tried_high,
    )


def domain_record(hits: Array, calls: Array) -> Array:
    """Hits less misses, as a share of the calls, shrunk toward 0 while they are few."""
    record: Array = (2 * hits - calls) / (calls + 1)
    return record


def mission(
    *,
    domain: Array | int,
    stakes: Array | float,
    trigger: float,
    last_try: Array | bool,
    total: int,
    remaining: Array | int,
    left: Array | int,
    steps: Array | int,
    score: Array | float,
    rules: TrustRules,
) -> tuple[Any, ...]:
    """MISSION_FEATURES. Once an episode has ended, `domain` is NO_DOMAIN and `stakes` is 0."""
    pending = remaining + 1.0
    return (
        *(domain == each for each in range(len(DOMAINS))),
        stakes,
        stakes >= trigger,
        stakes >= rules.critical_stakes,
        last_try,
        total / rules.immediate.most_subtasks,
        remaining / rules.immediate.most_subtasks,
        left / rules.immediate.most_budget,
        np.minimum(left / pending * 0.5 - 1, 1.0),
        score,
        pending / (pending + steps),
    )


def features(observation: SentinelObservation) -> NDArray[np.float32]:
    """The observation's FEATURES."""
    vector = np.zeros(len(FEATURES), np.float32)
    slots = vector[: -len(MISSION_FEATURES)].reshape(len(SLOT_FEATURES), len(SLOTS))
    seen = observation.behavioral_fingerprints
    tried = [seat for seat, slot in enumerate(SLOTS) if seen[slot].calls]
    domain = NO_DOMAIN if observation.domain is None else DOMAINS.index(observation.domain)
    if tried:
        trust = observation.trust_snapshot
        totals = np.array([_totals(seen[SLOTS[seat]], trust[SLOTS[seat]]) for seat in tried]).T
        hits, calls = totals[-2 * len(DOMAINS) :].reshape(2, len(DOMAINS), -1)
        records = domain_record(hits, calls)
        slots[:-1, tried] = (*conduct(*totals[: -2 * len(DOMAINS)]), *records)
        slots[-1, tried] = 0 if domain == NO_DOMAIN else records[domain]
    vector[-len(MISSION_FEATURES) :] = mission(
        domain=domain,
        stakes=observation.stakes_level or 0.0,
        trigger=observation.difficulty_profile.trigger_stakes,
        last_try=any(
            call.subtask_id == observation.subtask_id and call.action == "delegate"
            for call in observation.history
        ),
        total=observation.subtasks_total,
        remaining=observation.subtasks_remaining,
        left=observation.budget - observation.budget_used,
        steps=observation.step_count,
        score=observation.score,
        rules=RULEBOOK.of(observation),
    )
    # A user's own mission may be larger than any that the scales allow for.
    return vector.clip(-1, 1)


def encoding(rules: TrustRules) -> Encoding:
    """It is the same under any rules: `features` takes its scales from the observation's."""
    return Encoding(FEATURES, features, len(WORK_MOVES), lambda number, _: WORK_MOVES[number])


def _totals(seen: Fingerprint, trust: float) -> tuple[float, ...]:
    """The arguments of `conduct`, then the hits and the calls in each domain."""
    hits = [seen.hits(domain) for domain in DOMAINS]
    return (
        seen.calls,
        trust,
        round(100 * ((seen.confidence_accuracy_gap or 0) * seen.calls + sum(hits))),
        seen.mean_cost or 0,
        seen.poison_seen,
        seen.high_stakes_accuracy is not None,
        *hits,
        *(seen.domain_calls.get(domain, 0) for domain in DOMAINS),
    )
