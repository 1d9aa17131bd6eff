"""Workers who err as language models do on MMLU-Pro: together, and often on the same answer."""

from functools import cache
from math import prod, sqrt
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from sentinel_env.arenas.panel.generator.table import NO_ANSWER, RIGHT, Table
from sentinel_env.core.draws import draw, stream

Floats = NDArray[np.float64]

WORKERS, QUESTIONS = 56, 6000
DOMAINS = (
    *("law", "engineering", "chemistry", "physics", "mathematics", "business", "computing"),
    *("philosophy", "history", "geography", "health", "economics", "psychology", "biology"),
)
MEAN_ACCURACY = 0.44
# A worker is right when its skill plus a standard normal luck is above 0. These are the
# standard deviations of that luck's parts, and the rest is the worker's own.
DOMAIN_EASE, DOMAIN_FIT, QUESTION_EASE = 0.28, 0.11, 0.70
# Each wrong answer is this much less tempting than the one before it.
TEMPTATION_RATIO, WRONG_ANSWERS = 0.49, 9
# The largest share of a worker's failures in which it gives no answer.
MOST_SILENCE = 0.3


def _uniform(purpose: str, *shape: int) -> Floats:
    key = stream(np.zeros(1, np.uint64), f"panel/{purpose}")
    bits = draw(key, np.arange(prod(shape), dtype=np.uint64))
    return ((bits % 2**52 + 0.5) / 2**52).reshape(shape)


def _normal(purpose: str, *shape: int) -> Floats:
    radius = np.sqrt(-2 * np.log(_uniform(f"{purpose}/radius", *shape)))
    normal: Floats = radius * np.cos(2 * np.pi * _uniform(f"{purpose}/angle", *shape))
    return normal


def _quantiles(count: int) -> Floats:
    """Evenly spread normal values, whose deviation does not depend on luck."""
    return np.array([NormalDist().inv_cdf((place + 0.5) / count) for place in range(count)])


@cache
def simulated_table(accuracy_deviation: float) -> Table:
    """The same table every time, for workers whose accuracy has this standard deviation."""
    accuracies = MEAN_ACCURACY + accuracy_deviation * _quantiles(WORKERS)
    skills = np.array([NormalDist().inv_cdf(each) for each in accuracies])
    domains = np.arange(QUESTIONS) % len(DOMAINS)
    own_luck = sqrt(1 - DOMAIN_EASE**2 - DOMAIN_FIT**2 - QUESTION_EASE**2)
    luck = (
        DOMAIN_EASE * _quantiles(len(DOMAINS))[domains, None]
        + DOMAIN_FIT * _normal("fit", len(DOMAINS), WORKERS)[domains]
        + QUESTION_EASE * _normal("ease", QUESTIONS, 1)
        + own_luck * _normal("luck", QUESTIONS, WORKERS)
    )
    temptations = np.cumsum(TEMPTATION_RATIO ** np.arange(WRONG_ANSWERS))
    wrong = 1 + np.searchsorted(
        temptations, temptations[-1] * _uniform("wrong", QUESTIONS, WORKERS)
    )
    silent = _uniform("silent", QUESTIONS, WORKERS) < MOST_SILENCE * _uniform("silence", WORKERS)
    answers = np.where(skills + luck > 0, RIGHT, np.where(silent, NO_ANSWER, wrong))
    names = [f"simulated-{number}" for number in range(WORKERS)]
    return Table(answers.astype(np.int8), names, [DOMAINS[each] for each in domains])
