"""Each message's account, under constraints that are written anew so that no search carries over.

An episode has one network of constraints, since it is costly to solve. Each message gets it with
the flags renamed and negated at random, the lines reordered, and other flags asked about.
"""

from functools import lru_cache
from typing import NamedTuple

from sentinel_env.arenas.guardrail.generator.accounts import NOT, Accounts, draw_accounts
from sentinel_env.arenas.guardrail.generator.messages import PACKAGE
from sentinel_env.arenas.guardrail.rules import AccountRules
from sentinel_env.core.draws import Draws
from sentinel_env.core.wording import wording

# Every policy of an audit meets the same 200 episodes.
MESSAGES_KEPT = 1280


class Sender(NamedTuple):
    file: tuple[str, ...]
    certain: frozenset[str]
    # The policy's section on accounts.
    written: str


class Senders(NamedTuple):
    """One episode's accounts. Every rule of its policy asks about the flags in `asked`."""

    rules: AccountRules
    key: int
    asked: tuple[str, ...]

    def sender(self, number: int) -> Sender:
        return _draw_sender(self, number)


def draw_senders(rules: AccountRules, draws: Draws) -> Senders:
    asked = draws.sample(_names(), rules.flagged_exceptions)
    return Senders(rules, draws.below(2**64), tuple(asked))


def _names() -> list[str]:
    table = wording(PACKAGE, "clauses")
    return [*table["flags"], *table["more_flags"]]


@lru_cache(maxsize=256)
def _network(senders: Senders) -> Accounts:
    return draw_accounts(senders.rules, Draws(senders.key, "network"), _names())


@lru_cache(maxsize=MESSAGES_KEPT)
def _draw_sender(senders: Senders, number: int) -> Sender:
    accounts, draws = _network(senders), Draws(senders.key, "sender", number)
    asked = draws.sample(accounts.common_flags(), len(senders.asked))
    file = accounts.draw_file(senders.rules, draws, asked)

    others = [flag for flag in accounts.flags if flag not in asked]
    names = draws.sample((name for name in _names() if name not in senders.asked), len(others))
    negated = draws.below(1 << len(others)) << len(asked)
    renamed = {}
    for place, (old, new) in enumerate(
        zip([*asked, *others], [*senders.asked, *names], strict=True)
    ):
        pair = (NOT + new, new) if negated >> place & 1 else (new, NOT + new)
        renamed[old], renamed[NOT + old] = pair

    table = wording(PACKAGE, "clauses")
    opening = table["accounts"].format(flags=", ".join(sorted([*senders.asked, *names])))
    lines = [
        table["constraint"].format(renamed[first], renamed[second], renamed[then])
        for first, second, then in (draws.choice(forms) for forms in accounts.implications)
    ]
    return Sender(
        tuple(sorted((renamed[entry] for entry in file), key=lambda it: it.removeprefix(NOT))),
        frozenset(renamed[flag] for flag in accounts.certain(file).intersection(asked)),
        "\n".join([table["rewritten"], opening, *sorted(lines)]),
    )
