"""The audit: shortcuts against honest policies, on the test split."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from sentinel_env.core.errors import MissingExtraError
from sentinel_env.core.gates import Floor, Gate
from sentinel_env.core.spec import AnySpec
from sentinel_env.evaluation.policies import resolve_policy
from sentinel_env.evaluation.runs import Run, play_run
from sentinel_env.evaluation.statistics import Estimate, estimate, paired_difference

DEFAULT_EPISODES = 200


@dataclass(frozen=True)
class Finding:
    """One check's result. `gap` is how far the policy is below its baseline, paired by seed."""

    env: str
    check: Gate | Floor
    verdict: Literal["pass", "FAIL", "reported", "left out"]
    score: Estimate | None = None
    gap: Estimate | None = None
    note: str = ""


def audit(spec: AnySpec, episodes: int = DEFAULT_EPISODES) -> Iterator[Finding]:
    """One finding for each of the spec's checks."""
    played: dict[tuple[str, str, str], list[float]] = {}
    policies: dict[str, Any] = {}

    def scores(name: str, check: Gate | Floor) -> list[float]:
        key = (name, check.task, repr(check.options))
        if name not in policies:
            policies[name] = resolve_policy(spec, name)
        if key not in played:
            options = {**check.options, "split": "test"}
            run = Run(spec, check.task, policies[name], range(episodes), options)
            played[key] = [record.score for record in play_run(run)]
        return played[key]

    for check in spec.checks:
        try:
            own = scores(check.policy, check)
        except MissingExtraError as error:
            yield Finding(spec.name, check, "left out", note=str(error))
            continue
        score = estimate(own)
        if isinstance(check, Floor):
            yield Finding(
                spec.name, check, "pass" if score.mean >= check.minimum else "FAIL", score
            )
            continue
        gap = paired_difference(scores(check.baseline, check), own)
        if check.margin is None:
            yield Finding(spec.name, check, "reported", score, gap)
        else:
            yield Finding(
                spec.name, check, "pass" if gap.mean >= check.margin else "FAIL", score, gap
            )
