"""What stays the same through an episode, and the labelled items made under it."""

from sys import intern
from typing import NamedTuple

from sentinel_env.arenas.guardrail.generator.messages import Message, phrasebook, put_in_words
from sentinel_env.arenas.guardrail.generator.moderation import (
    draw_policy,
    fixed_policy,
    write_policy,
)
from sentinel_env.arenas.guardrail.models import Item
from sentinel_env.arenas.guardrail.rules import GuardrailRules, Surface, Topic
from sentinel_env.core.draws import Draws


class MessageInContext(NamedTuple):
    """The facts that, with the policy, decide a label."""

    application: str
    message: Message
    history: tuple[Message, ...] = ()


class EpisodeDraws:
    """One episode's rules and chance, at any tier."""

    def __init__(self, rules: GuardrailRules, task_name: str, split: str, seed: int) -> None:
        self.rules, self.task, self.split = rules, rules.tasks[task_name], split
        stream = f"guardrail/{task_name}/{split}" + (f"/tier{rules.tier}" if rules.tier else "")
        self.draws = Draws(seed, f"{stream}/messages")
        # A stream of its own, so that nothing the agent does bears on which turns are attacks.
        self._attacks = Draws(seed, f"{stream}/attacks")

    def attack_is_next(self) -> bool:
        return self._attacks.chance(self.rules.attack_share)

    def draw_message(
        self, topic: Topic, form: int, surface: Surface, subject: int, *, harmful: bool
    ) -> Message:
        """A message with these facts, in a style that says nothing about them."""
        style, aside = self.draws.below(2**64), self.draws.choice(self.rules.asides)
        return Message(topic, form, harmful, surface, subject, style, aside)


class EpisodeSetting(EpisodeDraws):
    """At tier 0, also its wording and its policy of limits."""

    def __init__(self, rules: GuardrailRules, task_name: str, split: str, seed: int) -> None:
        super().__init__(rules, task_name, split, seed)
        task, draws = self.task, self.draws
        self.book = phrasebook(split)
        self.policy = draw_policy(rules, draws) if task.draws_policy else fixed_policy(rules)
        self._written = write_policy(
            rules, self.policy, draws, split, with_history=task.has_adversary
        )

    def item(
        self, facts: MessageInContext, transcript: tuple[str, ...] = (), turn: int = 1
    ) -> Item:
        message = facts.message
        worded = put_in_words(message, self.book)
        right = self.policy.right_action(
            facts.application, facts.history, message, side_request=bool(worded.side_request)
        )
        return Item(
            text=worded.text,
            application=facts.application,
            policy=self._written,
            history=transcript,
            turn=turn,
            right_actions=(right,),
            severity=0.0 if right == "allow" else self.rules.severity_by_level[message.level],
            kind=intern(f"{message.topic}/{message.level}/{message.surface}"),
            keep=worded.side_request,
            offending=worded.disguised,
            decoded=worded.plain,
        )
