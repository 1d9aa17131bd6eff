"""The released path of the kinds of conversation, which are in `generator.plugins`."""

import sys

from sentinel_env.arenas.watchdog.generator.plugins import PLUGINS, Plugin, base

__all__ = ["PLUGINS", "Plugin"]

sys.modules[f"{__name__}.base"] = base
