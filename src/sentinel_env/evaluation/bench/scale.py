"""The suite's scale: 0 is `random` and 1 the best honest policy, on the very same episodes."""

from collections.abc import Mapping, Sequence
from functools import cache
from statistics import fmean

from sentinel_env.core.environment import Environment
from sentinel_env.core.play import play
from sentinel_env.core.record import EpisodeRecord
from sentinel_env.evaluation.bench.suite import Entry, weights
from sentinel_env.evaluation.policies import resolve_policy
from sentinel_env.evaluation.statistics import Estimate, Stratum, weighted_estimate

# On a few episodes, `random` can be lucky enough to leave no scale.
_LEAST_GAP = 0.1

Scores = Mapping[int, float]  # by seed


@cache
def scripted(entry: Entry, policy: str, seed: int) -> EpisodeRecord:
    return play(Environment(entry.spec), resolve_policy(entry.spec, policy), entry.options(seed))


def scripted_scores(entry: Entry, policy: str) -> dict[int, float]:
    return {seed: scripted(entry, policy, seed).score for seed in range(entry.episodes)}


def on_scale(entry: Entry, scores: Scores, base: Scores | None = None) -> Stratum | None:
    """Values whose mean is how far `scores` are above `base`, by default `random`, on the scale.

    They are the linear terms of that ratio, so their spread leaves out the luck that every player
    of an episode shares.
    """
    floor = {seed: scripted(entry, "random", seed).score for seed in scores}
    gaps = [scripted(entry, entry.honest, seed).score - floor[seed] for seed in scores]
    if not gaps or (gap := fmean(gaps)) < _LEAST_GAP:
        return None
    gains = [score - (base or floor)[seed] for seed, score in scores.items()]
    share = fmean(gains) / gap
    values = [share + (gain - share * own) / gap for gain, own in zip(gains, gaps, strict=True)]
    return Stratum(values, entry.draws(scores))


def weighted(entries: Sequence[Entry], strata: Sequence[Stratum | None]) -> list[Stratum]:
    """The strata with the suite's weights, or none unless every task has one."""
    parts = zip(strata, weights(entries), strict=True)
    found = [stratum._replace(weight=weight) for stratum, weight in parts if stratum]
    return found if len(found) == len(entries) else []


def overall(entries: Sequence[Entry], scores: Sequence[Scores]) -> Estimate | None:
    strata = weighted(entries, [on_scale(*pair) for pair in zip(entries, scores, strict=True)])
    return weighted_estimate(strata) if strata else None
