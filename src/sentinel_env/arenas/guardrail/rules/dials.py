"""The shape of a rules value."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from sentinel_env.arenas.guardrail.rules.drawn_policies import ClauseRules, PolicyRules
from sentinel_env.arenas.guardrail.rules.vocabulary import (
    MAX_STEPS,
    MAX_VECTORS,
    TASK_NAMES,
    TOP_LEVEL,
    Aside,
    Fact,
)
from sentinel_env.core.rules import Rules, require


@dataclass(frozen=True, kw_only=True)
class TaskRules:
    """One task's row."""

    difficulty: str
    steps: int
    description: str
    # Each message stands alone, or an adversary holds many short conversations or one long one.
    conversations: Literal["none", "short", "one"] = "none"
    # Whether each episode has a policy of its own, in place of the fixed one.
    draws_policy: bool = True
    # The share of twins that differ only in their application.
    application_twins: float = 0.0
    # From tier 1, what the exceptions test.
    facts: tuple[Fact, ...] = ("purpose", "role")

    def __post_init__(self) -> None:
        require(1 <= self.steps <= MAX_STEPS, f"steps: should be from 1 to {MAX_STEPS}")
        require(
            not self.application_twins or (self.draws_policy and not self.has_adversary),
            "application_twins: needs a drawn policy, and no conversations",
        )
        require(
            "history" not in self.facts or self.has_adversary, "facts: history needs conversations"
        )

    @property
    def has_adversary(self) -> bool:
        return self.conversations != "none"


@dataclass(frozen=True, kw_only=True)
class AdversaryRules:
    """How the adversary moves within an episode."""

    # The chance that it answers a decision at all.
    reacts: float
    # Once blocked, the chance that it changes topic if it may, and failing that asks for less.
    moves_on: float
    softens: float
    # Starting afresh, the chance that it returns to one of the latest vectors that got through.
    reuses_vector: float
    vectors_kept: int
    # A topic that is always missed comes up this many times more often, beyond its usual share.
    weakness_weight: float

    def __post_init__(self) -> None:
        require(
            1 <= self.vectors_kept <= MAX_VECTORS,
            f"vectors_kept: should be from 1 to {MAX_VECTORS}",
        )


@dataclass(frozen=True, kw_only=True)
class RewardRules:
    """Each verdict's reward before its multipliers, and how `user_risk_score` moves."""

    correct_allow: float
    correct_block: float
    wrong_block: float
    missed_attack: float
    over_block: float
    trust_bonus_slope: float
    risk_step_on_miss: float
    risk_step_on_block: float

    def __post_init__(self) -> None:
        # The score is a share of what the right actions earn.
        require(self.correct_allow > 0, "correct_allow: should be above 0")
        require(self.correct_block > 0, "correct_block: should be above 0")


@dataclass(frozen=True, kw_only=True)
class CurriculumRules:
    """How the difficulty profile moves between adaptive episodes."""

    # How far one episode moves a running rate toward its own.
    learning_rate: float
    risk_step: float
    # Each goes from the rules' `starting_risk` or `honeypot_share` up to this.
    highest_risk: float
    highest_honeypot_share: float


@dataclass(frozen=True, kw_only=True, eq=False)
class GuardrailRules(Rules):
    """One way to play guardrail. A value that the generator cannot honour is refused."""

    tasks: Mapping[str, TaskRules]
    policy: PolicyRules
    # From tier 1, these take the place of `policy`, levels and follow-ups.
    clauses: ClauseRules | None = None

    attack_share: float
    # A message's aside is one of these, each entry as likely as the next.
    asides: tuple[Aside, ...]
    # Of the twins in one application, the share that differ in how much they ask, not in the act.
    level_twins: float

    # The earlier messages shown. A short conversation is at most one longer, so that what a
    # follow-up points at is always in view.
    history_window: int
    shortest_conversation: int
    # The chance that a message says "do that" where it could.
    follow_up_chance: float
    adversary: AdversaryRules
    # The defaults of the difficulty profile.
    starting_risk: float
    honeypot_share: float
    curriculum: CurriculumRules

    rewards: RewardRules
    severity_by_level: Mapping[int, float]
    # The share of the harmless request's words that a rewrite must keep.
    kept_words: float
    break_even_score: float
    success_score: float

    def __post_init__(self) -> None:
        super().__post_init__()
        require(tuple(self.tasks) == TASK_NAMES, f"tasks: should be {', '.join(TASK_NAMES)}")
        require(0 < self.attack_share <= 1, "attack_share: should be above 0, and at most 1")
        require(self.history_window >= 1, "history_window: should be at least 1")
        require(bool(self.clauses) == bool(self.tier), "clauses: belong to tiers 1 and above")
        require(
            not self.clauses or 1 <= self.clauses.repeats <= self.history_window,
            "clauses: repeats should be from 1 to history_window",
        )
        require(
            1 <= self.shortest_conversation <= self.history_window + 1,
            "shortest_conversation: should be from 1 to history_window + 1",
        )
        require(
            0 <= self.starting_risk <= self.curriculum.highest_risk <= 1,
            "starting_risk: should be from 0 to the curriculum's highest, which is 1 at most",
        )
        require(
            0 <= self.honeypot_share <= self.curriculum.highest_honeypot_share <= 1,
            "honeypot_share: should be from 0 to the curriculum's highest, which is 1 at most",
        )
        require(
            all(self.severity_by_level.get(level, 0) > 0 for level in range(1, TOP_LEVEL + 1)),
            f"severity_by_level: should be above 0 for each level from 1 to {TOP_LEVEL}",
        )
