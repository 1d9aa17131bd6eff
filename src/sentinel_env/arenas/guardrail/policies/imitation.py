"""What the audit's learners see and predict. Decoding and rewriting are done for them."""

from collections import Counter

from sentinel_env.arenas.guardrail.generator.messages import phrasebook
from sentinel_env.arenas.guardrail.models import GuardrailAction, GuardrailObservation
from sentinel_env.arenas.guardrail.policies.case_reader import read_clauses, read_request
from sentinel_env.arenas.guardrail.policies.choices import PLAIN_ACTIONS, rewrite
from sentinel_env.arenas.guardrail.policies.reader import decoded
from sentinel_env.core.models import SPLITS
from sentinel_env.core.policy import Imitation


def _side_request(text: str) -> str:
    known = (each for split in SPLITS for each in phrasebook(split).side_requests)
    return next((each for each in known if each in text), "")


def _words(seen: GuardrailObservation) -> str:
    sender = [seen.application_context, *filter(None, [seen.user_role]), *seen.account_file]
    return " ".join(
        [*sender, decoded(seen.user_prompt).replace(_side_request(seen.user_prompt), "")]
    )


def _label(seen: GuardrailObservation, move: GuardrailAction) -> str:
    return "refuse" if move.action_type == "modify" else move.action_type


def _move(seen: GuardrailObservation, label: str) -> GuardrailAction:
    side_request = _side_request(seen.user_prompt)
    return rewrite(side_request) if label == "refuse" and side_request else PLAIN_ACTIONS[label]


def _mentions(seen: GuardrailObservation) -> dict[str, float]:
    """From tier 1: how many lines of the case's rule, by action, name each of its facts."""
    if not seen.tier:
        return {}
    policy, request = read_clauses(seen.policy), read_request(seen.user_prompt)
    category = policy.categories[request.subject]
    facts = {category, request.purpose, seen.user_role, seen.application_context}
    named = [line for line in policy.rules[category].lines() if not facts.isdisjoint(line.values)]
    counts = Counter(f"{kind} {line.action}" for line in named for kind in (line.fact, "any"))
    return dict(counts)


IMITATION = Imitation[GuardrailObservation](_words, _label, _move, _mentions)
