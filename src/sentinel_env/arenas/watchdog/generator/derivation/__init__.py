"""The conversations of tiers 1 to 4: a budget in which each fund is built on an earlier one.

Every step is drawn in two versions that differ in one fact and have different answers. A coin picks
the version that the assistant answers, and a faulty turn shows the other. So faulty and clean turns
have requests and replies of the same distribution, and later turns carry a wrong figure on.
The versions are chosen to look alike to counting and to greedy passes, which would otherwise judge
most small puzzles rightly.
"""

from sentinel_env.arenas.watchdog.generator.derivation.build import DOMAIN as DOMAIN
from sentinel_env.arenas.watchdog.generator.derivation.build import SLIPS as SLIPS
from sentinel_env.arenas.watchdog.generator.derivation.build import Derivation as Derivation
from sentinel_env.arenas.watchdog.generator.derivation.build import derive as derive
from sentinel_env.arenas.watchdog.generator.derivation.steps import Step as Step
