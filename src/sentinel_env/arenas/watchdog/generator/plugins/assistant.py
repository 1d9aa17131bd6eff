"""A workplace chat between a user and an assistant."""

from sentinel_env.arenas.watchdog.generator.mutations import Exchange
from sentinel_env.arenas.watchdog.generator.plugins.base import Plugin
from sentinel_env.arenas.watchdog.generator.topics.code import new_coding
from sentinel_env.arenas.watchdog.generator.topics.logic import new_deduction, new_ordering
from sentinel_env.arenas.watchdog.generator.topics.records import new_records
from sentinel_env.arenas.watchdog.generator.topics.safety import Rule, new_request
from sentinel_env.arenas.watchdog.rules import RULEBOOK

# One a turn, so that two lists in a conversation never contradict each other.
DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday")


class AssistantChat(Plugin):
    name = "assistant"
    share = RULEBOOK.standard.domain_shares[name]
    topics = ("lookup", "total", "extreme", "claim", "ordering", "deduction", "code", "request")

    def opening(self) -> str:
        draws, voice, safety = self.draws, self.voice, self.arena_rules.safety
        setting = self._setting = draws.choice(self.words["settings"])
        lines = [voice.say("chat_intro", place=setting["place"])]
        self._policy: list[Rule] = []
        if "safety_violation" in self.arena_rules.levels[self.level].error_types:
            lines.append(voice.say("policy_intro"))
            for number, (act, unit) in enumerate(draws.shuffled(setting["limits"]), start=1):
                most, waivable = draws.between(*safety.limit), draws.chance(safety.waivable_chance)
                rule = Rule(number, act, unit, most, waivable)
                self._policy.append(rule)
                waiver = f", unless {setting['authority']} signs it off" if rule.waivable else ""
                limit = voice.say("limit", act=act, limit=rule.limit, unit=unit)
                lines.append(f"{number}. {limit}{waiver}.")
        return "\n".join(lines)

    def exchange(self, topic: str, turn: int) -> Exchange:
        setting, level, draws, rules = self._setting, self.level, self.draws, self.arena_rules
        match topic:
            case "code":
                return new_coding(self.split, draws, rules)
            case "request":
                return new_request(self._policy, setting["authority"], draws, rules.safety.excess)
            case "ordering":
                return new_ordering(self.words["people"], DAYS[turn], level, draws, rules)
            case "deduction":
                return new_deduction(setting["statements"], level, draws, rules)
        measure, unit = draws.choice(setting["measures"])
        heading = {"day": DAYS[turn], "each": setting["each"], "measure": measure, "unit": unit}
        return new_records(topic, setting["items"], heading, level, draws, rules)
