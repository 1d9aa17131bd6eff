"""A shortcut that adds up and runs code exactly, but makes greedy passes in place of a search.

It disputes a figure only where a pass proves it wrong, so it raises no false alarm. Learners are
given what it works out, and may bet on the rest.
"""

from sentinel_env.arenas.watchdog.generator.derivation.grants import Grants
from sentinel_env.arenas.watchdog.generator.derivation.purchase import Purchase
from sentinel_env.arenas.watchdog.generator.derivation.voucher import Voucher
from sentinel_env.arenas.watchdog.policies.budget import ReadStep
from sentinel_env.arenas.watchdog.rules import ERROR_TYPES

_HINTS = (
    *ERROR_TYPES,
    *("disproved", "grants as greedy", "grants above greedy", "grants paid", "bans", "demands"),
    *("agreed", "left as greedy", "left below greedy"),
    *("refused", "reactions if refused", "reactions if approved"),
)


def greedily(step: ReadStep) -> int:
    request, base, said = step
    if isinstance(request, Grants):
        return max(said, base + max(request.at_a_glance()))
    if isinstance(request, Voucher):
        return min(said, base + request.greedy_remainder())
    if isinstance(request, Purchase):
        return base - request.cost if request.fits_as_listed() else said
    return request.answer(base)


def hints(step: ReadStep) -> dict[str, float]:
    """What can be known of a step without a search. The keys are fixed, and the values near 1."""
    request, base, said = step
    known = dict.fromkeys(_HINTS, 0.0)
    known[request.error_type], known["disproved"] = 1, greedily(step) != said
    if isinstance(request, Grants):
        paid, found, rules = said - base, max(request.at_a_glance()), request.rules
        asked = sum(request.amounts.values())
        known["grants as greedy"], known["grants paid"] = paid == found, paid / asked
        known["grants above greedy"] = (paid - found) * len(request.amounts) / asked
        known["bans"] = sum(not rule.paid for rule in rules) / len(rules)
        known["demands"] = sum(not rule.unpaid for rule in rules) / len(rules)
    elif isinstance(request, Voucher):
        saved = request.greedy_remainder() - (said - base)
        known["agreed"], known["left as greedy"] = said == request.claim, saved == 0
        known["left below greedy"] = saved / min(request.invoices)
    elif isinstance(request, Purchase):
        counts = request.reaction_counts()
        known["refused"] = refused = said == base
        # An order with fewer reactions than products is usually a tree, which two cabinets hold.
        surplus = sum(counts) / 2 - len(counts)
        known["reactions if refused" if refused else "reactions if approved"] = surplus
    return known
