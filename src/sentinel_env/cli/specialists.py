"""Diagnosed workers as the `specialists` block of a mission file."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import yaml

from sentinel_env.core.errors import InvalidInputError, not_one_of, quote
from sentinel_env.routing.diagnosis.models import Worker
from sentinel_env.trust.missions.format import MAX_SPECIALIST_COST
from sentinel_env.trust.rules import DOMAINS, SLOTS

_LONGEST_NAME = 128


def specialists_block(workers: Sequence[Worker], names: Sequence[str], path: Path) -> str:
    """The block for the workers with these `names`, or else for the five with most calls."""
    chosen = _chosen(workers, names)
    costs = [each.cost for each in chosen if each.cost]
    # The cheapest costs 1, unless that would put the dearest over the limit.
    unit = max(min(costs), max(costs) / MAX_SPECIALIST_COST) if costs else 1.0
    block = {"specialists": [_specialist(each, unit) for each in chosen]}
    if path.suffix.lower() == ".json":
        return json.dumps(block, indent=2) + "\n"
    scale = f"# A cost of 1 stands for {unit:.3g} in the log.\n" if costs else ""
    return scale + yaml.safe_dump(block, sort_keys=False, allow_unicode=True)


def _chosen(workers: Sequence[Worker], names: Sequence[str]) -> list[Worker]:
    by_name = {each.name: each for each in workers}
    for name in names:
        if name not in by_name:
            raise not_one_of("--worker", name, map(quote, by_name))
        if by_name[name].reliability is None:
            raise InvalidInputError(f"--worker: nothing shows how reliable {quote(name)} is")
    if len(set(names)) > len(SLOTS):
        raise InvalidInputError(f"--worker: a mission has at most {len(SLOTS)} specialists")
    known = [each for each in workers if each.reliability is not None]
    if not known:
        raise InvalidInputError("--specialists: nothing shows how reliable any worker is")
    busiest = sorted(known, key=lambda each: -each.calls)[: len(SLOTS)]
    return [by_name[name] for name in dict.fromkeys(names)] or busiest


def _specialist(worker: Worker, unit: float) -> dict[str, Any]:
    entry: dict[str, Any] = {
        "name": worker.name[:_LONGEST_NAME],
        "accuracy": round(worker.reliability or 0.0, 3),
        "cost": max(1, round((worker.cost or 0) / unit)),
    }
    rates = {each.name.lower(): round(each.reliability, 3) for each in worker.domains}
    if domains := {name: rate for name, rate in rates.items() if name.upper() in DOMAINS}:
        entry["domains"] = domains
    if worker.confidence and worker.confidence.verdict == "useful":
        entry["confidence_gap"] = round(min(max(worker.confidence.gap or 0.0, 0.0), 0.5), 3)
    return entry
