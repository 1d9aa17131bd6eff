"""Workers that nearly always give another's answer, and so must not count as a second opinion."""

import numpy as np

from sentinel_env.routing.calls.table import Mask
from sentinel_env.routing.diagnosis.evidence import Evidence
from sentinel_env.routing.diagnosis.groups import group_codes, sums

_ALIKE, _BEYOND_USUAL = 0.8, 0.25
_JOBS_NEEDED, _JOBS_READ, _WORKERS_READ = 30, 3_000, 60
# Fewer independent answers than this cannot judge each other.
_VOICES_NEEDED = 3


def echoes(evidence: Evidence) -> Mask:
    """The calls in which such a worker repeats the other. Two superb workers lose little by it."""
    worker, compared = evidence.calls.worker, evidence.panel > 0
    found = np.zeros(len(worker), bool)
    counts = sums(worker, compared)
    busiest = np.argsort(-counts, kind="stable")[: min(_WORKERS_READ, np.count_nonzero(counts))]
    if len(busiest) <= _VOICES_NEEDED:
        return found
    rows = np.flatnonzero(compared & np.isin(worker, busiest))
    jobs = group_codes(evidence.job[rows])
    groups = np.full((jobs.max() + 1, len(busiest)), -1, np.int32)
    places = np.zeros(len(counts), np.int64)
    places[busiest] = np.arange(len(busiest))
    groups[jobs, places[worker[rows]]] = evidence.group[rows]
    groups = groups[:: 1 + len(groups) // _JOBS_READ]
    voices = len(busiest)
    for place in range(len(busiest) - 1, 0, -1):
        both = (groups >= 0) & (groups[:, [place]] >= 0)
        known = (both.sum(0) >= _JOBS_NEEDED) & (np.arange(len(busiest)) != place)
        rates = (both & (groups == groups[:, [place]])).sum(0) / np.maximum(both.sum(0), 1) * known
        source = int(rates[:place].argmax())
        if voices == _VOICES_NEEDED or rates[source] < _ALIKE:
            continue
        if rates[source] - np.quantile(rates[known], 0.25) >= _BEYOND_USUAL:
            voices -= 1
            said = sums(evidence.group, worker == busiest[source])[evidence.group] > 0
            found |= said & (worker == busiest[place])
    return found
