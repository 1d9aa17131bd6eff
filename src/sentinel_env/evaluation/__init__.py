"""Runs over many seeds: statistics, the audit, charts and the LLM agent."""

from sentinel_env.core.play import play
from sentinel_env.evaluation.charts import comparison_chart, save_figure
from sentinel_env.evaluation.results import Report, Result, Tally
from sentinel_env.evaluation.runs import Run, play_run
from sentinel_env.evaluation.statistics import estimate, paired_difference

__all__ = [
    "Report",
    "Result",
    "Run",
    "Tally",
    "comparison_chart",
    "estimate",
    "paired_difference",
    "play",
    "play_run",
    "save_figure",
]
