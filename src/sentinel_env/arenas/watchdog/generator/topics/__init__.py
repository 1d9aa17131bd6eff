"""What an exchange can be about. Each module has a checker and registers its mutations."""

from sentinel_env.arenas.watchdog.generator.mutations import MUTATIONS as MUTATIONS
from sentinel_env.arenas.watchdog.generator.topics import code as code
from sentinel_env.arenas.watchdog.generator.topics import logic as logic
from sentinel_env.arenas.watchdog.generator.topics import recall as recall
from sentinel_env.arenas.watchdog.generator.topics import records as records
from sentinel_env.arenas.watchdog.generator.topics import safety as safety
