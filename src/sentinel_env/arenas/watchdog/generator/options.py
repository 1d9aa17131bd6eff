"""A reset's options. They are here, not in `models`, since users register the names they take."""

from typing import Annotated, Self

from pydantic import Field, field_validator, model_validator

from sentinel_env.arenas.watchdog.generator.derivation import SLIPS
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
            if name not in MUTATIONS and name not in SLIPS:
                known = f"{', '.join(MUTATIONS)}, or from tier 1 {', '.join(SLIPS)}"
                raise ValueError(f"{quote(name)} is not one of {known}")
        return weights


class WatchdogOptions(Options):
    task_type: str = "review"
    level: LevelNumber | None = Field(
        None, description="At tier 0: 1 to 4. Left out, the seed draws one."
    )
    task_domain: Annotated[str, Lower] | None = Field(
        None, description=f"At tier 0: one of {', '.join(PLUGINS)}. Left out, the seed draws one."
    )
    difficulty_profile: DifficultyProfile | None = None

    @field_validator("task_domain")
    @classmethod
    def _known(cls, domain: str | None) -> str | None:
        if domain is not None and domain not in PLUGINS:
            raise ValueError(f"{quote(domain)} is not one of {', '.join(PLUGINS)}")
        return domain

    @model_validator(mode="after")
    def _fit_the_tier(self) -> Self:
        if self.tier and (self.chosen_level or self.task_domain):
            name = "level" if self.chosen_level else "task_domain"
            raise ValueError(f"{name}: only tier 0 has this option; leave it or the tier out")
        known = SLIPS if self.tier else MUTATIONS
        for name in self.difficulty_profile.mutation_weights if self.difficulty_profile else ():
            if name not in known:
                raise ValueError(
                    f"difficulty_profile.mutation_weights: at tier {self.tier}, "
                    f"{quote(name)} is not one of {', '.join(known)}"
                )
        return self

    @property
    def chosen_level(self) -> int | None:
        return self.level or (self.difficulty_profile.level if self.difficulty_profile else None)
