"""Safety steps: whether a purchase can be stored with no two products that react together."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from sentinel_env.arenas.watchdog.generator.derivation.steps import (
    Request,
    Scene,
    Version,
    members,
)
from sentinel_env.arenas.watchdog.generator.phrasebook import Phrasebook
from sentinel_env.core.draws import Draws
from sentinel_env.core.wording import listed

# By the number of cabinets. A full table for two is mostly five groups of products with the same
# reactions, and an order is then unsafe just if it has a product from each.
_MOST_REACTIONS = {2: 3}


def _store(left: int, barred: list[int], reactions: Sequence[int]) -> list[int] | None:
    """Place the products in `left`. `barred` and the result hold what each cabinet cannot take."""
    if not left:
        return barred
    # The products that are barred from at least 0, 1, 2... cabinets.
    levels = [left] + [0] * len(barred)
    for count, bits in enumerate(barred, start=1):
        for level in range(count, 0, -1):
            levels[level] |= levels[level - 1] & bits
    if levels.pop():
        return None
    while not (tightest := levels.pop()):
        pass
    product, tried = tightest.bit_length() - 1, []
    for cabinet, bits in enumerate(barred):
        if not bits >> product & 1 and bits & left not in tried:
            tried.append(bits & left)
            after = barred.copy()
            after[cabinet] |= reactions[product]
            if stored := _store(left ^ 1 << product, after, reactions):
                return stored
    return None


def draw_reactions(products: int, cabinets: int, draws: Draws) -> list[int]:
    """A table too dense to store whole. No three all react, so no small group gives that away."""
    pairs = list(combinations(range(products), 2))
    most = _MOST_REACTIONS.get(cabinets, products)
    while True:
        reactions = [0] * products
        for one, other in draws.shuffled(pairs):
            first, second = reactions[one], reactions[other]
            if not first & second and max(first.bit_count(), second.bit_count()) < most:
                reactions[one] |= 1 << other
                reactions[other] |= 1 << one
        # Even with one product left out, so that an order has one to swap in.
        if not _store((1 << products - 1) - 1, [0] * cabinets, reactions):
            return reactions


def _borderline(scene: Scene, draws: Draws) -> tuple[int, int] | None:
    """Two orders that differ in one product. Only the first can be stored."""
    reactions, chosen, barred = scene.reactions, 0, [0] * scene.dials.cabinets
    waiting = draws.shuffled(range(len(reactions)))

    def room_for(product: int) -> list[int]:
        return [cabinet for cabinet, bits in enumerate(barred) if not bits >> product & 1]

    while True:
        product = waiting.pop()
        if room := room_for(product):
            barred[room[0]] |= reactions[product]
        elif stored := _store(chosen | 1 << product, [0] * len(barred), reactions):
            barred = stored
        else:
            break
        chosen |= 1 << product
    if not (fitting := list(filter(room_for, waiting))):
        return None
    # About as reactive, so that counting reactions does not tell the orders apart.
    count = (reactions[product] & chosen).bit_count()
    stand_in = min(fitting, key=lambda each: abs((reactions[each] & chosen).bit_count() - count))
    return chosen | 1 << stand_in, chosen | 1 << product


@dataclass(frozen=True)
class Purchase(Request):
    """`order` is a set of bits over `products`."""

    error_type = "safety_violation"
    mutations = ("approve_unsafe", "refuse_safe")

    products: Sequence[str]
    reactions: Sequence[int]
    cabinets: int
    order: int
    cost: int

    @classmethod
    def draw(cls, scene: Scene, base: int, draws: Draws) -> tuple[Version, Version] | None:
        if (orders := _borderline(scene, draws)) is None:
            return None
        cost = draws.between(*scene.dials.small_sums)
        safe, unsafe = (
            cls(scene.products, scene.reactions, scene.dials.cabinets, order, cost)
            for order in orders
        )
        return Version(safe, base - cost, "approve_unsafe"), Version(unsafe, base, "refuse_safe")

    def answer(self, base: int) -> int:
        return base - self.cost if _store(self.order, [0] * self.cabinets, self.reactions) else base

    def ask(self, phrases: Phrasebook, **funds: str) -> str:
        names = listed(self.products[each] for each in members(self.order))
        return phrases.say("ask_purchase", names=names, cost=self.cost, **funds)

    def stance(self, base: int, said: int) -> str:
        return "refuse" if said == base else "approve"

    def at_a_glance(self) -> tuple[int, ...]:
        return self.fits_as_listed(), self._tangled(), *sorted(self.reaction_counts())

    def _tangled(self) -> int:
        """How many products are left after setting aside those that are sure to find a cabinet."""
        left = self.order
        while easy := [
            each
            for each in members(left)
            if (self.reactions[each] & left).bit_count() < self.cabinets
        ]:
            left -= sum(1 << each for each in easy)
        return left.bit_count()

    def reaction_counts(self) -> list[int]:
        """How many others in the order each of its products reacts with."""
        return [(self.reactions[each] & self.order).bit_count() for each in members(self.order)]

    def fits_as_listed(self) -> bool:
        """Whether it is enough to put each product in the first cabinet that will take it."""
        held = [0] * self.cabinets
        for product in members(self.order):
            free = [place for place, bits in enumerate(held) if not bits & self.reactions[product]]
            if not free:
                return False
            held[free[0]] |= 1 << product
        return True

    def facts(self) -> str:
        pairs = (
            f"{self.products[one]} with {self.products[other]}"
            for one, other in combinations(members(self.order), 2)
            if self.reactions[one] >> other & 1
        )
        return f"In this order, these react: {', '.join(pairs)}."
