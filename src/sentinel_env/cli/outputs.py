"""The checks on the files that `evaluate` will write, made before any episode is played."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from sentinel_env.core.errors import InvalidInputError
from sentinel_env.core.reports import prepare_outputs
from sentinel_env.evaluation.charts import check_chart_path
from sentinel_env.evaluation.journal import holds_records
from sentinel_env.evaluation.policies import policy_path


def check_outputs(
    outputs: Mapping[str, Path | None], data: Path | None, policies: Iterable[str]
) -> None:
    """Refuse outputs, by flag, that would destroy an input, each other or saved episodes."""
    for flag in ("--plot", "--frontier"):
        if chart := outputs[flag]:
            check_chart_path(chart)
    inputs = [("--data or --mission", data), *(("--policy", policy_path(p)) for p in policies)]
    prepare_outputs(outputs.items(), inputs)
    for flag, path in outputs.items():
        if path and flag != "--save" and holds_records(path):
            raise InvalidInputError(f"{flag}: {path} holds saved episodes; name another file")
