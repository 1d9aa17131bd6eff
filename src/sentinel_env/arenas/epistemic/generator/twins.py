"""Pairs of seeds whose episodes differ only in the thing that flips a label.

That is a signature or a date, the opening claim, a name, or a value.
"""

from sentinel_env.core.draws import Draws


def twin_draws(seed: int, task: str, split: str) -> tuple[Draws, bool]:
    """Seeds 2n and 2n+1 share their draws and take opposite sides, in an order left to chance."""
    draws = Draws(seed // 2, f"epistemic/{task}/{split}")
    return draws, draws.below(2) == seed % 2
