from toy.models import PILES


def order(piles):
    return tuple(sorted(piles, key=lambda name: sum(piles[name])))


def deal(draws, rules, split):
    """Piles whose totals all differ."""
    while True:
        piles = {name: [draws.between(1, 50) for _ in range(rules.terms)] for name in PILES}
        distinct = len({sum(pile) for pile in piles.values()}) == len(PILES)
        if distinct and (split == "test" or order(piles) not in rules.test_orders):
            return piles
