"""Pooling the metrics of many episodes, from small functions that combine."""

from collections.abc import Callable, Mapping, Sequence
from statistics import fmean

from sentinel_env.core.models import Metrics

Measure = Callable[[Sequence[Metrics]], float | None]


def mean(name: str) -> Measure:
    """Return a measure: the mean of the metric `name` over the episodes where it applies."""

    def measure(episodes: Sequence[Metrics]) -> float | None:
        values = [value for each in episodes if (value := each.get(name)) is not None]
        return fmean(values) if values else None

    return measure


def weighted_mean(name: str, weight: str) -> Measure:
    """Return a measure: the mean of the rate `name`, weighted by the count `weight`."""

    def measure(episodes: Sequence[Metrics]) -> float | None:
        total = _total(episodes, [weight])
        part = sum((each.get(name) or 0) * (each.get(weight) or 0) for each in episodes)
        return part / total if total else None

    return measure


def ratio(part: Sequence[str], whole: Sequence[str]) -> Measure:
    """Return a measure: the total of the counts in `part` over the total of those in `whole`.

    A name that is given twice counts twice.
    """

    def measure(episodes: Sequence[Metrics]) -> float | None:
        total = _total(episodes, whole)
        return _total(episodes, part) / total if total else None

    return measure


def _total(episodes: Sequence[Metrics], names: Sequence[str]) -> float:
    return sum([each.get(name) or 0 for each in episodes for name in names])


def pooling(
    measures: Mapping[str, Measure] | None = None, *, means: bool = True
) -> Callable[[Sequence[Metrics]], Metrics]:
    """Make an `EnvSpec.pool_metrics`. Given one episode, it gives that episode's rates.

    Args:
        measures: The metrics that are not plain means, by name.
        means: Whether to give the mean of every other metric too.

    Returns:
        A function from episodes' metrics to the pooled metrics, None where one never applied.
    """

    def pool(episodes: Sequence[Metrics]) -> Metrics:
        names = dict.fromkeys(name for each in episodes for name in each) if means else {}
        chosen = {name: mean(name) for name in names} | dict(measures or {})
        return {name: measure(episodes) for name, measure in chosen.items()}

    return pool
