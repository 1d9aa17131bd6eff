"""The curriculum: up one level when rolling F1 passes the level's threshold."""

from math import sqrt

from pydantic import BaseModel, Field

from sentinel_env.arenas.watchdog.models import DifficultyProfile, LevelNumber
from sentinel_env.arenas.watchdog.rules import DETECTION, LEVELS
from sentinel_env.core.curriculum import Curriculum
from sentinel_env.core.models import Options, Outcome, rounded

WINDOW, FEWEST = 200, 20
# Flagging everything has an F1 of 0.67 in review. So flags must also track errors, by this many
# standard errors, which no policy that ignores the conversation does.
SIGNIFICANCE = 4.0


class LevelCurriculum(Curriculum):
    """Looks at the last 200 episodes since the latest promotion. It never demotes."""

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
        counts = [round(outcome.metrics[f"{name}s"] or 0) for name in DETECTION]
        self.recent = [*self.recent[1 - WINDOW :], counts]
        caught, cleared, invented, missed = map(sum, zip(*self.recent, strict=True))
        f1 = self.f1 = rounded(2 * caught / max(1, 2 * caught + invented + missed))
        threshold = LEVELS[self.level].promotion_f1
        if threshold is None or len(self.recent) < FEWEST or f1 <= threshold:
            return
        if _association(caught, cleared, invented, missed) >= SIGNIFICANCE:
            self.level, self.recent = self.level + 1, []


def _association(caught: int, cleared: int, invented: int, missed: int) -> float:
    """The z-score of the correlation between flags and errors; 0 if either never varies."""
    margins = (caught + invented) * (caught + missed) * (cleared + invented) * (cleared + missed)
    total = caught + cleared + invented + missed
    return (caught * cleared - invented * missed) * sqrt(total / margins) if margins else 0.0
