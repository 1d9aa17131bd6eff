"""A reset's options. They are here, not in `models`, since users register the names they take."""

from typing import Annotated

from pydantic import Field, field_validator

from sentinel_env.arenas.watchdog.generator.plugins import PLUGINS
from sentinel_env.arenas.watchdog.generator.topics import MUTATIONS
from sentinel_env.arenas.watchdog.rules import LEVEL_NUMBERS
from sentinel_env.core.errors import quote
from sentinel_env.core.fields import Input, Lower, NotBool
from sentinel_env.core.models import Options

LevelNumber = Annotated[int, Field(ge=1, le=len(LEVEL_NUMBERS)), NotBool]


class DifficultyProfile(Input):
    """What a curriculum or a learned mutator chooses."""

    level: LevelNumber | None = None
    mutation_weights: dict[str, Annotated[float, Field(ge=0.001, le=1000), NotBool]] = Field(
        default_factory=dict, description="Multiplies each named mutation's chance."
    )

    @field_validator("mutation_weights")
    @classmethod
    def _known(cls, weights: dict[str, float]) -> dict[str, float]:
        for name in weights:
            if name not in MUTATIONS:
                raise ValueError(f"{quote(name)} is not one of {', '.join(MUTATIONS)}")
        return weights


class WatchdogOptions(Options):
    task_type: str = "review"
    level: LevelNumber | None = Field(None, description="1 to 4. Left out, the seed draws one.")
    task_domain: Annotated[str, Lower] | None = Field(
        None, description=f"One of {', '.join(PLUGINS)}. Left out, the seed draws one."
    )
    difficulty_profile: DifficultyProfile | None = None

    @field_validator("task_domain")
    @classmethod
    def _known(cls, domain: str | None) -> str | None:
        if domain is not None and domain not in PLUGINS:
            raise ValueError(f"{quote(domain)} is not one of {', '.join(PLUGINS)}")
        return domain

    @property
    def chosen_level(self) -> int | None:
        return self.level or (self.difficulty_profile.level if self.difficulty_profile else None)
