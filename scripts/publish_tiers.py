"""Sum up the audit of every tier, as the README's table.

    sentinel-env audit --env all --option tier=N --output runs/audit-N.json    for N from 0 to 4
    python scripts/publish_tiers.py runs/audit-?.json [--publish]

Each figure is the least flattering of an arena's tasks: the lowest of `reference`, and the highest
of `random` and of all shortcuts, blinded policies and learners.
"""

import argparse
import re
from collections import defaultdict
from pathlib import Path

from sentinel_env import get_spec
from sentinel_env.core.reports import write_file
from sentinel_env.evaluation.audit import AuditReport, Finding

README = Path(__file__).parents[1] / "README.md"
TIERS = range(5)
HEADER = "| Arena | Policy |" + "".join(f" Tier {tier} |" for tier in TIERS)
SHORTCUT_STEPS = ("shortcut", "blind", "learner")


def row_of(finding: Finding) -> str | None:
    if finding.policy in ("reference", "random"):
        return f"`{finding.policy}`"
    return "Best shortcut" if finding.step in SHORTCUT_STEPS else None


def table(findings: list[Finding]) -> str:
    scores: dict[tuple[str, str | None, int], list[float]] = defaultdict(list)
    for each in findings:
        if each.score and not each.metric and get_spec(each.env).skills:
            scores[each.env, row_of(each), each.tier].append(each.score.mean)
    lines = [HEADER, "| --- " * (2 + len(TIERS)) + "|"]
    for arena in dict.fromkeys(name for name, _, _ in scores):
        for row, pick in (("`reference`", min), ("Best shortcut", max), ("`random`", max)):
            cells = (f"{pick(scores[arena, row, tier]):.2f}" for tier in TIERS)
            lines.append(f"| {arena if pick is min else ''} | {row} | {' | '.join(cells)} |")
    return "\n".join(lines) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("audits", type=Path, nargs="+")
    parser.add_argument("--publish", action="store_true", help="Replace the README's table.")
    args = parser.parse_args()
    reports = [AuditReport.model_validate_json(path.read_bytes()) for path in args.audits]
    text = table([finding for report in reports for finding in report.findings])
    print(text)
    if args.publish:
        before, after = re.split(rf"{re.escape(HEADER)}\n(?:\|.*\n)*", README.read_text("utf-8"))
        write_file(README, before + text + after)


if __name__ == "__main__":
    main()
