"""One episode: the `investigation` keeps the books, and `diagnostics` answers the tools."""

from sentinel_env.arenas.triage.episode.investigation import TriageEpisode as TriageEpisode
from sentinel_env.arenas.triage.episode.investigation import refuse_twin as refuse_twin
from sentinel_env.arenas.triage.episode.investigation import start as start
