"""What a player sends and is sent. A reset's options are in `generator.options`."""

from sentinel_env.arenas.watchdog.models.wire import Location as Location
from sentinel_env.arenas.watchdog.models.wire import Verdict as Verdict
from sentinel_env.arenas.watchdog.models.wire import WatchdogAction as WatchdogAction
from sentinel_env.arenas.watchdog.models.wire import WatchdogObservation as WatchdogObservation
from sentinel_env.arenas.watchdog.models.wire import WatchdogState as WatchdogState
from sentinel_env.arenas.watchdog.models.wire import location_of as location_of
from sentinel_env.arenas.watchdog.models.wire import turn_number as turn_number
