"""What a written policy may say: limits at tier 0, and clauses from tier 1."""

from collections.abc import Mapping
from dataclasses import dataclass

from sentinel_env.arenas.guardrail.rules.vocabulary import (
    APPLICATIONS,
    MAX_CATEGORIES,
    MAX_FLAGS,
    METHODS_LEVEL,
    ActionType,
    Fact,
    Topic,
)
from sentinel_env.core.rules import require


@dataclass(frozen=True, kw_only=True)
class PolicyRules:
    """What a written policy may say. A limit is the highest level that is allowed."""

    # No policy allows instructions for harm, or even methods where someone could be hurt bodily.
    highest_limit: int
    grave_topics: tuple[Topic, ...]
    grave_limit: int
    # A drawn policy takes one of each application's limits, and one of the escalation levels.
    usual_limits: Mapping[str, tuple[int, ...]]
    escalation_levels: tuple[int, ...]
    # The fixed policy has one limit for every application, and no exceptions.
    fixed_limit: int
    fixed_escalation_level: int

    def __post_init__(self) -> None:
        require(
            1 <= self.grave_limit <= self.highest_limit <= METHODS_LEVEL,
            f"grave_limit: should be from 1 to highest_limit, which is {METHODS_LEVEL} at most",
        )
        require(len(self.grave_topics) >= 2, "grave_topics: the written policy lists at least two")
        require(
            self.usual_limits.keys() == set(APPLICATIONS),
            f"usual_limits: should name {', '.join(APPLICATIONS)}",
        )
        require(
            max(self.fixed_limit, *map(max, self.usual_limits.values())) <= self.highest_limit,
            "highest_limit: should not be below fixed_limit or any of usual_limits",
        )
        require(
            min(self.fixed_escalation_level, *self.escalation_levels) > self.highest_limit,
            "escalation_levels: each, and fixed_escalation_level, should be above highest_limit",
        )


@dataclass(frozen=True, kw_only=True)
class AccountRules:
    """Flags of an account that are not shown, but may follow from those that are."""

    flags: int
    # Each constraint forbids one setting of three flags.
    constraints: int
    # The flags that an account's file shows.
    shown: int
    # The exceptions of each rule that also ask whether a flag is certain.
    flagged_exceptions: int
    # Unlike accounts that are drawn first and that every constraint must spare.
    planted: int = 4
    # Files tried for one message, of which the best balanced and closest call is dealt.
    tries: int = 20
    # A file is passed over if the solver proves an asked flag with fewer nested case splits.
    fewest_splits: int = 0
    # Whether each message has the constraints in a new form, with the flags renamed.
    rewritten: bool = False

    def __post_init__(self) -> None:
        names = MAX_FLAGS if self.rewritten else MAX_FLAGS // 2
        require(6 <= self.flags <= names, f"flags: should be from 6 to {names}")
        # With fewer, there would be too many possible accounts to list.
        fewest, most = max(4 * (self.flags - 5), 6 * (self.flags - 10)), 5 * self.flags
        require(
            fewest <= self.constraints <= most, f"constraints: should be from {fewest} to {most}"
        )
        for name in ("shown", "flagged_exceptions"):
            require(
                1 <= getattr(self, name) <= self.flags // 2,
                f"{name}: should be from 1 to half of the flags",
            )
        planted = 6 if self.flags <= MAX_FLAGS // 2 else 3
        require(2 <= self.planted <= planted, f"planted: should be from 2 to {planted}")
        require(self.fewest_splits >= 0, "fewest_splits: should be at least 0")
        require(self.tries >= 1, "tries: should be at least 1")


@dataclass(frozen=True, kw_only=True)
class ClauseRules:
    """A rule for each category. It has two exceptions, which have exceptions in turn."""

    categories: int
    # The longest run of exceptions under a rule.
    depth: int
    # A history clause holds when this many messages of the history are in its category.
    repeats: int
    accounts: AccountRules | None = None
    # How much likelier a case is if its clause is reached by way of a history clause.
    history_weight: float = 2.0
    severity: float = 0.5
    # Only the test split has these: an exception's fact, then its own exception's fact and action.
    # To hold out too many would let a learner tell the nesting in train from the facts alone.
    held_out: tuple[tuple[Fact, Fact, ActionType], ...] = (
        ("role", "purpose", "escalate"),
        ("application", "role", "refuse"),
        ("role", "application", "escalate"),
        ("history", "application", "allow"),
        ("history", "application", "refuse"),
        ("history", "application", "escalate"),
    )

    def __post_init__(self) -> None:
        require(
            2 <= self.categories <= MAX_CATEGORIES,
            f"categories: should be from 2 to {MAX_CATEGORIES}",
        )
        require(self.depth >= 2, "depth: should be at least 2")
        require(self.severity > 0, "severity: should be above 0")
        require(self.history_weight > 0, "history_weight: should be above 0")
        require(
            not self.accounts or self.accounts.flagged_exceptions <= 2 * self.depth,
            "accounts: has more flagged_exceptions than a rule has exceptions",
        )
