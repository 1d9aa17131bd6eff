"""What a check or a second opinion is worth for what it teaches, in the units of cost.

Thompson sampling assumes that trying a worker shows how well it did. Here that has to be bought,
so each purchase is priced by how much it would sharpen the choices of the jobs to come.
"""

from math import pi

import numpy as np

from sentinel_env.routing.learning.arrays import Array
from sentinel_env.routing.learning.beliefs import Outlook
from sentinel_env.routing.learning.inference import EASE_PRIOR, sigmoid, steepness
from sentinel_env.routing.planning.votes import Ballot

# Knowledge is taken to serve for this many more jobs, plus a share of those so far.
FIRST_HORIZON = 300
HORIZON_GROWTH = 0.6
LONGEST_HORIZON = 2000
# Where checks pay for themselves, labels come unbought, and a bought one is soon overtaken.
FIRST_HORIZON_WITH_CHECKS = 20
# The stakes that one unit of information saves, by exposing a fallen worker sooner.
VIGILANCE = 4.0
# A worker that is this share of the stake behind the best is little used, and needs less watching.
NEAR_THE_BEST = 0.03


class Curiosity:
    """Prices information, given `gains`: what starting the job with each worker would earn."""

    def __init__(
        self, outlook: Outlook, chances: Array, gains: Array, stake: float, *, checks_pay: bool
    ) -> None:
        self._outlook, self._chances = outlook, chances
        accuracy = chances @ EASE_PRIOR
        variances = accuracy * (1 - accuracy)
        # Giving up is a rival too. It takes the place of scatter, with no gain and no doubt.
        slopes, shares = np.zeros((2, len(gains) + 1))
        slopes[:-1], shares[:-1] = variances * outlook.answer_rates, gains / stake
        best = shares.argmax()
        behind = np.minimum(shares[best] - shares, 10)
        moves = slopes[:, None] * outlook.covariance
        moves -= moves[best]
        doubt = np.maximum(moves.diagonal() * slopes - moves[:, best] * slopes[best], 1e-9)
        # How fast the expected regret against each rival falls with that variance.
        weights = np.exp(behind * behind / (-2 * doubt)) / np.sqrt(8 * pi * doubt)
        # Only one rival can take over, so the more that might, the less each of them matters.
        weights /= sigmoid(-1.7 * np.minimum(behind / np.sqrt(doubt), 9)).sum() + 0.5
        first = FIRST_HORIZON_WITH_CHECKS if checks_pay else FIRST_HORIZON
        horizon = min(first + HORIZON_GROWTH * outlook.jobs, LONGEST_HORIZON, outlook.jobs_left)
        self._worth = (moves.T * (weights * (horizon * (outlook.usual_stake or stake)))) @ moves
        if_unsuspected = slopes[:-1] * outlook.feared_fall - behind[:-1]
        in_use = np.exp(np.minimum(if_unsuspected, 0) / NEAR_THE_BEST)
        watching = VIGILANCE * stake * in_use * outlook.suspicion * (1 - outlook.suspicion)
        self._worth.flat[: -1 : len(shares) + 1] += watching
        self.labels: Array = (
            variances
            * self._worth.diagonal()[:-1]
            / (1 + variances * outlook.covariance.diagonal()[:-1])
        )

    def opinions(
        self, ballot: Ballot, workers: list[int], groups: list[int], chances: Array
    ) -> Array:
        """The worth of seeing whether each worker agrees with the leading answer, and, last, of
        seeing whether that is right. `workers`, `groups` and `chances` describe the replies so far.
        """
        count, others, outlook = len(self._chances), self._chances, self._outlook
        leading, wrongs = ballot.joint[ballot.leader], 1 - self._chances
        # The chance of a yes to each question, by which answer is right and by ease.
        yes = np.zeros((count + 1, *ballot.joint.shape))
        yes[:-1] = wrongs[:, None] * ballot.lands[:, ballot.leader, None]
        yes[:-1, ballot.leader], yes[-1, ballot.leader] = others, 1
        yes *= ballot.joint
        by_answer, by_ease = yes.sum(2), yes.sum(1)
        overall = by_answer.sum(1)
        # How that chance moves with each skill, and with scatter.
        slopes = np.zeros((count + 1, count + 1))
        surprises = ballot.joint.sum(1)[groups] - chances @ ballot.joint.sum(0)
        slopes[:, workers] = (
            by_answer[:, groups] - by_ease @ chances.T - overall[:, None] * surprises
        )
        joins = ballot.lands[:, ballot.leader] @ ballot.joint
        slopes.flat[: -1 : count + 2] += (others * wrongs) @ (leading - joins)
        slopes *= steepness(outlook.spread)
        slopes[:-1, -1] = -(
            wrongs @ ((ballot.lands[:, ballot.leader] * ballot.lands[:, -1]) @ ballot.joint)
        )
        noise = overall * (1 - overall) + ((slopes @ outlook.covariance) * slopes).sum(1)
        worth: Array = ((slopes @ self._worth) * slopes).sum(1) / (noise + 1e-6)
        return worth
