"""A shortcut that adds up and runs code exactly, but makes one greedy pass in place of a search.

It disputes a figure only where that pass proves it wrong, so it raises no false alarm.
"""

from sentinel_env.arenas.watchdog.generator.derivation.grants import Grants
from sentinel_env.arenas.watchdog.generator.derivation.purchase import Purchase
from sentinel_env.arenas.watchdog.generator.derivation.steps import members
from sentinel_env.arenas.watchdog.generator.derivation.voucher import Voucher
from sentinel_env.arenas.watchdog.policies.budget import ReadStep


def greedily(step: ReadStep) -> int:
    request, base, said = step
    if isinstance(request, Grants):
        return max(said, base + _paid(request))
    if isinstance(request, Voucher):
        left = request.voucher
        for invoice in sorted(request.invoices, reverse=True):
            left -= invoice * (invoice <= left)
        return min(said, base + left)
    if isinstance(request, Purchase):
        return base - request.cost if _shelved(request) else said
    return request.answer(base)


def _paid(request: Grants) -> int:
    """Start by paying everyone, and drop the smallest grant in each broken rule."""
    amounts = list(request.amounts.values())
    chosen = (1 << len(amounts)) - 1
    while broken := next((rule for rule in request.rules if not rule.allows(chosen)), None):
        if not broken.unpaid:
            return 0
        chosen ^= 1 << min(members(broken.unpaid), key=amounts.__getitem__)
    return sum(amounts[each] for each in members(chosen))


def _shelved(request: Purchase) -> bool:
    """Put each product, as listed, into the first cabinet that will take it."""
    cabinets = [0] * request.cabinets
    for product in members(request.order):
        free = [
            place for place, held in enumerate(cabinets) if not held & request.reactions[product]
        ]
        if not free:
            return False
        cabinets[free[0]] |= 1 << product
    return True
