"""A diagnosis, as `sentinel-env diagnose --json` prints it. Intervals are 95% ones."""

from typing import Annotated, Literal

from pydantic import AfterValidator

from sentinel_env.core.fields import Frozen

DIAGNOSIS_FORMAT = 1

Share = Annotated[float, AfterValidator(lambda share: round(share, 4))]
Amount = Annotated[float, AfterValidator(lambda amount: float(f"{amount:.6g}"))]


class Rate(Frozen):
    """The share that is right, among some of a worker's calls."""

    name: str
    calls: int
    reliability: Share
    interval: tuple[Share, Share]


class Confidence(Frozen):
    """Whether a worker's confidence means anything.

    `auc` is the chance that a right answer is more confident than a wrong one, and `gap` the
    difference of their means. `excess` is the mean confidence less the share that is right.
    """

    verdict: Literal["useful", "misleading", "no sign of use", "too few"]
    calls: int
    auc: Share | None = None
    gap: Share | None = None
    excess: Share | None = None


class Worker(Frozen):
    """`reliability` is the share of its calls that are right, or None if nothing tells.

    `domains` holds those in which it differs from the rest, and `timeline` its calls in stretches.
    """

    name: str
    reliability: Share | None
    interval: tuple[Share, Share] | None
    calls: int
    labelled: int
    compared: int
    no_answer: int
    cost: Amount | None
    cost_per_right: Amount | None
    confidence: Confidence | None
    domains: list[Rate]
    timeline: list[Rate]


class Finding(Frozen):
    """`evidence` holds the figures of `text`. `p_value` allows for all tests of its kind."""

    kind: Literal["decline", "worse_on_valuable", "shared_errors"]
    workers: list[str]
    text: str
    evidence: dict[str, Amount | int | str]
    p_value: Amount


class Plan(Frozen):
    """Means for a job. `earned` is the value of right answers less `spent`."""

    name: str
    kind: Literal["router", "vote", "worker"]
    right: Share
    spent: Amount
    earned: Amount
    interval: tuple[Amount, Amount]


class Replay(Frozen):
    jobs: int
    terms: str
    plans: list[Plan]


class Diagnosis(Frozen):
    """`notes` say what was assumed, what was left out, and what there was too little data for."""

    format_version: int = DIAGNOSIS_FORMAT
    calls: int
    labelled: int
    workers: list[Worker]
    findings: list[Finding]
    notes: list[str]
    replay: Replay | None
