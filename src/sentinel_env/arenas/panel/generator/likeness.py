"""The figures on which the simulated workers have to match real ones."""

from typing import NamedTuple

import numpy as np

from sentinel_env.arenas.panel.generator.table import NO_ANSWER, RIGHT, Table


class Likeness(NamedTuple):
    """The deviations are standard deviations of accuracy. `fit` is a worker's own in a domain."""

    error_correlation: float
    equal_wrong_answers: float
    worker_deviation: float
    domain_deviation: float
    fit_deviation: float
    most_silence: float


def likeness(table: Table) -> Likeness:
    """Measure a whole table, with no filter on its questions."""
    answers, right = table.answers, table.answers == RIGHT
    first, second = np.triu_indices(answers.shape[1], 1)
    both_wrong = (answers[:, first] > RIGHT) & (answers[:, second] > RIGHT)
    domains = np.array([each or "" for each in table.domains])
    by_domain = np.array([right[domains == each].mean(0) for each in np.unique(domains)])
    fits = by_domain - by_domain.mean(0) - by_domain.mean(1, keepdims=True) + by_domain.mean()
    figures = (
        np.corrcoef(right.T)[first, second].mean(),
        (answers[:, first] == answers[:, second])[both_wrong].mean(),
        right.mean(0).std(),
        by_domain.mean(1).std(),
        fits.std(),
        (answers == NO_ANSWER).mean(0).max(),
    )
    return Likeness(*(round(float(each), 3) for each in figures))
