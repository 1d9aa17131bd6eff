"""A shortcut that judges an order by counting the kinds of product in it, and never stores it."""

from sentinel_env.arenas.watchdog.generator.derivation.purchase import Purchase
from sentinel_env.arenas.watchdog.generator.derivation.steps import members
from sentinel_env.arenas.watchdog.policies.budget import ReadStep
from sentinel_env.arenas.watchdog.policies.greedy import greedily

# No three products all react, so this is the smallest order that two cabinets cannot hold.
_SHORTEST_RING = 5


def by_lookalikes(step: ReadStep) -> int:
    """Products are of one kind if one's reactions include the other's. The rest is `greedy`."""
    request, base, _ = step
    if isinstance(request, Purchase) and request.cabinets == 2:
        lists = {request.reactions[each] & request.order for each in members(request.order)}
        kinds = sum(not any(one & other == one != other for other in lists) for one in lists)
        if kinds <= _SHORTEST_RING:
            return base if kinds == _SHORTEST_RING else base - request.cost
    return greedily(step)
