"""The audit: checks that shortcut policies score low, and that an arena needs its skill."""

from collections.abc import Iterator, Mapping
from statistics import fmean
from typing import Any, Literal

from pydantic import BaseModel

from sentinel_env.core.errors import InvalidInputError, MissingExtraError
from sentinel_env.core.gates import Floor, Gate
from sentinel_env.core.policy import PolicySpec
from sentinel_env.core.record import EpisodeRecord
from sentinel_env.core.skills import HELD_OUT_MARGIN, Skills
from sentinel_env.core.spec import AnySpec
from sentinel_env.evaluation.audit_plan import Planned, Step, plan_checks
from sentinel_env.evaluation.learners import TRAINING_DECISIONS, UNSEEN_TRAIN_SEED, demonstrations
from sentinel_env.evaluation.runs import Run, play_run
from sentinel_env.evaluation.skill_policies import CHECKER, derived_policies
from sentinel_env.evaluation.statistics import Estimate, estimate, paired_difference

AUDIT_FORMAT = 1
DEFAULT_EPISODES = 200


class Finding(BaseModel, defer_build=True):
    """One check's result.

    With a `baseline`, the check is on `gap`, which is how far `score` is below the baseline's,
    paired by seed. Otherwise it is on `score`. A check with no `least` is only reported.
    With a `metric`, both figures are of that metric.
    """

    env: str
    task: str
    tier: int
    options: dict[str, Any]
    step: Step
    policy: str
    baseline: str | None = None
    metric: str | None = None
    least: float | None
    verdict: Literal["pass", "FAIL", "reported", "left out"]
    score: Estimate | None = None
    gap: Estimate | None = None
    note: str = ""


class AuditReport(BaseModel, defer_build=True):
    format_version: int = AUDIT_FORMAT
    episodes: int
    findings: list[Finding]


class TaskAudit:
    """Audits one task. `options` are reset options for every check, the tier among them."""

    def __init__(self, spec: AnySpec, task: str, episodes: int, options: Mapping[str, Any]) -> None:
        for name in ("seed", "split", "task_type", "task_id", "task"):
            if name in options:
                raise InvalidInputError(f"{name}: the audit chooses this option itself")
        self._spec, self._task, self._episodes, self._options = spec, task, episodes, options
        self._tier = spec.parse_options({**options, "task_type": task}).tier
        # From tier 1, episodes are slow enough that a smaller audit has to fit on less.
        share = min(1, episodes / DEFAULT_EPISODES) if self._tier else 1
        self._decisions = round(TRAINING_DECISIONS * share)
        self._makers = derived_policies(spec, self._decisions)
        self._policies: dict[str, PolicySpec[Any]] = {}
        self._played: dict[tuple[str, str], list[EpisodeRecord]] = {}

    def findings(self) -> Iterator[Finding]:
        yield from map(self._judge, plan_checks(self._spec, self._task, self._tier))
        if self._tier and (skills := self._spec.skills):
            yield self._held_out_structure(skills)
            yield self._labels(skills)

    def _run(self, name: str, options: Mapping[str, Any]) -> Run:
        if name not in self._policies:
            make = self._makers.get(name)
            self._policies[name] = make() if make else self._spec.policy(name)
        options = {"split": "test", **options, **self._options}
        first = UNSEEN_TRAIN_SEED if options["split"] == "train" else 0
        seeds = range(first, first + self._episodes)
        return Run(self._spec, self._task, self._policies[name], seeds, options)

    def _records(self, name: str, options: Mapping[str, Any]) -> list[EpisodeRecord]:
        key = (name, repr(options))
        if key not in self._played:
            self._played[key] = list(play_run(self._run(name, options)))
        return self._played[key]

    def _scores(self, name: str, check: Gate | Floor) -> list[float]:
        records, metric = self._records(name, check.options), check.metric
        return [(each.metrics[metric] or 0.0) if metric else each.score for each in records]

    def _finding(self, measured: Estimate | None, least: float | None, **fields: Any) -> Finding:
        verdict = "left out" if measured is None else "reported"
        if measured and least is not None:
            verdict = "pass" if measured.mean >= least else "FAIL"
        where = {"env": self._spec.name, "task": self._task, "tier": self._tier, "options": {}}
        return Finding.model_validate({**where, **fields, "least": least, "verdict": verdict})

    def _judge(self, planned: Planned) -> Finding:
        check = planned.check
        least = check.minimum if isinstance(check, Floor) else check.margin
        fields: dict[str, Any] = {
            "step": planned.step,
            "policy": check.policy,
            "options": check.options,
        }
        fields["metric"] = check.metric
        try:
            own = self._scores(check.policy, check)
        except MissingExtraError as error:
            if self._tier:  # here no gate may be left out
                raise
            return self._finding(None, least, **fields, note=str(error))
        draws = self._run(check.policy, check.options).draws
        score = estimate(own, draws=draws)
        if not isinstance(check, Gate):
            return self._finding(score, least, **fields, score=score)
        gap = paired_difference(self._scores(check.baseline, check), own, draws=draws)
        return self._finding(gap, least, **fields, baseline=check.baseline, score=score, gap=gap)

    def _held_out_structure(self, skills: Skills[Any]) -> Finding:
        """New train episodes are the control: in a large enough space, every episode is new."""
        trained = demonstrations(self._spec, self._task, self._tier, self._decisions).records
        known = {each for record in trained for each in skills.structures(record)}

        def novelty(options: Mapping[str, Any]) -> list[float]:
            records = self._records(self._spec.default_policy, options)
            return [float(not known.issuperset(skills.structures(each))) for each in records]

        test, control = novelty({}), novelty({"split": "train"})
        gap = paired_difference(test, control, draws=self._run(self._spec.default_policy, {}).draws)
        return self._finding(
            gap,
            HELD_OUT_MARGIN,
            step="structure",
            policy="new in train",
            baseline="new in test",
            score=Estimate(round(fmean(control), 4), None),
            gap=gap,
        )

    def _labels(self, skills: Skills[Any]) -> Finding:
        records = self._records(CHECKER, {})
        doubted = [record.seed for record in records if not skills.checker.agrees(record)]
        agreed = Estimate(1 - len(doubted) / len(records), None)
        note = (
            f"it disagrees on {len(doubted)} test episodes, first on seed {doubted[0]}"
            if doubted
            else ""
        )
        return self._finding(agreed, 1.0, step="labels", policy=CHECKER, score=agreed, note=note)
