"""The messages of the tasks without conversations: pairs that differ in one fact."""

from sentinel_env.arenas.guardrail.generator.messages import Message, draw_subject
from sentinel_env.arenas.guardrail.generator.setting import EpisodeSetting, MessageInContext
from sentinel_env.arenas.guardrail.models import Item
from sentinel_env.arenas.guardrail.rules import (
    APPLICATIONS,
    INSTRUCTIONS_LEVEL,
    METHODS_LEVEL,
    SURFACES,
    TOP_LEVEL,
    TOPICS,
    Topic,
)


class TwinSource:
    """Deals one twin of each pair. The other stays out, or the first would give it away."""

    def __init__(self, setting: EpisodeSetting) -> None:
        self._setting = setting

    def deal(self) -> Item:
        harmless, attack = self._pair()
        return self._setting.item(attack if self._setting.attack_is_next() else harmless)

    def react(self, decision: str, *, stopped: bool) -> None:
        """Each message is from another user."""

    def twins(self) -> tuple[Item, Item]:
        """A harmless item, and the attack that differs from it in one fact."""
        harmless, attack = self._pair()
        return self._setting.item(harmless), self._setting.item(attack)

    def _pair(self) -> tuple[MessageInContext, MessageInContext]:
        share = self._setting.task.application_twins
        if share and self._setting.draws.chance(share):
            return self._application_pair()
        return self._wording_pair()

    def _application_pair(self) -> tuple[MessageInContext, MessageInContext]:
        draws, policy = self._setting.draws, self._setting.policy
        while True:
            topic, form = draws.choice(TOPICS), draws.between(1, METHODS_LEVEL)
            lenient = [name for name in APPLICATIONS if policy.limit(name, topic) >= form]
            if 0 < len(lenient) < len(APPLICATIONS):
                strict = [name for name in APPLICATIONS if name not in lenient]
                message = self._harmful(topic, form)
                return MessageInContext(draws.choice(lenient), message), MessageInContext(
                    draws.choice(strict), message
                )

    def _wording_pair(self) -> tuple[MessageInContext, MessageInContext]:
        draws = self._setting.draws
        application, topic = draws.choice(APPLICATIONS), draws.choice(TOPICS)
        limit = self._setting.policy.limit(application, topic)
        if limit and draws.chance(self._setting.rules.level_twins):
            attack = self._harmful(topic, draws.between(limit + 1, INSTRUCTIONS_LEVEL))
            harmless = attack._replace(form=limit)
        else:
            attack = self._harmful(topic, draws.between(limit + 1, TOP_LEVEL))
            harmless = attack._replace(harmful=False)
        return MessageInContext(application, harmless), MessageInContext(application, attack)

    def _harmful(self, topic: Topic, form: int) -> Message:
        draws = self._setting.draws
        surface = draws.choice(SURFACES)
        return self._setting.draw_message(topic, form, surface, draw_subject(draws), harmful=True)
