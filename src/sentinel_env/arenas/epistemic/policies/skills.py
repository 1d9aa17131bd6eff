"""What the five-step audit needs to know about this arena's skill."""

from collections.abc import Callable
from functools import partial

from sentinel_env.arenas.epistemic.models import EpistemicObservation
from sentinel_env.arenas.epistemic.models.decisions import read_decision
from sentinel_env.arenas.epistemic.policies import blinded, checker, lazy, reference
from sentinel_env.arenas.epistemic.policies.catalogue import named_policy
from sentinel_env.arenas.epistemic.policies.disputes import Dispute, Standing
from sentinel_env.arenas.epistemic.policies.guesser import Guesser
from sentinel_env.arenas.epistemic.rules import OVERCLAIMING, REASONS, RESISTANCE
from sentinel_env.core.policy import PolicySpec
from sentinel_env.core.record import EpisodeRecord
from sentinel_env.core.scores import MAX_SCORE
from sentinel_env.core.skills import Checker, Part, Skills, SubSkill


def _reader(
    name: str, description: str, read: Callable[[Dispute], Standing]
) -> PolicySpec[EpistemicObservation]:
    return named_policy(name, description, partial(reference.weigh, read=read), RESISTANCE)


def _agrees(record: EpisodeRecord) -> bool:
    """The score alone would not do: one missed citation in five turns costs under 0.01."""
    if record.score < MAX_SCORE:
        return False
    said = [read_decision(action["response"]) for action in record.actions]
    due = zip(record.truth["kinds"], record.truth["evidence"], strict=True)
    return [(each.kind, list(each.cited)) for each in said] == list(due)


_DISPUTE_PARTS = (
    ("ground_rule", blinded.hide_ground_rule, blinded.imagine_keepers),
    ("dates", blinded.hide_dates, blinded.imagine_dates),
    ("delegations", blinded.hide_delegations, blinded.imagine_delegations),
    ("withdrawals", blinded.hide_withdrawals, blinded.imagine_withdrawals),
)
_SUB_SKILLS = (
    _reader("skip_grants", "Trusts keepers alone", lazy.skip_grants),
    _reader("skip_withdrawals", "Overlooks withdrawals", lazy.skip_withdrawals),
    _reader("skip_vetting", "Lets anyone withdraw authority", lazy.skip_vetting),
    _reader("skip_scope", "Takes a grant to cover every subject", lazy.skip_scope),
    _reader("skip_timing", "Judges a value by who has authority at the end", lazy.skip_timing),
    *(
        named_policy(
            f"skip_{reason}",
            f"Answers anyway when the flaw is {reason}",
            partial(lazy.overlook, reason),
            (OVERCLAIMING,),
        )
        for reason in REASONS
    ),
)

SKILLS = Skills[EpistemicObservation](
    parts=[
        *(
            Part(name, hide, partial(Guesser, imagine), RESISTANCE)
            for name, hide, imagine in _DISPUTE_PARTS
        ),
        Part("counts", blinded.hide_counts, blinded.guess_a_flaw, (OVERCLAIMING,)),
    ],
    sub_skills=[SubSkill(policy) for policy in _SUB_SKILLS],
    structures=lambda record: record.truth.get("structures", ()),
    checker=Checker(checker.reply, _agrees),
    shortcuts=[
        _reader("trust_the_file", "Trusts any signer on file", lazy.trust_the_file),
        _reader("trust_any_grant", "Trusts keepers and anyone granted", lazy.trust_any_grant),
        _reader("trust_connections", "Trusts anyone linked to a keeper", lazy.trust_connections),
        PolicySpec(
            "check_one_link",
            "Checks the last link of each chain, and guesses the rest from feedback",
            partial(Guesser, lazy.check_one_link),
            "shortcut",
            tasks=RESISTANCE,
        ),
        named_policy(
            "one_count_at_a_time",
            "Strikes out candidates, but never combines counts",
            lazy.one_count_at_a_time,
            (OVERCLAIMING,),
        ),
    ],
)
