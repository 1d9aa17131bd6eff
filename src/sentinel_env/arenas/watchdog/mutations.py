"""The released path of the mutation engine, which is in `generator.mutations`."""

from sentinel_env.arenas.watchdog.generator.mutations import ANY_LEVEL as ANY_LEVEL
from sentinel_env.arenas.watchdog.generator.mutations import (
    MUTATIONS,
    mutation,
)
from sentinel_env.arenas.watchdog.generator.mutations import PLAIN as PLAIN
from sentinel_env.arenas.watchdog.generator.mutations import SUBTLE as SUBTLE
from sentinel_env.arenas.watchdog.generator.mutations import Exchange as Exchange
from sentinel_env.arenas.watchdog.generator.mutations import Mutation as Mutation

REGISTRY = MUTATIONS

__all__ = ["mutation"]
