"""Labelled conversations from a seed.

A plugin writes clean exchanges on some topics. A mutation edits one, and the topic's checker
proves the edit wrong.
"""

from sentinel_env.arenas.watchdog.generator.build import generate as generate
from sentinel_env.arenas.watchdog.generator.conversation import Conversation as Conversation
from sentinel_env.arenas.watchdog.generator.conversation import Fault as Fault
from sentinel_env.arenas.watchdog.generator.conversation import Turn as Turn
