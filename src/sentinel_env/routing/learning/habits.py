"""What can be counted directly: costs, missing answers, confidence and the values of jobs."""

from dataclasses import dataclass, field
from math import log, sqrt

# A worker's counts are halved in about 700 jobs, so that one that was down is tried again.
_FADING = 0.999
# A miss is seen at once and an outage is sudden, so these look back over few calls.
_RECENT_CALLS = 50
_RECENT_JOBS = 1000
_LEAST_CONFIDENCE_VARIANCE = 0.02**2


@dataclass
class Running:
    """A mean and a variance over about the last `window` numbers."""

    count: float = 0
    mean: float = 0.0
    variance: float = 0.0

    def add(self, number: float, window: int) -> None:
        self.count = min(self.count + 1, window)
        step, weight = number - self.mean, 1 / self.count
        self.mean += weight * step
        self.variance = (1 - weight) * (self.variance + weight * step * step)


@dataclass
class Habits:
    """One worker's. `fell_at` is the job at which it last got worse, from the skill `fell_from`."""

    price: float
    cost: Running
    misses: Running = field(default_factory=lambda: Running(5))
    confidence: Running = field(default_factory=Running)
    calls: int = 0
    fell_at: int | None = None
    fell_from: float = 0.0

    @classmethod
    def expecting(cls, price: float) -> "Habits":
        return cls(price, Running(2, price))

    def surety(self, confidence: float | None) -> float:
        """A confidence as a z-score among this worker's own."""
        usual = self.confidence
        if confidence is None or usual.count < 5:
            return 0.0
        deviations = (confidence - usual.mean) / sqrt(usual.variance + _LEAST_CONFIDENCE_VARIANCE)
        return min(max(deviations, -3), 3)

    def count(self, answered: bool, cost: float | None, confidence: float | None) -> None:
        self.calls += 1
        self.misses.add(not answered, _RECENT_CALLS)
        if cost is not None:
            self.cost.add(cost, _RECENT_JOBS)
        if confidence is not None:
            self.confidence.add(confidence, _RECENT_JOBS)

    def fade(self, jobs: int) -> None:
        kept = _FADING**jobs
        self.misses.mean *= kept
        self.misses.count = max(5, self.misses.count * kept)


@dataclass
class Traffic:
    """The jobs so far. `feedback` is the share of shipped answers whose truth turns up later."""

    jobs: int = 0
    log_stakes: Running = field(default_factory=Running)
    stakes: Running = field(default_factory=Running)
    feedback: Running = field(default_factory=lambda: Running(20, 0.1))

    def level(self, stake: float) -> int:
        """0 for a job worth no more than usual, 1 for one worth more, and 2 for much more."""
        usual = self.log_stakes
        if stake <= 0 or not usual.count:
            return 0
        excess = log(stake) - usual.mean
        return (excess > 0.1) + (excess > max(0.1, 1.3 * sqrt(usual.variance)))

    def count(self, stake: float, *, shipped: bool) -> None:
        self.jobs += 1
        self.stakes.add(stake, _RECENT_JOBS)
        if stake > 0:
            self.log_stakes.add(log(stake), _RECENT_JOBS)
        if shipped:
            self.feedback.add(0, _RECENT_JOBS)

    def count_feedback(self) -> None:
        self.feedback.mean = min(1, self.feedback.mean + 1 / self.feedback.count)
