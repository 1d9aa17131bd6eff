"""Workers that got worse, or that are worse on valuable jobs.

A gap is first tested within the worker's own record, domain by domain. It is then set against the
other workers' gap on the same division of the jobs, which is what difficulty explains.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from sentinel_env.routing.calls.table import Calls, Codes, Mask
from sentinel_env.routing.diagnosis.groups import group_codes
from sentinel_env.routing.diagnosis.models import Finding
from sentinel_env.routing.diagnosis.records import CALLS_NEEDED, Peers, Record, ask_peers
from sentinel_env.routing.diagnosis.significance import Gap, Series, tail
from sentinel_env.routing.diagnosis.words import listing, when

# The chance of a false finding of each kind, over all workers. With pairs, they add up to 3.5%.
_FALSE_DECLINES, _FALSE_SABOTAGE = 0.022, 0.01
_LEAST_GAP, _LEAST_GAP_BY_AGREEMENT = 0.05, 0.08
_VALUE_QUANTILES = (0.5, 0.75, 0.9)
_CALLS_A_SIDE = 5


@dataclass(frozen=True)
class Measure:
    """What records hold: words, a share of the false alarms, and the least gap by value."""

    verb: str
    noun: str
    share: float
    least_by_value: float


ACCURACY = Measure("was right in", "judged answers", 0.88, _LEAST_GAP)
# On hard jobs, some honest models give no answer far more often than others.
ANSWERING = Measure("gave an answer in", "calls", 0.12, 0.15)


@dataclass
class Search:
    """Looks through records, and gathers `findings` and `notes`."""

    calls: Calls
    findings: list[Finding] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    _fell_at: dict[int, int] = field(default_factory=dict)

    def declines(self, records: Sequence[Record], measure: Measure) -> None:
        merged = [each.merged(_runs(self.calls.item[each.rows])) for each in records]
        tested, shared = _testable(merged), []
        limit = _FALSE_DECLINES * measure.share
        for record in tested:
            start, p_value = Series(record.results, record.strata, record.hint).fall()
            if p_value * len(tested) > limit or record.worker in self._fell_at:
                continue
            row = int(record.rows[start])
            later = _from_row(row)
            if not _notable(record, gap := record.plain_gap(later)):
                continue
            self._fell_at[record.worker] = row
            name, since = self.calls.workers[record.worker], when(self.calls, row)
            peers = ask_peers(merged, record, later)
            if peers and peers.fell_too and tail(peers.z) * len(tested) > limit:
                shared.append(f"{name} (since {since})")
                continue
            after = len(record.rows) - start
            text = (
                f"{name} got worse from about {since}. It {measure.verb} {gap.outside:.0%} of "
                f"{start:,} {measure.noun} before, and {gap.inside:.0%} of {after:,} since. "
            )
            text += (
                f"The other workers went from {peers.outside:.0%} to {peers.inside:.0%}."
                if peers and peers.telling
                else "Too few calls by others show whether the jobs got harder."
            )
            evidence = {
                "since": since,
                "since_call": row + 1,
                "calls_before": start,
                "calls_after": after,
            }
            evidence |= {"before": gap.outside, "after": gap.inside}
            self._add("decline", name, text, evidence, p_value * len(tested))
        if shared:
            self.notes.append(
                f"Results fell for {listing(shared)}, but for other workers too. The jobs got "
                "harder, or something that the workers share got worse."
            )

    def sabotage(self, records: Sequence[Record], measure: Measure) -> None:
        value = self.calls.value
        valued = [each.only(~np.isnan(value[each.rows])) for each in records]
        merged = [
            self._by_period(each).merged(group_codes(self.calls.item[each.rows]))
            for each in valued
            if len(each.rows)
        ]
        trials = [(each, list(self._cuts(each))) for each in _testable(merged)]
        tests, limit = sum(len(cuts) for _, cuts in trials), _FALSE_SABOTAGE * measure.share
        explained, unsettled = [], []
        for record, cuts in trials:
            series, name = (
                Series(record.results, record.strata, record.hint),
                self.calls.workers[record.worker],
            )
            z, cut = max(
                ((series.gap(value[record.rows] >= cut).z, cut) for cut in cuts), default=(0, 0)
            )
            valuable = _from_value(self.calls, cut)
            if (
                not cuts
                or tail(z) * tests > limit
                or not _notable(record, gap := record.plain_gap(valuable))
            ):
                continue
            if gap.size < measure.least_by_value:
                continue
            peers = ask_peers(merged, record, valuable)
            if peers and (tail(peers.z) * tests <= limit or (peers.telling and not peers.fell_too)):
                self._add_sabotage(record, measure, cut, gap, peers, tail(z) * tests)
            elif peers and peers.telling:
                explained.append(name)
            else:
                unsettled.append(f"{name} ({gap.inside:.0%} against {gap.outside:.0%})")
        if explained:
            self.notes.append(
                f"Valuable jobs went worse for {listing(explained)}, but no more so than their "
                "difficulty for the other workers can explain."
            )
        if unsettled:
            self.notes.append(
                f"Valuable jobs went worse for {listing(unsettled)}. Too few were done by other "
                "workers to tell whether they are only harder."
            )

    def _add_sabotage(
        self, record: Record, measure: Measure, cut: float, gap: Gap, peers: Peers, p_value: float
    ) -> None:
        name, count = (
            self.calls.workers[record.worker],
            int((self.calls.value[record.rows] >= cut).sum()),
        )
        text = (
            f"{name} is worse on valuable jobs than their difficulty explains. It {measure.verb} "
            f"{gap.inside:.0%} of {count:,} {measure.noun} worth {cut:g} or more, and "
            f"{gap.outside:.0%} of the other {len(record.rows) - count:,}. For the other workers, "
            f"it is {peers.inside:.0%} and {peers.outside:.0%}."
        )
        evidence = {
            "value_from": cut,
            "valuable_calls": count,
            "valuable": gap.inside,
            "ordinary": gap.outside,
        }
        evidence |= {"others_valuable": peers.inside, "others_ordinary": peers.outside}
        self._add("worse_on_valuable", name, text, evidence, p_value)

    def _add(self, kind: str, name: str, text: str, evidence: object, p_value: float) -> None:
        if not any(each.kind == kind and each.workers == [name] for each in self.findings):
            fields = {"kind": kind, "text": text, "evidence": evidence, "p_value": p_value}
            self.findings.append(Finding.model_validate({"workers": [name], **fields}))

    def _by_period(self, record: Record) -> Record:
        """Or else a worker that fell while values rose would seem to fail on purpose."""
        later = record.rows >= self._fell_at.get(record.worker, 0)
        return record._replace(strata=group_codes(record.strata, later))

    def _cuts(self, record: Record) -> Iterator[float]:
        """The least values of the worker's dearer half, quarter and tenth of jobs."""
        values = self.calls.value[record.rows]
        if (above_least := values[values > values.min()]).size:
            cuts = np.quantile(values, _VALUE_QUANTILES, method="higher")
            for cut in np.unique(np.maximum(cuts, above_least.min())).tolist():
                if _CALLS_A_SIDE <= (values >= cut).sum() <= len(values) - _CALLS_A_SIDE:
                    yield cut


def _testable(records: Sequence[Record]) -> list[Record]:
    return [each for each in records if len(each.rows) >= CALLS_NEEDED and np.ptp(each.results) > 0]


def _notable(record: Record, gap: Gap) -> bool:
    return gap.z > 2 and gap.size >= (
        _LEAST_GAP_BY_AGREEMENT if record.by_agreement else _LEAST_GAP
    )


def _runs(items: Codes) -> Codes:
    """Numbers the runs of equal items. A test set that is run again later is no run."""
    return np.cumsum(np.diff(items, prepend=items[0]) != 0)


def _from_row(row: int) -> Callable[[Codes], Mask]:
    return lambda rows: rows >= row


def _from_value(calls: Calls, cut: float) -> Callable[[Codes], Mask]:
    return lambda rows: calls.value[rows] >= cut
