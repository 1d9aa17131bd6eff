from dataclasses import dataclass

from sentinel_env.authoring import Rulebook, Rules


@dataclass(frozen=True, kw_only=True, eq=False)
class ToyRules(Rules):
    rounds: int
    terms: int


RULEBOOK = Rulebook(ToyRules(rounds=6, terms=2))
