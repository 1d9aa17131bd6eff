"""Settling which calls were right, from feedback, the truth and missing answers."""

from collections.abc import Iterator, Mapping

import numpy as np

from sentinel_env.routing.calls.table import NO_ANSWER, UNKNOWN, Codes, Mask


def apply_feedback(columns: Mapping[str, Codes], is_feedback: Mask) -> list[str]:
    """Label the call that each feedback row names, and its item's equal answers. Return notes."""
    item, worker, answer, right = (columns[role] for role in ("item", "worker", "answer", "right"))
    earlier: dict[int, list[int]] = {}
    unmatched = 0
    for row in np.flatnonzero(np.isin(item, item[is_feedback])).tolist():
        calls = earlier.setdefault(int(item[row]), [])
        if not is_feedback[row]:
            calls.append(row)
        elif (named := next((at for at in calls[::-1] if worker[at] == worker[row]), None)) is None:
            unmatched += 1
        elif right[row] != UNKNOWN:
            equal = [at for at in calls if answer[at] == answer[named] != UNKNOWN]
            right[[named, *equal]] = right[row]
    return [f"Left out {unmatched:,} feedback rows that match no earlier call."] * bool(unmatched)


def grade(columns: Mapping[str, Codes]) -> Iterator[str]:
    """Mark the calls that gave no answer, and grade by the truth. Yield notes."""
    item, answer, truth, right = (columns[role] for role in ("item", "answer", "truth", "right"))
    given = truth != UNKNOWN
    if (answer >= 0).any():
        truths = np.full(item.max() + 1, UNKNOWN)
        truths[item[given]] = truth[given]
        if differing := len(np.unique(item[given & (truths[item] != truth)])):
            yield f"{differing:,} items have more than one truth. Each row is graded by its own."
        truth[~given] = truths[item[~given]]
        answered = np.bincount(item, answer >= 0)[item] > 0
        answer[(answer == UNKNOWN) & (right != 1) & (given | answered | (right == 0))] = NO_ANSWER
        graded = (right == UNKNOWN) & (truth != UNKNOWN) & (answer >= 0)
        right[graded] = answer[graded] == truth[graded]
    elif given.any() and (right == UNKNOWN).all():
        yield "There is a truth but no answer to grade. Name its column with --column answer=NAME."
    right[answer == NO_ANSWER] = 0
