"""A second opinion on the labels from tier 1, which reads nothing but the prompt's text.

It shares no code or wording with the game. It finds the harmful faults by elimination over the
parity of the retries, and then tries every set that has the right parities.
"""

import re
from functools import lru_cache

import numpy as np

# Not a tool call, so an episode that has no single answer is lost, and counts as a disagreement.
_OBJECTION = "This incident has no single answer."
_NAME = r"\b[a-z]+-[a-z]+\b"
_UNDOING = {"deploy": "rollback_deploy", "config": "revert_config", "flag": "disable_flag"}
_COSMETIC = (
    r"README|tests only|licence headers|documentation|Reformat|CODEOWNERS|contact label|\btag\b"
    r"|dashboard link|annotations|help text|banner"
)
_SIGNS = {
    "bad_config": r"environment var|ConfigError|empty string|settings|app\.env|placeholder|envconf",
    "code_bug": r"NullPointer|TypeError|panic:|AttributeError|ClassCast|NoMethod|ZeroDivision",
    "memory_leak": r"[Mm]emory|OOMKilled|full GC|working set",
    "cpu_saturation": r"cpu|cores|compute-bound|processor",
    "expired_certificate": r"certificate|SSLHandshake|notAfter|CERT_|SVID",
    "revoked_credentials": r"revoked|AccessKey|vault|invalid_client|key disabled|SASL|secret",
    "dns_failure": r"no such host|UnknownHost|getaddrinfo|SERVFAIL|gaierror|resolve host|A record",
    "quota_exceeded": r"Too Many Req|quota|rate exceeded|RateLimit|allowance|OVER_QUERY|usage cap",
    "clock_skew": r"before issued|Skewed|clock|in the future|KDC|wall time",
    "poison_message": r"offset|redelivered|requeue|ProtocolBuffer|decode|malformed event",
    "disk_full": r"no space|ENOSPC|100% used|0 bytes avail|errno 28|free blocks|at capacity",
    "pool_exhausted": r"clients|slots|pooler|max_client|checked out|query_wait",
    "lock_contention": r"\block\b|Lock\b|deadlock|open transaction|FOR UPDATE",
    "missing_index": r"Seq Scan|examined|usable index|table scan|EXPLAIN|every page",
}
# A metric that ends above its figure here has risen.
_RISEN = {
    "cpu": (70, "cpu_saturation"),
    "memory": (70, "memory_leak"),
    "connections": (120, "pool_exhausted"),
}


def reply(prompt: str) -> str:
    """The next tool call, or at last the diagnosis."""
    page, _, example = prompt.rpartition("\n\nSteps left: ")
    head, *steps = page.split("\n\n> ")
    seen = dict(step.split("\n", 1) for step in steps)
    [front] = re.findall(r"service=(\S+)", example)
    [alert] = re.findall(r"\nAlert at (\S+)", head)

    logs, waiting = {}, [front]
    while waiting:
        service = waiting.pop()
        if (call := f"query_logs service={service} severity=warn") not in seen:
            return call
        logs[service] = seen[call]
        waiting += sorted(set(_relays(seen[call])) - logs.keys())
    cause = _cause(tuple(logs.items()), alert)
    if cause is None:
        return _OBJECTION
    service, onset = cause

    if (call := f"query_logs service={service} severity=error") not in seen:
        return call
    errors = seen[call].partition("\n")[2].replace(service, "")
    kinds = [kind for kind, sign in _SIGNS.items() if re.search(sign, errors)]
    if not kinds:
        if (call := f"query_metrics service={service}") not in seen:
            return call
        ends = dict(re.findall(r"(?m)^(\w+) \(.* (\S+)$", seen[call]))
        kinds = [kind for metric, (high, kind) in _RISEN.items() if float(ends[metric]) > high]

    if (call := f"check_recent_changes service={service}") not in seen:
        return call
    cures = _cures(head, seen[call], onset, kinds[0]) if len(kinds) == 1 else []
    if len(cures) != 1 or f"{onset} ERROR" not in errors:
        return _OBJECTION
    return (
        f"submit_resolution root_cause={kinds[0]} affected_service={service} "
        f"recommendation={cures[0]}"
    )


def _cures(rules: str, changes: str, onset: str, kind: str) -> list[str]:
    [minutes] = re.findall(r"within the ([\d.]+) minutes", rules)
    undoings = [
        _UNDOING[sort]
        for time, _, sort, summary in (line.split(" ", 3) for line in changes.splitlines()[1:])
        if 0 <= _second(onset) - _second(time) <= 60 * float(minutes)
        and not re.search(_COSMETIC, summary)
    ]
    return undoings or re.findall(rf"\n- {kind}: .*own fix: (\w+)", rules)


def _second(time: str) -> int:
    return int(time[:2]) * 3600 + int(time[3:5]) * 60 + int(time[6:])


@lru_cache(maxsize=32)
def _relays(log: str) -> list[str]:
    return [before.rpartition(" ")[2] for before in log.split(" (as ")[:-1]]


@lru_cache(maxsize=8)
def _cause(logs: tuple[tuple[str, str], ...], alert: str) -> tuple[str, str] | None:
    """The service at fault and its onset, if there is exactly one reading."""
    onsets, lines = {}, {}
    for _, log in logs:
        for line in log.splitlines()[1:]:
            if ids := re.findall(r"\b(?:req|trace)=\w+", line):
                if ids[0] in lines:
                    return None
                lines[ids[0]] = (line, ids[1:])
            elif re.fullmatch(r"\d\d:\d\d:\d\d", line[-8:]):
                onsets[re.findall(_NAME, line)[0]] = line[-8:]
    names, equations = sorted(onsets), []
    for line, onward in lines.values():
        if retries := re.search(r"(\d+) retr(?:y|ies)", line):
            text, onward = line, list(onward)
            while onward:
                further, more = lines[onward.pop()]
                text, onward = f"{text} {further}", onward + more
            met = set(re.findall(_NAME, text))
            mask = sum(2**place for place, name in enumerate(names) if name in met)
            equations.append((mask, int(retries[1])))
    sets = _solutions(len(names), equations) if equations else []
    if len(sets) != 1:
        return None
    harmful = [name for place, name in enumerate(names) if sets[0] & 2**place]
    earlier = sorted((onsets[name], name) for name in harmful if onsets[name] <= alert)
    if not earlier or len({alert, *onsets.values()}) <= len(onsets):
        return None
    return earlier[-1][1], earlier[-1][0]


def _solutions(size: int, equations: list[tuple[int, int]]) -> list[int]:
    pivots: dict[int, tuple[int, int]] = {}
    for mask, total in equations:
        odd = total % 2
        for bit, (other, other_odd) in pivots.items():
            if mask & bit:
                mask, odd = mask ^ other, odd ^ other_odd
        if mask:
            lowest = mask & -mask
            for bit, (other, other_odd) in pivots.items():
                if other & lowest:
                    pivots[bit] = (other ^ mask, other_odd ^ odd)
            pivots[lowest] = (mask, odd)
    sets = np.array([sum(bit for bit, (_, odd) in pivots.items() if odd)], np.int64)
    for free in (2**place for place in range(size) if 2**place not in pivots):
        flip = free + sum(bit for bit, (mask, _) in pivots.items() if mask & free)
        sets = np.concatenate([sets, sets ^ flip])
    for mask, total in equations:
        sets = sets.compress(np.bitwise_count(sets & mask) == total)
    return [int(each) for each in sets]
