"""The trust game as a class of its own, typed throughout."""

from sentinel_env.core.environment import Environment
from sentinel_env.trust.curriculum import DifficultyController
from sentinel_env.trust.models import SentinelAction, SentinelObservation, SentinelOptions
from sentinel_env.trust.spec import SPEC


class SentinelEnv(Environment[SentinelOptions, SentinelAction, SentinelObservation]):
    """The same as `make("trust")`. Pass one controller to several to share a curriculum."""

    def __init__(self, curriculum: DifficultyController | None = None) -> None:
        super().__init__(SPEC, curriculum)
