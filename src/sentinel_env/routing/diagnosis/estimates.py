"""Each worker's reliability: overall, by domain, over time, and by its own confidence."""

from collections.abc import Iterator
from math import sqrt
from typing import NamedTuple

import numpy as np

from sentinel_env.routing.calls.table import UNKNOWN, Codes, Numbers
from sentinel_env.routing.diagnosis.agreement import Chances
from sentinel_env.routing.diagnosis.evidence import Evidence
from sentinel_env.routing.diagnosis.groups import group_codes, rows_by, sums
from sentinel_env.routing.diagnosis.models import Confidence, Rate, Worker
from sentinel_env.routing.diagnosis.significance import tail, wilson
from sentinel_env.routing.diagnosis.words import when

# The chance of reporting any domain, or any confidence, that makes no difference.
_FALSE_ALARMS = 0.02
_LEAST_DOMAIN_GAP = 0.05
_CALLS_A_DOMAIN = 10
_DOMAINS_TESTED = 200
_CALLS_FOR_CONFIDENCE = 30
_STRETCHES, _CALLS_A_STRETCH = 12, 25
# The variance of a label about what agreement alone expects of it.
_LABEL_NOISE = 0.2


class Estimate(NamedTuple):
    """A share, and the number of independent labels that would tell as much about it."""

    share: float
    worth: float


def agreement_error(panel: float) -> float:
    """How far off a reliability is that rests on agreement among `panel` answers.

    It is a standard deviation, which `scripts/measure_diagnose.py` checks on real models.
    """
    return float(0.035 + 0.4 / panel**1.5)


class Estimator:
    """Estimates for one worker.

    Attributes:
        right: Each call's chance of being right, less the bias that labels show agreement to have.
    """

    def __init__(self, evidence: Evidence, chances: Chances, rows: Codes) -> None:
        self._calls, self.rows = evidence.calls, rows
        self.answered, self.judged = evidence.answered[rows], evidence.judged[rows]
        self._labelled, self.right = evidence.labelled[rows], chances.right[rows]
        self._confidence, self._doubt = evidence.calls.confidence[rows], 0.0
        self.by_agreement = self.judged & ~self._labelled
        if self.by_agreement.any():
            panel = evidence.panel[rows]
            errors = (self.right - chances.blind[rows])[self._labelled & (panel > 0)]
            prior = agreement_error(panel[self.by_agreement].mean()) ** -2
            precision = prior + len(errors) / _LABEL_NOISE
            self.right[self.by_agreement] += errors.sum() / _LABEL_NOISE / precision
            self._doubt = 1 / precision
        self._repeats = self._cost_of_repeats()

    def _cost_of_repeats(self) -> float:
        """How many times larger the variance is because calls repeat an item."""
        if not self.judged.any():
            return 1.0
        right, items = (
            self.right[self.judged],
            group_codes(self._calls.item[self.rows[self.judged]]),
        )
        deviations = right - right.mean()
        if (total := deviations @ deviations) < 1e-9:
            return len(items) / (int(items.max()) + 1)
        return max(1.0, float((sums(items, deviations) ** 2).sum() / total))

    def estimate(self, some: Codes | slice, *, alone_too: bool = False) -> Estimate | None:
        """The share right among `some` calls. Calls that nothing judges are like the others."""
        answered, judged, right = self.answered[some], self.judged[some], self.right[some]
        if not judged.any():
            return None if answered.any() else Estimate(0.0, len(answered))
        mean = float(np.clip(right[answered if alone_too else judged].mean(), 0, 1))
        guessed = self.by_agreement[some]
        # A call that agreement leaves in doubt tells less than a label.
        told = (
            np.minimum(right[guessed].var() / max(mean * (1 - mean), 1e-3), 1)
            if guessed.any()
            else 0
        )
        count = max(self._labelled[some].sum() + told * guessed.sum(), 0.5) / self._repeats
        spread = max(mean * (1 - mean), 0.05)
        variance = spread / count + self._doubt * (guessed.sum() / judged.sum()) ** 2
        rate = float(answered.mean())
        variance = rate**2 * variance + mean**2 * rate * (1 - rate) / len(answered)
        share = rate * mean
        return Estimate(share, float(max(share * (1 - share), 0.05 * rate**2) / variance))

    def describe(self, name: str) -> Worker:
        overall, costs = self._overall(), self._calls.cost[self.rows]
        cost = None if np.isnan(costs).all() else float(np.nanmean(costs))
        share = overall.share if overall else None
        return Worker(
            name=name,
            reliability=share,
            interval=wilson(*overall) if overall else None,
            calls=len(self.rows),
            labelled=int(self._labelled.sum()),
            compared=int(self.by_agreement.sum()),
            no_answer=int((~self.answered).sum()),
            cost=cost,
            cost_per_right=cost / share if cost is not None and share and share > 1e-6 else None,
            confidence=self._judge_confidence(),
            domains=sorted(self._domains(), key=lambda each: -each.reliability),
            timeline=list(self._timeline()),
        )

    def _overall(self) -> Estimate | None:
        """Calls are often checked because they look doubtful, so the rest differ from them."""
        found, alone = self.estimate(slice(None), alone_too=True), self.answered & ~self.judged
        stated = ~np.isnan(self._confidence)
        known, unknown = self._confidence[stated & self.judged], self._confidence[stated & alone]
        if not found or min(len(known), len(unknown)) < _CALLS_FOR_CONFIDENCE or known.std() < 1e-9:
            return found
        deviations, right = known - known.mean(), self.right[stated & self.judged]
        slope = deviations @ right / (deviations @ deviations)
        reach = (unknown - known.mean()).sum() / len(self.rows)
        share = float(np.clip(found.share + slope * reach, 0, self.answered.mean()))
        worth = 1 / (1 / found.worth + reach**2 / (deviations @ deviations))
        return Estimate(share, float(worth))

    def _domains(self) -> Iterator[Rate]:
        """The domains in which it differs from itself in all others."""
        codes = self._calls.domain[self.rows]
        counts = sums(codes + 1, self.judged)
        largest = np.argsort(-counts, kind="stable")[:_DOMAINS_TESTED]
        tested = [
            code for code in largest if code - 1 != UNKNOWN and counts[code] >= _CALLS_A_DOMAIN
        ]
        if len(tested) == 0 or np.count_nonzero(counts) < 2:
            return
        by_domain, whole = rows_by(codes + 1), self.estimate(slice(None))
        for code in tested:
            inside = self.estimate(by_domain[code])
            assert inside and whole
            # Against the whole, which holds the part, a part varies less than by itself.
            spread = max(whole.share * (1 - whole.share), inside.share * (1 - inside.share), 0.01)
            error = sqrt(spread / inside.worth * (1 - counts[code] / counts.sum()))
            gap = abs(inside.share - whole.share)
            elsewhere = gap / (1 - counts[code] / counts.sum())
            tests = 2 * len(tested) * len(self._calls.workers)
            if elsewhere >= _LEAST_DOMAIN_GAP and tail(gap / error) * tests < _FALSE_ALARMS:
                yield _rate(self._calls.domains[code - 1], len(by_domain[code]), inside)

    def _timeline(self) -> Iterator[Rate]:
        stretches = min(_STRETCHES, int(self.judged.sum()) // _CALLS_A_STRETCH)
        for some in np.array_split(np.arange(len(self.rows)), stretches) if stretches > 1 else ():
            if found := self.estimate(some):
                yield _rate(when(self._calls, int(self.rows[some[0]])), len(some), found)

    def _judge_confidence(self) -> Confidence | None:
        if np.isnan(self._confidence).all():
            return None
        used = self.judged & ~np.isnan(self._confidence)
        stated, right = self._confidence[used], self.right[used].clip(0, 1)
        if len(stated) < _CALLS_FOR_CONFIDENCE or min(right.sum(), (1 - right).sum()) < 5:
            return Confidence(verdict="too few", calls=len(stated))
        _, level, counts = np.unique(stated, return_inverse=True, return_counts=True)
        ranks: Numbers = (np.cumsum(counts) - counts / 2)[level] / len(stated)
        weights = right / right.sum() - (1 - right) / (1 - right).sum()
        lead = float(ranks @ weights)
        error = float(ranks.std() * sqrt(weights @ weights * self._repeats))
        clear = abs(lead) > 0.03 and (
            2 * tail(abs(lead) / error) * len(self._calls.workers) < _FALSE_ALARMS
        )
        return Confidence(
            verdict=("useful" if lead > 0 else "misleading") if clear else "no sign of use",
            calls=len(stated),
            auc=0.5 + lead,
            gap=float(stated @ weights),
            excess=float(stated.mean() - right.mean()),
        )


def _rate(name: str, calls: int, found: Estimate) -> Rate:
    return Rate(name=name, calls=calls, reliability=found.share, interval=wilson(*found))
