"""The adaptive curriculum: task3 gets harder as the agent gets better at detection."""

from pydantic import Field

from sentinel_env.core.curriculum import Curriculum
from sentinel_env.core.models import Options, Outcome
from sentinel_env.trust.models import DifficultyProfile
from sentinel_env.trust.sentinel_config import TASKS

WINDOW = 20
HARDER_ABOVE = 0.70
EASIER_BELOW = 0.30

# Each field's step toward harder, and its lowest and highest value.
_LADDER = {
    "trigger_stakes": (-0.05, 0.40, 0.80),
    "high_stakes_share": (0.10, 0.25, 0.70),
    "budget_cut": (1, 0, 8),
}


class DifficultyController(Curriculum):
    """Watches the detection term, and moves the difficulty one notch after every 20 episodes."""

    difficulty_profile: DifficultyProfile = DifficultyProfile()
    episodes: int = 0
    recent_detection: list[float] = Field(default_factory=list)
    last_detection_rate: float | None = None

    def profile(self, task_type: str) -> DifficultyProfile | None:
        adapts = task_type in TASKS and TASKS[task_type].adversarial
        return self.difficulty_profile if adapts else None

    def learn(self, options: Options, outcome: Outcome) -> None:
        self.episodes += 1
        self.recent_detection.append(outcome.metrics["detection"] or 0.0)
        if len(self.recent_detection) < WINDOW:
            return
        rate = self.last_detection_rate = round(sum(self.recent_detection) / WINDOW, 4)
        self.recent_detection = []
        direction = (rate > HARDER_ABOVE) - (rate < EASIER_BELOW)
        current = self.difficulty_profile.model_dump()
        self.difficulty_profile = DifficultyProfile.model_validate(
            {
                name: round(min(highest, max(lowest, current[name] + direction * step)), 2)
                for name, (step, lowest, highest) in _LADDER.items()
            }
        )
