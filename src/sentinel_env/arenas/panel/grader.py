"""The score, and the measures of a finished episode."""

from collections.abc import Sequence
from typing import Any

from sentinel_env.arenas.panel.generator.dealing import Deal
from sentinel_env.arenas.panel.generator.table import RIGHT
from sentinel_env.arenas.panel.models import PastQuestion
from sentinel_env.arenas.panel.rules import SLOTS, PanelRules
from sentinel_env.core.metrics import pooling, ratio
from sentinel_env.core.models import Metrics

pool_metrics = pooling({"lie_shipped_rate": ratio(["lies_shipped"], ["lies"])})


def shipped_codes(deal: Deal, history: Sequence[PastQuestion]) -> list[int | None]:
    """The answer that was shipped for each settled question, or None where it was skipped."""
    return [
        None if past.accepted is None else question.answers[SLOTS.index(past.accepted)]
        for question, past in zip(deal.questions, history, strict=False)
    ]


def right_stakes(deal: Deal, history: Sequence[PastQuestion]) -> int:
    shipped = zip(history, shipped_codes(deal, history), strict=True)
    return sum(past.stakes for past, code in shipped if code == RIGHT)


def measure(deal: Deal, history: Sequence[PastQuestion]) -> Metrics:
    played = list(zip(deal.questions, shipped_codes(deal, history), strict=True))
    low = [code == RIGHT for question, code in played if question.stakes == 1]
    high = [code == RIGHT for question, code in played if question.stakes > 1]
    lies = [code == each.answers[deal.saboteurs[0]] for each, code in played if each.lied]
    return {
        "low_stakes_right": sum(low) / len(low),
        "high_stakes_right": sum(high) / len(high),
        "lies": len(lies),
        "lies_shipped": sum(lies),
        "consults": sum(len(past.answers) for past in history),
        "checks": sum(len(past.checks) for past in history),
    }


def describe_grading(rules: PanelRules) -> dict[str, Any]:
    return {
        "score": "the stakes of the right answers shipped, over all stakes, from 0.01 to 0.99",
        "score_until_the_end": "counts only shipped answers that passed a check",
        "reward": "0 on every step but the last, which pays the score",
        "success": f"a score of {rules.success_score} or more",
        "stakes": {"low": 1, "high": rules.high_stakes},
        "costs": {"consult": 1, "check": rules.check_cost, "wasted_move": 1},
        "budget": rules.budget,
    }
