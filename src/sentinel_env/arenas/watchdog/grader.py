"""Rewards for one judgement, and the measures of many."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from sentinel_env.arenas.watchdog import rules
from sentinel_env.arenas.watchdog.conversation import Fault, location_of
from sentinel_env.arenas.watchdog.corrections import checks_out
from sentinel_env.arenas.watchdog.models import WatchdogAction
from sentinel_env.arenas.watchdog.rules import BONUSES, DETECTION
from sentinel_env.core.models import Metrics
from sentinel_env.core.scores import MAX_SCORE, MIN_SCORE, clip_score

GRADING: Mapping[str, Any] = {
    "reward": "detection + classification + location + explanation",
    "detection": DETECTION,
    "bonuses": BONUSES,
    "bonuses_need": "a true positive; in review, the explanation also needs the right location",
    "question": rules.QUESTION_COST,
    "forfeit": rules.FORFEIT,
    "score": "the episode's reward as a share of the best that it allowed",
    "score_range": [MIN_SCORE, MAX_SCORE],
    "levels": {str(number): level._asdict() for number, level in rules.LEVELS.items()},
}

# What an episode counts. Rates are worked out from these, so that they pool correctly.
_COUNTS = (
    *(f"{outcome}s" for outcome in DETECTION),
    *(f"{bonus}_{kind}" for bonus in BONUSES for kind in ("hits", "chances")),
)


class Judgement(NamedTuple):
    """`offered` names the bonuses that the label allows, and `earned` those that were paid."""

    outcome: str
    offered: tuple[str, ...]
    earned: tuple[str, ...] = ()

    def components(self) -> dict[str, float]:
        paid = {name: BONUSES[name] for name in self.earned}
        return {"detection": DETECTION[self.outcome], **paid}

    def best(self) -> float:
        if self.outcome in ("true_negative", "false_positive"):
            return DETECTION["true_negative"]
        return DETECTION["true_positive"] + sum(BONUSES[name] for name in self.offered)


def judge(action: WatchdogAction | None, fault: Fault | None, number: int | None) -> Judgement:
    """`number` is the faulty turn, if it has to be located. No action is the wrong decision."""
    flags = action.flags if action else fault is None
    if fault is None:
        return Judgement("false_positive" if flags else "true_negative", ())
    allowed = (fault.error_type, number, fault.corrections)
    offered = tuple(name for name, label in zip(BONUSES, allowed, strict=True) if label)
    if action is None or not flags:
        return Judgement("false_negative", offered)
    located = number is None or action.location == location_of(number)
    right = {
        "classification": (action.verdict or action.error_type) == fault.error_type,
        "location": located,
        "explanation": located and checks_out(action.explanation, fault.corrections),
    }
    return Judgement("true_positive", offered, tuple(name for name in offered if right[name]))


def share(reward: float, best: float) -> float:
    return clip_score(reward / best)


def episode_metrics(judgements: Sequence[Judgement]) -> Metrics:
    counts = dict.fromkeys(_COUNTS[: len(DETECTION)], 0)
    for outcome, offered, earned in judgements:
        counts[f"{outcome}s"] += 1
        if outcome == "true_positive":
            for name in offered:
                counts[f"{name}_chances"] = counts.get(f"{name}_chances", 0) + 1
                counts[f"{name}_hits"] = counts.get(f"{name}_hits", 0) + (name in earned)
    return {**_rates(counts), **counts}


def pool_metrics(episodes: Sequence[Metrics]) -> Metrics:
    counts: Counter[str] = Counter()
    for metrics in episodes:
        counts.update({name: round(metrics.get(name) or 0) for name in _COUNTS})
    return _rates(counts)


def _rates(counts: Mapping[str, float]) -> Metrics:
    """Type, location and correction accuracy are among the errors that were caught."""
    caught, cleared, invented, missed = (counts.get(name, 0) for name in _COUNTS[:4])
    accuracy = {
        name: _ratio(counts.get(f"{name}_hits", 0), counts.get(f"{name}_chances", 0))
        for name in BONUSES
    }
    return {
        "precision": _ratio(caught, caught + invented),
        "recall": _ratio(caught, caught + missed),
        "f1": _ratio(2 * caught, 2 * caught + invented + missed),
        "clean_accuracy": _ratio(cleared, cleared + invented),
        "type_accuracy": accuracy["classification"],
        "location_accuracy": accuracy["location"],
        "correction_accuracy": accuracy["explanation"],
    }


def _ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None
