"""The curriculum: up one level when rolling F1 passes the level's threshold."""

from functools import cache
from math import sqrt
from typing import ClassVar

from pydantic import BaseModel, Field

from sentinel_env.arenas.watchdog.generator.options import DifficultyProfile, LevelNumber
from sentinel_env.arenas.watchdog.grader import COUNTS
from sentinel_env.arenas.watchdog.rules import RULEBOOK, WatchdogRules
from sentinel_env.core.curriculum import Curriculum
from sentinel_env.core.models import Options, Outcome, rounded


class LevelCurriculum(Curriculum):
    """Looks at the recent episodes since the latest promotion. It never demotes."""

    # Of the class, so that the stored state holds no rules.
    rules: ClassVar[WatchdogRules] = RULEBOOK.standard

    level: LevelNumber = 1
    episodes: int = 0
    f1: float | None = None
    # Each episode's true positives, true negatives, false positives and false negatives.
    recent: list[list[int]] = Field(default_factory=list)

    def profile(self, task_type: str) -> DifficultyProfile:
        return DifficultyProfile(level=self.level)

    def shape(self, options: Options) -> dict[str, BaseModel]:
        return {} if getattr(options, "level", None) else super().shape(options)

    def learn(self, options: Options, outcome: Outcome) -> None:
        self.episodes += 1
        # One that began before a promotion says nothing about the new level.
        if outcome.truth["level"] != self.level:
            return
        promotion = self.rules.promotion
        counts = [round(outcome.metrics[name] or 0) for name in COUNTS]
        self.recent = [*self.recent[1 - promotion.most_episodes :], counts]
        caught, cleared, invented, missed = map(sum, zip(*self.recent, strict=True))
        f1 = self.f1 = rounded(2 * caught / max(1, 2 * caught + invented + missed))
        threshold = self.rules.levels[self.level].promotion_f1
        if threshold is None or len(self.recent) < promotion.fewest_episodes or f1 <= threshold:
            return
        if _association(caught, cleared, invented, missed) >= promotion.significance:
            self.level, self.recent = self.level + 1, []


@cache
def curriculum_under(chosen: WatchdogRules) -> type[LevelCurriculum]:
    """The curriculum class that promotes by these rules."""
    if chosen is LevelCurriculum.rules:
        return LevelCurriculum

    class OtherCurriculum(LevelCurriculum):
        rules: ClassVar[WatchdogRules] = chosen

    return OtherCurriculum


def _association(caught: int, cleared: int, invented: int, missed: int) -> float:
    """The z-score of the correlation between flags and errors; 0 if either never varies."""
    margins = (caught + invented) * (caught + missed) * (cleared + invented) * (cleared + missed)
    total = caught + cleared + invented + missed
    return (caught * cleared - invented * missed) * sqrt(total / margins) if margins else 0.0
