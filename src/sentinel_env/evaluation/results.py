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
from sentinel_env.evaluation.sampling import coverage
from sentinel_env.evaluation.statistics import estimate, paired_difference

RESULTS_FORMAT = 1


class Result(BaseModel, defer_build=True):
    """The summary of one policy's episodes on one task.

    Attributes:
        env: The environment's name.
        task: The task's name.
        tier: The tier that was played, or that an adaptive run started from.
        policy: The policy's name.
        episodes: How many episodes were played.
        score: Their mean score.
        ci95: The two ends of the score's 95% interval, or null for one episode.
        success: The share of episodes that succeeded.
        metrics: The environment's metrics, pooled over the episodes.
        unreadable: The share of moves that were unreadable replies. A content filter's refusals
            are counted apart, as `filtered_replies` in `usage`.
        usage: Totals that the policy counted, such as an LLM's tokens.
        oracle: Whether the policy was told the hidden state.
        rules_version: The version of the rules that were played.
        first_seed: The first episode's seed.
        options: The reset options, apart from the task and the seed.
        data_file: The user's data file, if one was played.
        description: The policy's description; for an LLM, the model's name.
        data_digest: Identifies that file, with any mapped columns and hold-out.
        rows_played: How many different rows of the file were played.
        rows_total: How many rows the file has for this task and split.
        rows_repeated: How many further plays went to a row that had been played.
    """

    env: str
    task: str
    tier: int = 0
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
    data_digest: str | None = None
    rows_played: int | None = None
    rows_total: int | None = None
    rows_repeated: int | None = None

    @property
    def tier_label(self) -> str:
        """What follows the task's name in a title."""
        return f" at tier {self.tier}" if self.tier else ""


class Difference(BaseModel, defer_build=True):
    """`policy` less `baseline`, paired by seed."""

    env: str
    task: str
    policy: str
    baseline: str
    difference: float
    ci95: tuple[float, float] | None


class Report(BaseModel, defer_build=True):
    """An evaluation's results, as `sentinel-env evaluate --json` prints them.

    Attributes:
        format_version: The version of this format.
        results: One result for each task and policy.
        differences: The score gap, paired by seed, between each two policies on a task.
    """

    format_version: int = RESULTS_FORMAT
    results: list[Result]
    differences: list[Difference]


class Tally:
    """Collects what a report needs from a run, so that its records need not be kept.

    Args:
        run: The run that was played.
        records: Its episodes, which are read once, on construction.

    Attributes:
        scores: Each episode's score, in order, as `paired_difference` takes them.

    Example:
        >>> from sentinel_env import get_spec
        >>> from sentinel_env.evaluation import play_run
        >>> spec = get_spec("trust")
        >>> run = Run(spec, "task1", spec.policy("heuristic"), range(3))
        >>> result = Tally(run, play_run(run)).result()
        >>> result.policy, result.episodes, result.unreadable
        ('heuristic', 3, 0.0)
    """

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
        """Summarise the run.

        Returns:
            The mean score with its 95% interval, the success rate and the pooled metrics.

        Raises:
            statistics.StatisticsError: If there were no records.
        """
        run, score = self.run, estimate(self.scores, draws=self.run.draws)
        pooled = (run.spec.pool_metrics or pooling())(self.metrics)
        rows = coverage(run.spec, run.episode_options(0), run.seeds[: len(self.scores)])
        return Result(
            env=run.spec.name,
            task=run.task,
            tier=run.tier,
            policy=run.policy.name,
            episodes=len(self.scores),
            score=score.mean,
            ci95=score.ci95,
            success=rounded(self.successes / len(self.scores)),
            metrics={name: value and rounded(value) for name, value in pooled.items()},
            unreadable=rounded((self.unreadable - self.usage["filtered_replies"]) / self.moves),
            usage=self.usage,
            oracle=run.policy.oracle,
            rules_version=run.spec.rules_version,
            first_seed=run.seeds[0],
            options=dict(run.options),
            data_file=run.data_file,
            description=run.policy.description,
            data_digest=run.spec.data_digest,
            rows_played=rows.played if rows else None,
            rows_total=rows.total if rows else None,
            rows_repeated=rows.repeats if rows else None,
        )


def _setting(run: Run) -> tuple[object, ...]:
    return run.spec, run.task, run.tier


def build_report(tallies: Sequence[Tally]) -> Report:
    differences = []
    for earlier, later in combinations(tallies, 2):
        if _setting(earlier.run) == _setting(later.run):
            gap = paired_difference(later.scores, earlier.scores, draws=later.run.draws)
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
