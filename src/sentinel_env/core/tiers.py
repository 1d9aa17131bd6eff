"""The curriculum that climbs tiers, the same for every environment that has them."""

from pydantic import BaseModel, Field

from sentinel_env.core.curriculum import Curriculum
from sentinel_env.core.models import MAX_TIER, Options, Outcome

WINDOW = 20
PROMOTING_SUCCESSES = 16


class Climb(BaseModel, defer_build=True):
    """One task's progress: the tier reached, and whether its latest episodes there succeeded."""

    tier: int
    recent: list[bool] = Field(default_factory=list)


class TierCurriculum(Curriculum):
    """Moves a task up one tier once 16 of its last 20 episodes there succeed, and never down."""

    tasks: dict[str, Climb] = Field(default_factory=dict)

    def profile(self, task_type: str) -> None:
        """Return None for any `task_type`, since the tier alone sets the difficulty."""

    def shape(self, options: Options) -> dict[str, int]:
        """Return the tier to play: the one in `options`, or a higher one that has been earned."""
        climb = self.tasks.get(options.task_type)
        return {"tier": max(options.tier, climb.tier if climb else 0)}

    def learn(self, options: Options, outcome: Outcome) -> None:
        """Count the `outcome` toward leaving the tier in `options`."""
        climb = self.tasks.get(options.task_type)
        if climb is None or options.tier > climb.tier:
            climb = self.tasks[options.task_type] = Climb(tier=options.tier)
        if options.tier < climb.tier:  # it began before the last promotion
            return
        climb.recent = [*climb.recent, outcome.success][-WINDOW:]
        earned = len(climb.recent) == WINDOW and sum(climb.recent) >= PROMOTING_SUCCESSES
        if earned and climb.tier < MAX_TIER:
            self.tasks[options.task_type] = Climb(tier=climb.tier + 1)
