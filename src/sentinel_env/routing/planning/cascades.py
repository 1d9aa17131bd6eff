"""The expected gain of asking a worker, checking, and asking the next if the check fails."""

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
        short = np.argsort(-np.maximum(alone, checked))[:_SHORTLIST]
        count, with_check = len(short), self._costs + self._check_cost
        # The ways to use a listed worker: all unchecked, and then all checked.
        ways = np.concatenate([self._unchecked[short], self._checked[short]]).T
        workers = np.concatenate([short, short])
        closed = np.where(np.arange(len(alone))[:, None] == workers, -np.inf, barred[workers])
        reach = ease * self._goes_on
        second = reach @ ways + closed
        third = (reach[:, None] * self._goes_on[short]) @ ways + closed[:, None] + closed[short]
        if budget < np.inf:
            prices, left = np.append(self._costs[short], with_check[short]), budget - with_check
            checked[left < 0] = -np.inf
            second[prices > left[:, None]] = -np.inf
            third[prices > (left[:, None] - with_check[short])[:, :, None]] = -np.inf
        second[:, count:] += third.max(2, initial=0)
        return unchecked, checked + second.max(1, initial=0)


def _best_of_the_others(gains: Array) -> Array:
    best = gains.argmax()
    others = np.full_like(gains, max(gains[best], 0))
    others[best] = np.partition(gains, -2)[-2].clip(0) if len(gains) > 1 else 0
    return others
