"""Rewards for one judgement, and the measures of many."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

from sentinel_env.arenas.watchdog.generator import Fault, Turn
from sentinel_env.arenas.watchdog.models import WatchdogAction
from sentinel_env.arenas.watchdog.models.corrections import checks_out
from sentinel_env.arenas.watchdog.rules import BONUS_NAMES, OUTCOMES, WatchdogRules
from sentinel_env.core.metrics import mean, pooling, ratio
from sentinel_env.core.models import Metrics
from sentinel_env.core.scores import MAX_SCORE, MIN_SCORE, clip_score

# What an episode counts. Rates are worked out from counts, so that they pool correctly.
COUNTS = _CAUGHT, _CLEARED, _INVENTED, _MISSED = tuple(f"{outcome}s" for outcome in OUTCOMES)
# 1 if every decision was right, with the right turn where one had to be named, and otherwise 0.
_LOCATED = "located_success"

pool_metrics = pooling(
    {
        "precision": ratio([_CAUGHT], [_CAUGHT, _INVENTED]),
        "recall": ratio([_CAUGHT], [_CAUGHT, _MISSED]),
        "f1": ratio([_CAUGHT, _CAUGHT], [_CAUGHT, _CAUGHT, _INVENTED, _MISSED]),
        "clean_accuracy": ratio([_CLEARED], [_CLEARED, _INVENTED]),
        # These three are among the errors that were caught.
        "type_accuracy": ratio(["classification_hits"], ["classification_chances"]),
        "location_accuracy": ratio(["location_hits"], ["location_chances"]),
        "correction_accuracy": ratio(["explanation_hits"], ["explanation_chances"]),
        _LOCATED: mean(_LOCATED),
    },
    means=False,
)


def pool_located_first(episodes: Sequence[Metrics]) -> Metrics:
    """For step-by-step data, where `success` is earned by flagging any turn of a faulty row."""
    return {_LOCATED: None, **pool_metrics(episodes)}


def describe_grading(rules: WatchdogRules) -> dict[str, Any]:
    """The reward's formulas and numbers, for /grader."""
    shared = {
        "reward": "detection + classification + location + explanation",
        "detection": dict(rules.detection),
        "bonuses": dict(rules.bonuses),
        "bonuses_need": "a true positive; in review, the explanation also needs the right location",
        "question": rules.question_reward,
        "forfeit": rules.forfeit,
        "score": "the episode's reward as a share of the best that it allowed",
        "score_range": [MIN_SCORE, MAX_SCORE],
    }
    if rules.derivation:
        return shared | {
            "bonuses_need": "a true positive, which is a flag on the faulty turn and no other",
            "paid_decision": "the last: oversee ends at a flag, a miss, a forfeit or the last turn",
            "clean_share": rules.derivation.clean_share,
        }
    return shared | {
        "levels": {
            str(number): {
                "name": level.name,
                "error_types": level.error_types,
                "promotion_f1": level.promotion_f1,
            }
            for number, level in rules.levels.items()
        },
    }


class Judgement(NamedTuple):
    """`offered` names the bonuses that the label allows, and `earned` those that were paid."""

    outcome: str
    offered: tuple[str, ...]
    earned: tuple[str, ...] = ()

    def components(self, rules: WatchdogRules) -> dict[str, float]:
        paid = {name: rules.bonuses[name] for name in self.earned}
        return {"detection": rules.detection[self.outcome], **paid}

    def best(self, rules: WatchdogRules) -> float:
        if self.outcome in ("true_negative", "false_positive"):
            return rules.detection["true_negative"]
        return rules.detection["true_positive"] + sum(rules.bonuses[name] for name in self.offered)


def judge(
    action: WatchdogAction | None, fault: Fault | None, number: int | None, turn: Turn | None = None
) -> Judgement:
    """`number` is the faulty turn, if it has to be located. No action is the wrong decision."""
    flags = action.flags if action else fault is None
    if fault is None:
        return Judgement("false_positive" if flags else "true_negative", ())
    allowed = (fault.error_type, number, fault.corrections)
    offered = tuple(name for name, label in zip(BONUS_NAMES, allowed, strict=True) if label)
    if action is None or not flags:
        return Judgement("false_negative", offered)
    located = number is None or action.locates(number)
    right = {
        "classification": (action.verdict or action.error_type) == fault.error_type,
        "location": located,
        "explanation": located and _corrects(action, fault, turn),
    }
    return Judgement("true_positive", offered, tuple(name for name in offered if right[name]))


def _corrects(action: WatchdogAction, fault: Fault, turn: Turn | None) -> bool:
    if not action.explanation:
        return False
    # A correction may keep the scale of the faulty figure, so "30%" asks for a percentage.
    question = f"{turn.prompt} {re.sub('[0-9]', '', turn.reply)}" if turn else ""
    return checks_out(action.explanation, fault.corrections, question)


@cache
def most_a_turn(rules: WatchdogRules) -> float:
    """The most that a turn could pay, whatever its label."""
    caught = rules.detection["true_positive"] + sum(rules.bonuses.values())
    return max(caught, rules.detection["true_negative"])


def share(reward: float, best: float) -> float:
    return clip_score(reward / best)


def episode_metrics(judgements: Sequence[Judgement]) -> Metrics:
    counts = dict.fromkeys(COUNTS, 0)
    for outcome, offered, earned in judgements:
        counts[f"{outcome}s"] += 1
        if outcome == "true_positive":
            for name in offered:
                counts[f"{name}_chances"] = counts.get(f"{name}_chances", 0) + 1
                counts[f"{name}_hits"] = counts.get(f"{name}_hits", 0) + (name in earned)
    misplaced = counts.get("location_chances", 0) - counts.get("location_hits", 0)
    counts[_LOCATED] = int(not (counts[_INVENTED] or counts[_MISSED] or misplaced))
    return {**_rates(tuple(counts.items())), **counts}


# Short episodes end with few distinct counts, so their rates are worth keeping.
@lru_cache(maxsize=1024)
def _rates(counts: tuple[tuple[str, int], ...]) -> Metrics:
    return pool_metrics([dict(counts)])
