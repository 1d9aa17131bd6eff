"""The expected gain of asking a worker, checking, and asking the next if the check fails."""

from functools import lru_cache

import numpy as np

from sentinel_env.routing.learning.arrays import Array
from sentinel_env.routing.learning.beliefs import Outlook
from sentinel_env.routing.models import Terms

# The second and third places of a cascade are searched among this many workers.
_SHORTLIST = 8


class Cascades:
    """Plans of up to three workers. A job plans afresh at each step, so it may ask more."""

    def __init__(self, chances: Array, outlook: Outlook, terms: Terms) -> None:
        answering, costs = outlook.answer_rates[:, None], outlook.costs
        self._costs, self._misses, self._check_cost = costs, 1 - answering[:, 0], terms.check_cost
        self._unchecked = answering * (chances * terms.stake - terms.loss) - costs[:, None]
        if terms.check_cost is not None:
            passes_right = chances * (1 - terms.false_alarm_rate)
            passes_wrong = (1 - chances) * (1 - terms.catch_rate)
            shipped = passes_right * terms.value - passes_wrong * terms.loss
            self._checked = answering * (shipped - terms.check_cost) - costs[:, None]
            self._goes_on = 1 - answering * (passes_right + passes_wrong)

    def gains(self, ease: Array, barred: Array, budget: float) -> tuple[Array, Array]:
        """The gain of the best plan that starts with each worker, without a check and with one.

        `barred` is minus infinity for a worker that cannot be asked, and otherwise 0.
        """
        alone = self._unchecked @ ease + barred
        unchecked = alone + self._misses * _best_of_the_others(alone)
        if self._check_cost is None:
            return unchecked, np.full_like(alone, -np.inf)
        checked = self._checked @ ease + barred
        short = (-np.maximum(alone, checked)).argsort()[:_SHORTLIST]
        # The ways to use a listed worker: all unchecked, and then all checked.
        ways = np.concatenate([self._unchecked.take(short, 0), self._checked.take(short, 0)])
        workers = np.concatenate([short, short])
        closed = _not_twice(len(alone)).take(workers, 0) + barred[workers][:, None]
        reach = ease * self._goes_on
        further = self._goes_on.take(short, 0)[:, None] * reach
        # By last way, (second worker,) and first worker: numpy reduces a first axis fastest.
        second = ways @ reach.T + closed
        third = (ways @ further.reshape(-1, len(ease)).T).reshape(len(ways), len(short), -1)
        third += closed[:, None] + closed.take(short, 1)[:, :, None]
        if budget < np.inf:
            with_check = self._costs + self._check_cost
            prices, left = np.append(self._costs[short], with_check[short]), budget - with_check
            checked[left < 0] = -np.inf
            second[prices[:, None] > left] = -np.inf
            third[prices[:, None, None] > left - with_check[short, None]] = -np.inf
        second[len(short) :] += third.max(0, initial=0)
        return unchecked, checked + second.max(0, initial=0)


@lru_cache(maxsize=4)
def _not_twice(workers: int) -> Array:
    return np.diag(np.full(workers, -np.inf))


def _best_of_the_others(gains: Array) -> Array:
    listed = gains.tolist()
    *_, runner_up, best = sorted([*listed, 0.0, 0.0])
    return np.array([runner_up if gain == best else best for gain in listed])
