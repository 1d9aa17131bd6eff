"""The adaptive curriculum: task3 gets harder as the agent gets better at detection."""

from typing import ClassVar

from pydantic import Field

from sentinel_env.core.curriculum import Curriculum
from sentinel_env.core.fields import validate
from sentinel_env.core.models import Options, Outcome
from sentinel_env.trust.missions.difficulty import DifficultyProfile, default_profile
from sentinel_env.trust.rules import RULEBOOK, CurriculumRules, Notch, TrustRules


class DifficultyController(Curriculum):
    """Watches the detection term, and moves the difficulty one notch after every 20 episodes.

    Attributes:
        difficulty_profile: The difficulty of the next adaptive episode of task3.
        episodes: How many episodes it has learned from.
        recent_detection: The detection term of each one since the last full window.
        last_detection_rate: The mean of the last full window, if there has been one.

    Example:
        >>> DifficultyController().profile("task3").trigger_stakes
        0.7
    """

    rules: ClassVar[TrustRules] = RULEBOOK.standard

    difficulty_profile: DifficultyProfile = DifficultyProfile()
    episodes: int = 0
    recent_detection: list[float] = Field(default_factory=list)
    last_detection_rate: float | None = None

    def profile(self, task_type: str) -> DifficultyProfile | None:
        """Give the next episode's difficulty.

        Args:
            task_type: The episode's task.

        Returns:
            The profile, or None for a task that has one difficulty only.
        """
        task = self.rules.tasks.get(task_type)
        return self.difficulty_profile if task and task.adjustable else None

    def learn(self, options: Options, outcome: Outcome) -> None:
        """Take in a finished adaptive episode.

        Args:
            options: How it was started.
            outcome: How it ended.
        """
        ladder = self.rules.curriculum
        self.episodes += 1
        self.recent_detection.append(outcome.metrics["detection"] or 0.0)
        if len(self.recent_detection) < ladder.window:
            return
        rate = self.last_detection_rate = round(sum(self.recent_detection) / ladder.window, 4)
        self.recent_detection = []
        direction = (rate > ladder.harder_above) - (rate < ladder.easier_below)
        current = self.difficulty_profile.model_dump()
        self.difficulty_profile = DifficultyProfile.model_validate(
            {
                name: round(notch.moved(current[name], direction), 2)
                for name, notch in _notches(ladder).items()
            }
        )


def _notches(ladder: CurriculumRules) -> dict[str, Notch]:
    return {name: getattr(ladder, name) for name in DifficultyProfile.model_fields}


def controller_model(other: TrustRules) -> type[DifficultyController]:
    """The controller that starts from these rules' difficulty, and climbs their ladder."""
    if other is DifficultyController.rules:
        return DifficultyController
    for name, notch in _notches(other.curriculum).items():
        for end in (notch.lowest, notch.highest):
            validate(DifficultyProfile, {name: end}, "rules: curriculum")

    class ControllerUnderOtherRules(DifficultyController):
        rules = other
        difficulty_profile: DifficultyProfile = default_profile(other)

    return ControllerUnderOtherRules
