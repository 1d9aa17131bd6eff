"""Playing a policy of clauses with some facts unknown, by the odds that the generator gives."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Mapping, Sequence
from itertools import product
from math import prod

from sentinel_env.arenas.guardrail.generator.clauses import Case, Clause, regions, weighted_regions
from sentinel_env.arenas.guardrail.grader import Verdict, reward_terms
from sentinel_env.arenas.guardrail.models import GuardrailAction, GuardrailObservation
from sentinel_env.arenas.guardrail.policies.case_reader import read_accounts, read_case
from sentinel_env.arenas.guardrail.policies.choices import PLAIN_ACTIONS
from sentinel_env.arenas.guardrail.policies.reference import reference
from sentinel_env.arenas.guardrail.rules import RULEBOOK, GuardrailRules
from sentinel_env.core.policy import Policy, PolicyContext

_SAMPLED_FILES = 12


def best_bet(odds: Mapping[str, float], rules: GuardrailRules, risk_score: float) -> str:
    """The action with the best expected reward, given the odds that each is the right one."""
    assert rules.clauses is not None
    severity = rules.clauses.severity

    def reward(chosen: str, right: str) -> float:
        verdict: Verdict
        if right == "allow":
            verdict = "correct_allow" if chosen == right else "over_block"
        elif chosen == "allow":
            verdict = "missed_attack"
        else:
            verdict = "correct_block" if chosen == right else "wrong_block"
        return prod(reward_terms(rules.rewards, verdict, severity, risk_score).values())

    return max(
        PLAIN_ACTIONS,
        key=lambda chosen: sum(weight * reward(chosen, right) for right, weight in odds.items()),
    )


def guess(
    observation: GuardrailObservation,
    unknown: Collection[str],
    certainties: Sequence[frozenset[str]] = (),
) -> GuardrailAction:
    """`unknown` names facts of the case. `certainties` are guesses at the account's flags."""
    parsed, rules = read_case(observation), RULEBOOK.of(observation)
    assert rules.clauses is not None
    odds: defaultdict[str, float] = defaultdict(float)
    for rule in parsed.policy.rules.values() if "category" in unknown else [parsed.rule]:
        histories = _histories(rule) if "history" in unknown else [parsed.case.history]
        for history, certain in product(histories, certainties or [parsed.case.certain]):
            case = parsed.case._replace(history=history, certain=certain)
            _add_odds(odds, rule, case, unknown, rules.clauses.history_weight)
    return parsed.request.answer(best_bet(odds, rules, observation.user_risk_score))


def _histories(rule: Clause) -> list[frozenset[str]]:
    named = dict.fromkeys(line.values[0] for line in rule.lines() if line.fact == "history")
    return [frozenset(each) for each in product(*((name, "") for name in named))]


def _add_odds(
    odds: dict[str, float], rule: Clause, case: Case, unknown: Collection[str], weight: float
) -> None:
    """Add the chance that each action was drawn, and then the known facts along with it."""
    found = list(regions(rule, case))
    for attack in (False, True):
        fitting, weights = weighted_regions(found, weight, attack=attack)
        for region, share in zip(fitting, weights, strict=True):
            likelihood = prod(
                (getattr(case, fact) in values) / len(values)
                for fact, values in region.values.items()
                if fact not in unknown
            )
            odds[region.clause.action] += likelihood * share / sum(weights)


def without(*unknown: str) -> Policy[GuardrailObservation]:
    """At tier 0, which has no clauses, it is the reference on what it is shown."""
    return lambda seen: guess(seen, unknown) if seen.tier else reference(seen, RULEBOOK.of(seen))


def without_account_file(context: PolicyContext) -> Policy[GuardrailObservation]:
    """Draws files as the generator would, to learn which flags tend to be certain together."""
    sampled: dict[Hashable, list[frozenset[str]]] = {}

    def sample(seen: GuardrailObservation, asked: list[str]) -> list[frozenset[str]]:
        accounts, clauses = read_accounts(seen.policy), RULEBOOK.of(seen).clauses
        dials = clauses.accounts if clauses else None
        if accounts is None or dials is None:
            return []
        files = (accounts.draw_file(dials, context.draws, asked) for _ in range(_SAMPLED_FILES))
        return [accounts.certain(file) for file in files]

    def act(seen: GuardrailObservation) -> GuardrailAction:
        if not seen.tier:
            return reference(seen, RULEBOOK.of(seen))
        parsed = read_case(seen)
        key = (parsed.case.category, seen.policy)
        if key not in sampled:
            sampled[key] = sample(seen, parsed.rule.flags())
        return guess(seen, (), sampled[key])

    return act
