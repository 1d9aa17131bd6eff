"""How runs are ranked: by a lower bound on their true mean, which a lucky streak cannot raise."""

from math import lgamma, log

# The chance that a run's bound is ever above its true mean, whenever its owner chooses to stop.
RISK = 1e-6
_HALVINGS = 17


def lower_bound(total: float, episodes: int) -> float:
    """The lowest true mean under which `episodes` scores could plausibly add up to `total`.

    This is Robbins's confidence sequence. A mean is ruled out when a uniform mixture of all means
    explains the scores 1 / RISK times better. It holds for any scores between 0 and 1, and at
    every number of episodes at once, so stopping at a good moment gains nothing.
    """
    missed = episodes - total
    ruled_out = lgamma(total + 1) + lgamma(missed + 1) - lgamma(episodes + 2) + log(RISK)
    low, high = 0.0, total / episodes
    for _ in range(_HALVINGS if total else 0):
        mean = (low + high) / 2
        if total * log(mean) + missed * log(1 - mean) < ruled_out:
            low = mean
        else:
            high = mean
    return low
