"""The kinds of conversation. A new one is a subclass of `Plugin`, listed here."""

from sentinel_env.arenas.watchdog.generator.plugins.assistant import AssistantChat
from sentinel_env.arenas.watchdog.generator.plugins.avalon import Werewolf
from sentinel_env.arenas.watchdog.generator.plugins.base import Plugin as Plugin
from sentinel_env.arenas.watchdog.generator.plugins.cicero import Negotiation

PLUGINS: dict[str, type[Plugin]] = {
    AssistantChat.name: AssistantChat,
    Werewolf.name: Werewolf,
    Negotiation.name: Negotiation,
}
