from toy.models import PILES


def deal(draws, rules):
    """Piles whose totals all differ."""
    while True:
        piles = {name: [draws.between(1, 50) for _ in range(rules.terms)] for name in PILES}
        if len({sum(pile) for pile in piles.values()}) == len(PILES):
            return piles
