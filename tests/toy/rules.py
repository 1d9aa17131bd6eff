from dataclasses import dataclass

from sentinel_env.authoring import Rulebook, Rules


@dataclass(frozen=True, kw_only=True, eq=False)
class ToyRules(Rules):
    rounds: int
    terms: int
    # The orders of the piles, by total, that only the test split draws.
    test_orders: tuple[tuple[str, ...], ...]


RULEBOOK = Rulebook(ToyRules(rounds=6, terms=2, test_orders=()))
for tier in range(1, 5):
    RULEBOOK.add_tier(tier, terms=2 + tier, test_orders=(("right", "middle", "left"),))
