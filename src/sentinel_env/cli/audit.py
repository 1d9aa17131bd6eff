"""sentinel-env audit."""

from collections.abc import Iterator
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Annotated, Any

import typer
from threadpoolctl import threadpool_limits

from sentinel_env.cli import flags
from sentinel_env.cli.console import console, interval, number, print_table, progress_bar
from sentinel_env.core.errors import InvalidInputError
from sentinel_env.core.registry import DEFAULT_ENV, environment_names, get_spec
from sentinel_env.core.reports import prepare_outputs, save_report
from sentinel_env.evaluation.audit import DEFAULT_EPISODES, AuditReport, Finding, TaskAudit
from sentinel_env.evaluation.audit_plan import audited_tasks
from sentinel_env.evaluation.jobs import mapping

_SHORTCUTS_SHOWN = 12


def audit(
    env: Annotated[str, typer.Option(help="An environment, or all.")] = DEFAULT_ENV,
    episodes: flags.EpisodesFlag = DEFAULT_EPISODES,
    verbose: Annotated[bool, typer.Option("--verbose", help="List the weakest too.")] = False,
    task: flags.TasksFlag = "all",
    option: flags.OptionsFlag = None,
    jobs: Annotated[int, typer.Option(min=1, max=256, help="Processes to use.")] = 1,
    output: Annotated[Path | None, typer.Option(help="Write the findings here, as JSON.")] = None,
) -> None:
    """Check that shortcut policies score low. Exit 1 if one does not."""
    options = flags.reset_options("named", option)
    planned = list(_plan(env, task, options))
    if not planned:
        raise InvalidInputError(f"there is nothing to audit in {env} with these options")
    prepare_outputs([("--output", output)])
    with progress_bar() as progress, mapping(jobs) as each:
        audited = each(partial(_audit_task, episodes, options), planned)
        findings = [
            finding
            for found in progress.track(audited, len(planned), description="Tasks")
            for finding in found
        ]
    if output:
        save_report(AuditReport(episodes=episodes, findings=findings), output, indent=None)
    _print_all(findings, episodes, verbose=verbose)
    if any(finding.verdict == "FAIL" for finding in findings):
        raise typer.Exit(1)


def _plan(env: str, task: str, options: dict[str, Any]) -> Iterator[tuple[str, str]]:
    everything, tier = env.strip().lower() == "all", flags.tier_of(options)
    for spec in map(get_spec, environment_names() if everything else [env]):
        if everything and tier and not spec.build_tier:
            continue
        wanted = flags.task_names(spec, task, options)
        for name in wanted:
            spec.parse_options({**options, "task_type": name})
        yield from ((spec.name, name) for name in audited_tasks(spec, tier) if name in wanted)


def _audit_task(episodes: int, options: dict[str, Any], where: tuple[str, str]) -> list[Finding]:
    env, task = where
    with threadpool_limits(1):  # the learners are too small to gain from threads
        return list(TaskAudit(get_spec(env), task, episodes, options).findings())


def _setting(finding: Finding) -> str:
    options = {"tier": finding.tier or None, **finding.options, "split": None}
    named = (f"{name}={value}" for name, value in options.items() if value is not None)
    return " ".join([finding.env, finding.task, *named])


def _print_all(findings: list[Finding], episodes: int, *, verbose: bool) -> None:
    for title, group in groupby(sorted(findings, key=_setting), key=_setting):
        _print_findings(f"{title}, {episodes:,} test episodes", list(group), verbose=verbose)
    for note in dict.fromkeys(map(_note, filter(lambda each: each.note, findings))):
        console().print(note)
    verdicts = [finding.verdict for finding in findings]
    if any(each.step == "blind" and not each.tier for each in findings):
        console().print("Shortcuts can beat an arena at tier 0. To gate them, add --option tier=1.")
    console().print(f"{verdicts.count('pass')} checks hold, {verdicts.count('FAIL')} fail.")


def _note(finding: Finding) -> str:
    where = "Left out" if finding.verdict == "left out" else _setting(finding) + ","
    return f"{where} {finding.policy}: {finding.note}"


def _print_findings(title: str, findings: list[Finding], *, verbose: bool) -> None:
    findings.sort(key=lambda each: -each.score.mean if each.score else 0)
    passing = [each for each in findings if each.step == "shortcut" and each.verdict == "pass"]
    weaker = [] if verbose else passing[_SHORTCUTS_SHOWN:]
    if weaker:
        title += f" ({len(weaker)} weaker shortcuts also pass)"
    headings = ["check", "policy", "score", "must be", "gap", "95% interval", "verdict"]
    print_table(title, headings, [_row(each) for each in findings if each not in weaker])


def _row(finding: Finding) -> list[str]:
    score, gap, least = finding.score, finding.gap, finding.least
    if least is None:
        demand = f"(against {finding.baseline})"
    else:
        demand = f"{least:.2f} " + (f"below {finding.baseline}" if finding.baseline else "or more")
    measured = gap or score
    return [
        finding.metric or finding.step,
        finding.policy + (", on unseen train seeds" if "split" in finding.options else ""),
        number(score.mean if score else None),
        demand,
        number(gap.mean if gap else None),
        interval(measured.ci95 if measured else None),
        finding.verdict,
    ]
