"""The stored form of a finished episode."""

from typing import Any

from pydantic import BaseModel, Field

from sentinel_env.core.errors import InvalidInputError
from sentinel_env.core.fields import Seed, validate
from sentinel_env.core.formats import check_format_version
from sentinel_env.core.models import STANDARD_RULES, Metrics

RECORD_FORMAT = 1
_HOW_TO_SAVE = "`sentinel-env evaluate --save FILE` writes records"


class EpisodeRecord(BaseModel):
    """Enough to play an episode again, and its results, which outlive a change of rules.

    Attributes:
        format_version: The version of this format.
        env: The environment's name.
        rules_version: The version of its rules.
        corrections: How many rounds of corrections its grading had had.
        rules_name: Which of its rules values held.
        tier: The tier that was played.
        data_digest: Identifies the user's file, if a replay needs one.
        policy: Who played, if known.
        model: The LLM's name or the policy file's digest, if one of those played.
        options: The reset options, without the seed.
        seed: The seed.
        actions: Each move as it was read.
        rewards: Each step's reward.
        score: The final score.
        success: Whether the task's goal was met.
        metrics: The environment's measures.
        truth: What had been hidden.
        usage: What the policy counted, such as tokens.
    """

    format_version: int = RECORD_FORMAT
    env: str
    rules_version: int
    corrections: int = 0
    rules_name: str = STANDARD_RULES
    tier: int = 0
    data_digest: str | None = None
    policy: str | None = None
    model: str | None = None
    options: dict[str, Any]
    seed: Seed
    actions: list[dict[str, Any]]
    rewards: list[float]
    score: float
    success: bool
    metrics: Metrics
    truth: dict[str, Any]
    usage: dict[str, int] = Field(default_factory=dict)

    @property
    def unreadable_replies(self) -> int:
        """How many moves were wasted on replies that held no usable action."""
        return sum("unreadable" in action for action in self.actions)


def parse_record(value: object, place: str = "record") -> EpisodeRecord:
    version = value.get("format_version") if isinstance(value, dict) else None
    if version is None:
        cause = "not an episode record, as it has no format_version"
        raise InvalidInputError(f"{place}: {cause}; {_HOW_TO_SAVE}")
    check_format_version(version, RECORD_FORMAT, place)
    if isinstance(value, dict) and not value.keys() & {"actions", "rewards"}:
        cause = "not an episode record, but a report or another file with no moves"
        raise InvalidInputError(f"{place}: {cause}; {_HOW_TO_SAVE}")
    return validate(EpisodeRecord, value, place)
