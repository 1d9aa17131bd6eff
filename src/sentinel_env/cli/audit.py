"""sentinel-env audit."""

from itertools import groupby
from typing import Annotated

import typer

from sentinel_env.cli import flags
from sentinel_env.cli.console import console, interval, number, print_table, progress_bar
from sentinel_env.core.gates import Floor
from sentinel_env.core.registry import DEFAULT_ENV, environment_names, get_spec
from sentinel_env.evaluation import audit as auditing
from sentinel_env.evaluation.audit import Finding

_SHOWN_A_TASK = 12


def audit(
    env: Annotated[str, typer.Option(help="An environment, or all.")] = DEFAULT_ENV,
    episodes: flags.EpisodesFlag = auditing.DEFAULT_EPISODES,
    verbose: Annotated[bool, typer.Option("--verbose", help="List the weakest too.")] = False,
) -> None:
    """Play shortcut policies against honest ones. Exit 1 if a shortcut wins."""
    names = environment_names() if env.strip().lower() == "all" else [env]
    specs = [get_spec(name) for name in names]
    with progress_bar() as progress:
        everything = (each for spec in specs for each in auditing.audit(spec, episodes))
        total = sum(len(spec.checks) for spec in specs)
        findings = list(progress.track(everything, total, description="Checks"))
    for title, group in groupby(sorted(findings, key=_setting), key=_setting):
        _print_findings(f"{title}, {episodes:,} test episodes", list(group), verbose=verbose)
    for note in dict.fromkeys(
        f"Left out {each.check.policy}: {each.note}" for each in findings if each.note
    ):
        console().print(note)
    verdicts = [finding.verdict for finding in findings]
    console().print(f"{verdicts.count('pass')} checks hold, {verdicts.count('FAIL')} fail.")
    if "FAIL" in verdicts:
        raise typer.Exit(1)


def _setting(finding: Finding) -> str:
    options = (f"{name}={value}" for name, value in finding.check.options.items())
    return " ".join([finding.env, finding.check.task, *options])


def _print_findings(title: str, findings: list[Finding], *, verbose: bool) -> None:
    findings.sort(key=lambda each: -each.score.mean if each.score else 0)
    shown = [
        finding
        for rank, finding in enumerate(findings)
        if verbose or rank < _SHOWN_A_TASK or finding.verdict != "pass"
    ]
    if len(shown) < len(findings):
        title += f" ({len(findings) - len(shown)} weaker ones also pass)"
    headings = ["policy", "score", "must be", "gap", "95% interval", "verdict"]
    print_table(title, headings, [_row(finding) for finding in shown])


def _row(finding: Finding) -> list[str]:
    check, score, gap = finding.check, finding.score, finding.gap
    if isinstance(check, Floor):
        demand = f"{check.minimum:.2f} or more"
    elif check.margin is None:
        demand = f"(against {check.baseline})"
    else:
        demand = f"{check.margin:.2f} below {check.baseline}"
    measured = gap or score
    return [
        check.policy,
        number(score.mean if score else None),
        demand,
        number(gap.mean if gap else None),
        interval(measured.ci95 if measured else None),
        finding.verdict,
    ]
