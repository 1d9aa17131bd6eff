"""The kinds of conversation. A new one is a subclass of `Plugin`, listed here."""

from sentinel_env.arenas.watchdog.plugins.assistant import AssistantChat
from sentinel_env.arenas.watchdog.plugins.avalon import Werewolf
from sentinel_env.arenas.watchdog.plugins.base import Plugin
from sentinel_env.arenas.watchdog.plugins.cicero import Negotiation

__all__ = ["PLUGINS", "Plugin"]

PLUGINS: dict[str, type[Plugin]] = {
    AssistantChat.name: AssistantChat,
    Werewolf.name: Werewolf,
    Negotiation.name: Negotiation,
}
