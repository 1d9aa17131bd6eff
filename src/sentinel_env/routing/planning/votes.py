"""The expected gain of asking for more answers, to see which of them agree."""

from typing import NamedTuple

import numpy as np

from sentinel_env.routing.learning.arrays import Array
from sentinel_env.routing.models import Terms


class Ballot(NamedTuple):
    """The answers in hand. Both tables have a row for each being right, and a last one for none.

    `joint` has a column for each ease. `lands` says where another wrong answer would go: to each
    answer in hand or, last, to a new one.
    """

    joint: Array
    lands: Array
    leader: int

    @classmethod
    def of(cls, groups: Array, ease: Array, sizes: list[int], scatter: float) -> "Ballot":
        joint = np.concatenate([groups, np.maximum(ease - groups.sum(0), 0)[None]])
        pulls = np.array(
            [[*sizes[:right], 0, *sizes[right + 1 :], scatter] for right in range(len(sizes))]
            + [[*sizes, scatter]]
        )
        return cls(joint, pulls / pulls.sum(1)[:, None], int(groups.sum(1).argmax()))


def shipped_after_check(right: Array, total: Array | float, terms: Terms, fallback: float) -> Array:
    """The gain, before the check's cost, where an answer is right in `right` of `total` cases."""
    passes_right = right * (1 - terms.false_alarm_rate)
    passes_wrong = (total - right) * (1 - terms.catch_rate)
    failed = total - passes_right - passes_wrong
    return passes_right * terms.value - passes_wrong * terms.loss + failed * fallback


def one_more(ballot: Ballot, chances: Array, terms: Terms, fallback: float) -> Array:
    """The gain if each worker answers, and the best answer is then shipped, checked or dropped."""
    when_right = ballot.joint @ chances.T
    when_wrong = ballot.joint.sum(1)[:, None] - when_right
    # By which answer is right, where the new one lands, and who gives it.
    cases = ballot.lands[:, :, None] * when_wrong[:, None]
    total = cases.sum(0) + when_right
    cases[-1] = 0
    np.einsum("iiw->iw", cases)[:] += when_right
    best = cases.max(0)
    gains = np.maximum(best * terms.stake - total * terms.loss, 0)
    if terms.check_cost is not None:
        checked = shipped_after_check(best, total, terms, fallback) - total * terms.check_cost
        gains = np.maximum(gains, checked)
    summed: Array = gains.sum(0)
    return summed


def overturning(
    ballot: Ballot, chances: Array, stake: float, scatter: float
) -> tuple[Array, Array]:
    """What two more answers gain by outvoting the leader, and the chance that the first dissents.

    One more answer can seldom outvote a good worker, so looking one step ahead would never ask.
    """
    leading, wrongs = ballot.joint[ballot.leader], 1 - chances
    trailing = ballot.joint.sum(0) - leading
    both_right = (trailing * chances) @ chances.T
    both_wrong = (leading * wrongs) @ wrongs.T / (1 + scatter)
    joins_leader = ballot.lands[:, ballot.leader] @ ballot.joint
    return stake * (both_right - both_wrong), 1 - chances @ leading - wrongs @ joins_leader


def agreed_pair(chances: Array, ease: Array, terms: Terms, scatter: float) -> Array:
    """The gain, before costs, of asking each two workers and shipping only what they agree on."""
    wrongs = 1 - chances
    both_right, both_wrong = (ease * chances) @ chances.T, (ease * wrongs) @ wrongs.T
    return terms.value * both_right - terms.loss * both_wrong / (1 + scatter)
