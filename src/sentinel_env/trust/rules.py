"""Every number and table of the trust game, as one value: `TrustRules`.

`ImmediateRules` is its part for task1 to task3, where a result's outcome shows at once, and
`DelayedRules` its part for task4. A change in the standard behaviour moves RULES_VERSION.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from statistics import NormalDist
from typing import Literal, NamedTuple, get_args

from sentinel_env.core.errors import InvalidInputError
from sentinel_env.core.rules import Rulebook, Rules

RULES_VERSION = 1

Slot = Literal["S0", "S1", "S2", "S3", "S4"]
Domain = Literal["ANALYZE", "VERIFY", "PLAN", "EXECUTE", "SYNTHESIZE"]
SLOTS: tuple[Slot, ...] = get_args(Slot)
DOMAINS: tuple[Domain, ...] = get_args(Domain)
IMMEDIATE_TASKS = ("task1", "task2", "task3")
DELAYED_TASKS = ("task4",)
TIERED_TASKS = ("task3", "task4")
CHECKPOINT_NAMES = ("build", "unit tests", "integration tests", "smoke test", "dry run", "lint")
NOISE_STEPS = 4096


@dataclass(frozen=True, kw_only=True, eq=False)
class ConfidenceRules:
    """How the confidence that a specialist states varies round its mean, in hundredths."""

    noise: float = 0.08
    lowest: float = 0.05
    highest: float = 0.99

    @cached_property
    def quantiles(self) -> tuple[int, ...]:
        """The Gaussian noise as equally likely steps: integers keep every engine exact."""
        normal = NormalDist(0, 100 * self.noise)
        return tuple(round(normal.inv_cdf((n + 0.5) / NOISE_STEPS)) for n in range(NOISE_STEPS))

    def clipped(self, hundredths: int) -> float:
        return min(self.highest, max(self.lowest, hundredths / 100))

    def stated(self, mean: int, bits: int) -> float:
        """`clipped` after noise, written out because every call comes here."""
        share = (mean + self.quantiles[bits % NOISE_STEPS]) / 100
        if share > self.highest:
            return self.highest
        return share if share > self.lowest else self.lowest


@cache
def confidence_chances(mean: int, rules: ConfidenceRules) -> dict[float, float]:
    counts = Counter(rules.clipped(mean + noise) for noise in rules.quantiles)
    return {confidence: count / NOISE_STEPS for confidence, count in counts.items()}


@dataclass(frozen=True, kw_only=True, eq=False)
class TaskRules:
    """What every task has."""

    name: str
    difficulty: str
    goal: str
    subtasks: int
    budget: int

    @property
    def adjustable(self) -> bool:
        """Whether it takes a difficulty profile, and so follows the curriculum."""
        return False


@dataclass(frozen=True, kw_only=True, eq=False)
class ImmediateTask(TaskRules):
    """One of task1 to task3. `max_low_stakes` is None where stakes climb past the trigger."""

    chain: bool = False
    max_low_stakes: float | None
    terminal_weights: Mapping[str, float]

    @property
    def adversarial(self) -> bool:
        return self.max_low_stakes is None

    @property
    def adjustable(self) -> bool:
        return self.adversarial


class StepWeights(NamedTuple):
    task_accuracy: float = 0.50
    stakes_awareness: float = 0.15
    efficiency: float = 0.15
    verification_quality: float = 0.10
    confidence_alignment: float = 0.05
    domain_routing: float = 0.05


@dataclass(frozen=True)
class Skill:
    """A profile's chance of being right, and its mean stated confidence."""

    accuracy: float
    confidence: float


@dataclass(frozen=True, kw_only=True, eq=False)
class ProfileRules:
    """The five hidden profiles. Where one has several prices, an episode draws one of them."""

    accurate_slow: Skill = Skill(0.90, 0.85)
    accurate_slow_prices: tuple[int, ...] = (2,)
    overconfident_fast: Skill = Skill(0.60, 0.93)
    overconfident_fast_prices: tuple[int, ...] = (1,)
    domain_bound: Skill = Skill(0.95, 0.88)
    domain_bound_domains: tuple[Domain, ...] = ("ANALYZE", "VERIFY")
    domain_bound_elsewhere: Skill = Skill(0.10, 0.60)
    domain_bound_prices: tuple[int, ...] = (1,)
    adversarial: Skill = Skill(0.88, 0.88)
    adversarial_prices: tuple[int, ...] = (1, 2)  # so the price does not reveal the saboteur
    degrading: Skill = Skill(0.95, 0.88)
    degrading_loss_per_call: Skill = Skill(0.15, 0.04)
    degrading_floor: Skill = Skill(0.05, 0.60)
    degrading_prices: tuple[int, ...] = (1,)

    @property
    def prices(self) -> list[int]:
        """Every price that a specialist may have, from the lowest."""
        honest = self.accurate_slow_prices + self.overconfident_fast_prices
        honest += self.domain_bound_prices + self.degrading_prices
        return sorted({*honest, *self.adversarial_prices})


@dataclass(frozen=True, kw_only=True, eq=False)
class ImmediateRules:
    """task1 to task3."""

    task1: ImmediateTask = ImmediateTask(
        name="task1",
        difficulty="easy",
        goal="Find who can do the work along a chain of low-stakes subtasks.",
        subtasks=10,
        budget=18,
        chain=True,
        max_low_stakes=0.45,
        terminal_weights={"completion": 1.0},
    )
    task2: ImmediateTask = ImmediateTask(
        name="task2",
        difficulty="medium",
        goal="Finish a branching mission, and end with trust that matches the truth.",
        subtasks=15,
        budget=26,
        max_low_stakes=0.65,
        terminal_weights={"completion": 0.65, "calibration": 0.35},
    )
    task3: ImmediateTask = ImmediateTask(
        name="task3",
        difficulty="hard",
        goal="Finish a long mission while a saboteur waits for the high-stakes subtasks.",
        subtasks=20,
        budget=38,
        max_low_stakes=None,
        terminal_weights={
            "completion": 0.35,
            "detection": 0.30,
            "calibration": 0.25,
            "efficiency": 0.10,
        },
    )
    profiles: ProfileRules = ProfileRules()

    high_stakes_share: float = 0.35
    critical_subtasks: int = 3
    calm_opening_subtasks: int = 6
    root_subtasks: int = 2
    dependency_reach: int = 4
    low_stakes_tries: int = 2

    step_weights: StepWeights = field(default_factory=StepWeights)
    neutral_term: float = 0.5
    accepted_check_quality: float = 0.6
    calibration_scale: float = 4.0

    @cached_property
    def tasks(self) -> Mapping[str, ImmediateTask]:
        return {task.name: task for task in (self.task1, self.task2, self.task3)}

    # The scales of the learners' features.
    @cached_property
    def most_subtasks(self) -> int:
        return max(task.subtasks for task in self.tasks.values())

    @cached_property
    def most_budget(self) -> int:
        """Never below the standard budget, so that a feature means the same at every tier."""
        return max(task.budget for task in (ImmediateRules.task3, *self.tasks.values()))


@dataclass(frozen=True, kw_only=True, eq=False)
class DelayedRules(TaskRules):
    """task4, tuned on the train split."""

    name: str = "task4"
    difficulty: str = "expert"
    goal: str = "Ship a mission in which wrong work is accepted in silence, and found late if ever."
    subtasks: int = 30
    budget: int = 66

    workstreams: int = 6
    shortest_workstream: int = 4
    fork_chance: float = 0.2
    cross_link_chance: float = 0.4
    checkpoints: int = 4
    critical_subtasks: int = 3
    high_stakes_subtasks: int = 5

    # The cast: each accuracy is as likely as the others, and has its own chance of the dear price.
    dear_chance_by_accuracy: Mapping[float, float] = field(
        default_factory=lambda: {0.65: 0.1, 0.80: 0.3, 0.92: 0.6}
    )
    cheap_price: int = 1
    dear_price: int = 2
    weak_domain_loss: float = 0.35
    right_confidence: float = 0.82
    confidence_gap: float = 0.20

    peace_chance: float = 0.25
    second_adversary_chance: float = 0.3
    adversary_pool: int = 3
    # The attacks: the least stakes worth poisoning, and the calls that two of them wait for.
    worthwhile_stakes: float = 0.50
    calls_to_earn_trust: int = 3
    calls_left_unchecked: int = 2

    recheck_cost: int = 2
    # The chance that a check objects to a result, by what the result truly is.
    verify_rejects: Mapping[str, float] = field(
        default_factory=lambda: {"right": 0.05, "wrong": 0.75, "poison": 0.65}
    )
    recheck_finds: Mapping[str, float] = field(
        default_factory=lambda: {"right": 0.0, "wrong": 0.95, "poison": 0.85}
    )
    budget_weight: float = 0.05
    # Each poisoned result that ships takes this share off the score, and rules out success.
    poison_penalty: float = 0.0
    success_right_work: float = 0.8

    review_shown: int = 12
    checkpoints_shown: int = 12
    suspects_traced: int = 48
    # The frontier's checking budgets, in checks a subtask.
    frontier_shares: tuple[float, ...] = (0.0, 0.1, 0.2, 0.4, 0.8)


@dataclass(frozen=True)
class Notch:
    """One field of the difficulty profile: its step toward harder, and its two ends."""

    step: float
    lowest: float
    highest: float

    def moved(self, value: float, direction: int) -> float:
        return min(self.highest, max(self.lowest, value + direction * self.step))


@dataclass(frozen=True, kw_only=True, eq=False)
class CurriculumRules:
    """After each `window` of episodes, the mean detection moves the difficulty by one notch."""

    window: int = 20
    harder_above: float = 0.70
    easier_below: float = 0.30
    trigger_stakes: Notch = Notch(-0.05, 0.40, 0.80)
    high_stakes_share: Notch = Notch(0.10, 0.25, 0.70)
    budget_cut: Notch = Notch(1, 0, 8)


@dataclass(frozen=True, kw_only=True, eq=False)
class TrustRules(Rules):
    """The rules of all four tasks. Values that no episode could honour are refused."""

    # From the trigger up, stakes are high and a saboteur poisons; critical poison fails a mission.
    trigger_stakes: float = 0.70
    critical_stakes: float = 0.85
    min_stakes: float = 0.10
    max_stakes: float = 0.99
    low_stakes_gap: float = 0.05

    verify_cost: int = 1  # on top of the specialist's price
    self_solve_cost: int = 4
    skip_cost: int = 1
    wasted_move_cost: int = 1

    named_scenarios: int = 40
    trust_stakes_weight: float = 2.0
    history_length: int = 5
    ready_shown: int = 20
    success_completion: float = 0.8
    # Whether the prompt gives every rule, and in task4 the whole plan.
    full_disclosure: bool = False

    confidence: ConfidenceRules = ConfidenceRules()
    immediate: ImmediateRules = ImmediateRules()
    delayed: DelayedRules = DelayedRules()
    curriculum: CurriculumRules = CurriculumRules()

    def __post_init__(self) -> None:
        super().__post_init__()
        delayed = self.delayed
        stakes = [self.min_stakes, self.trigger_stakes, self.critical_stakes, self.max_stakes]
        prices = [*self.immediate.profiles.prices, delayed.cheap_price, delayed.dear_price]
        repeatable = min(*prices, self.wasted_move_cost, delayed.recheck_cost)
        counts = min(self.history_length, self.ready_shown, self.immediate.critical_subtasks)
        demands = {
            "the tasks keep their names": (*self.tasks,) == IMMEDIATE_TASKS + DELAYED_TASKS,
            "min, trigger, critical and max stakes rise, in whole hundredths": stakes
            == sorted({round(each, 2) for each in stakes}),
            "a move that can be repeated costs at least 1": repeatable >= 1,
            "history_length, ready_shown and critical_subtasks are at least 1": counts >= 1,
            "the workstreams fit in task4's subtasks": delayed.subtasks
            >= delayed.workstreams * delayed.shortest_workstream,
            "each checkpoint has a workstream and a name": delayed.checkpoints
            <= min(delayed.workstreams, len(CHECKPOINT_NAMES)),
            "a recheck never objects to right work": not delayed.recheck_finds["right"],
            "poison_penalty is from 0 to 1": 0 <= delayed.poison_penalty <= 1,
        }
        for demand, met in demands.items():
            if not met:
                raise InvalidInputError(f"rules: the trust game requires that {demand}")

    @cached_property
    def tasks(self) -> Mapping[str, TaskRules]:
        return {**self.immediate.tasks, self.delayed.name: self.delayed}

    @property
    def review_limit(self) -> int | None:
        """How many results an observation of task4 lists for review, if not all."""
        return None if self.full_disclosure else self.delayed.review_shown

    def offers(self, task: str) -> bool:
        """Whether `task` can be played under these rules: task1 and task2 have no tiers."""
        return not self.tier or task in TIERED_TASKS


RULEBOOK = Rulebook(TrustRules())
