"""An evaluation's report, as tables."""

from itertools import groupby, pairwise

from sentinel_env.cli.console import interval, number, print_table
from sentinel_env.evaluation.results import Report, Result


def print_report(report: Report) -> None:
    gaps = {(each.task, each.policy, each.baseline): each for each in report.differences}
    for task, group in groupby(report.results, key=lambda result: result.task):
        results = list(group)
        names = [result.policy + "*" * result.oracle for result in results]
        steps = [gaps[task, later.policy, earlier.policy] for earlier, later in pairwise(results)]
        changes = ["", *(f"{step.difference:+.3f} ({interval(step.ci95)})" for step in steps)]
        title = f"{results[0].env} {task}{results[0].tier_label}, {results[0].episodes:,} episodes"
        print_table(
            title + (" (* told the truth)" if any(each.oracle for each in results) else ""),
            ["policy", "score", "95% interval", "gap to the row above (paired)"],
            [
                [name, number(result.score), interval(result.ci95), change]
                for name, result, change in zip(names, results, changes, strict=True)
            ],
        )
        print_table("", ["metric", *names], _metric_rows(results))


def _metric_rows(results: list[Result]) -> list[list[str]]:
    rows = [["success", *(number(result.success) for result in results)]]
    for metric in dict.fromkeys(name for result in results for name in result.metrics):
        values = [result.metrics.get(metric) for result in results]
        if any(value is not None for value in values):
            # A stricter kind of success leads the table if it leads the metrics.
            leads = metric.endswith("_success") and metric == next(iter(results[0].metrics), None)
            rows.insert(0 if leads else len(rows), [metric, *map(number, values)])
    if any(result.unreadable or result.usage for result in results):
        rows.append(["unreadable replies", *(number(result.unreadable) for result in results)])
    for name in dict.fromkeys(name for result in results for name in result.usage):
        rows.append([f"{name}, total", *(f"{each.usage.get(name, 0):,}" for each in results)])
    return rows
