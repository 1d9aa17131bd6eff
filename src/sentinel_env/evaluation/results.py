"""The report of an evaluation, which is also the format of a results file."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import Any

from pydantic import BaseModel, Field

from sentinel_env.core.metrics import pooling
from sentinel_env.core.models import Metrics, rounded
from sentinel_env.core.record import EpisodeRecord
from sentinel_env.evaluation.runs import Run
from sentinel_env.evaluation.statistics import estimate, paired_difference

RESULTS_FORMAT = 1


class Result(BaseModel):
    """One policy on one task. `ci95` is the interval's two ends, or null for one episode."""

    env: str
    task: str
    policy: str
    episodes: int
    score: float
    ci95: tuple[float, float] | None
    success: float
    metrics: Metrics
    unreadable: float = Field(0.0, description="The share of moves that were wasted replies.")
    usage: dict[str, int] = Field(default_factory=dict)
    oracle: bool
    rules_version: int
    first_seed: int
    options: dict[str, Any]
    data_file: str | None = None
    description: str = Field("", description="The policy's; for an LLM, the model's name.")


class Difference(BaseModel):
    """`policy` less `baseline`, paired by seed."""

    env: str
    task: str
    policy: str
    baseline: str
    difference: float
    ci95: tuple[float, float] | None


class Report(BaseModel):
    format_version: int = RESULTS_FORMAT
    results: list[Result]
    differences: list[Difference]


class Tally:
    """What a report needs of one run, so that its records need not be kept."""

    def __init__(self, run: Run, records: Iterable[EpisodeRecord]) -> None:
        self.run = run
        self.scores: list[float] = []
        self.metrics: list[Metrics] = []
        self.usage: Counter[str] = Counter()
        self.successes = self.moves = self.unreadable = 0
        for record in records:
            self.scores.append(record.score)
            self.metrics.append(record.metrics)
            self.successes += record.success
            self.moves += len(record.actions)
            self.unreadable += record.unreadable_replies
            self.usage.update(record.usage)

    def result(self) -> Result:
        run, score = self.run, estimate(self.scores)
        pooled = (run.spec.pool_metrics or pooling())(self.metrics)
        return Result(
            env=run.spec.name,
            task=run.task,
            policy=run.policy.name,
            episodes=len(self.scores),
            score=score.mean,
            ci95=score.ci95,
            success=rounded(self.successes / len(self.scores)),
            metrics={name: value and rounded(value) for name, value in pooled.items()},
            unreadable=rounded(self.unreadable / self.moves),
            usage=self.usage,
            oracle=run.policy.oracle,
            rules_version=run.spec.rules_version,
            first_seed=run.seeds[0],
            options=dict(run.options),
            data_file=run.data_file,
            description=run.policy.description,
        )


def build_report(tallies: Sequence[Tally]) -> Report:
    differences = []
    for earlier, later in combinations(tallies, 2):
        if (earlier.run.spec, earlier.run.task) == (later.run.spec, later.run.task):
            gap = paired_difference(later.scores, earlier.scores)
            differences.append(
                Difference(
                    env=later.run.spec.name,
                    task=later.run.task,
                    policy=later.run.policy.name,
                    baseline=earlier.run.policy.name,
                    difference=gap.mean,
                    ci95=gap.ci95,
                )
            )
    return Report(results=[tally.result() for tally in tallies], differences=differences)
