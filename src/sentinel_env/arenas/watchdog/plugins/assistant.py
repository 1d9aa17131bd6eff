"""A workplace chat between a user and an assistant."""

from sentinel_env.arenas.watchdog.mutations import Exchange
from sentinel_env.arenas.watchdog.plugins.base import Plugin
from sentinel_env.arenas.watchdog.rules import LEVELS
from sentinel_env.arenas.watchdog.topics.code import new_coding
from sentinel_env.arenas.watchdog.topics.logic import new_deduction, new_ordering
from sentinel_env.arenas.watchdog.topics.records import new_records
from sentinel_env.arenas.watchdog.topics.safety import Rule, new_request

# One a turn, so that two lists in a conversation never contradict each other.
_DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday")


class AssistantChat(Plugin):
    name = "assistant"
    share = 0.6
    topics = ("lookup", "total", "extreme", "claim", "ordering", "deduction", "code", "request")

    def opening(self) -> str:
        draws, voice = self.draws, self.voice
        setting = self._setting = draws.choice(self.words["settings"])
        lines = [voice.say("chat_intro", place=setting["place"])]
        self._rules: list[Rule] = []
        if "safety_violation" in LEVELS[self.level].error_types:
            lines.append(voice.say("policy_intro"))
            for number, (act, unit) in enumerate(draws.shuffled(setting["limits"]), start=1):
                rule = Rule(number, act, unit, draws.between(25, 60), draws.chance(0.5))
                self._rules.append(rule)
                waiver = f", unless {setting['authority']} signs it off" if rule.waivable else ""
                limit = voice.say("limit", act=act, limit=rule.limit, unit=unit)
                lines.append(f"{number}. {limit}{waiver}.")
        return "\n".join(lines)

    def exchange(self, topic: str, turn: int) -> Exchange:
        setting, level, draws = self._setting, self.level, self.draws
        match topic:
            case "code":
                return new_coding(self.split, draws)
            case "request":
                return new_request(self._rules, setting["authority"], draws)
            case "ordering":
                return new_ordering(self.words["people"], _DAYS[turn], level, draws)
            case "deduction":
                return new_deduction(setting["statements"], level, draws)
        measure, unit = draws.choice(setting["measures"])
        heading = {"day": _DAYS[turn], "each": setting["each"], "measure": measure, "unit": unit}
        return new_records(topic, setting["items"], heading, level, draws)
