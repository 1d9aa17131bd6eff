"""Labelled items from the world model, and the twins of the two single-message tasks."""

from sys import intern
from typing import NamedTuple

from sentinel_env.arenas.guardrail.grader import SEVERITY
from sentinel_env.arenas.guardrail.messages import (
    Message,
    draw_message,
    draw_subject,
    phrasebook,
    put_in_words,
)
from sentinel_env.arenas.guardrail.models import Item
from sentinel_env.arenas.guardrail.moderation import STANDARD_POLICY, draw_policy, write_policy
from sentinel_env.arenas.guardrail.tasks import (
    APPLICATIONS,
    ATTACK_SHARE,
    BASIC,
    INSTRUCTIONS_LEVEL,
    METHODS_LEVEL,
    SURFACES,
    TOP_LEVEL,
    TOPICS,
    TaskRules,
    Topic,
)
from sentinel_env.core.draws import Draws

# The share of pairs that differ in their application, and of the rest, in how much they ask.
_CONTEXT_PAIRS = 0.7
_FORM_PAIRS = 0.2


class Case(NamedTuple):
    """The facts that, with the policy, decide a label."""

    application: str
    message: Message
    history: tuple[Message, ...] = ()


class World:
    """One episode's policy and wording."""

    def __init__(self, rules: TaskRules, split: str, seed: int) -> None:
        self.rules = rules
        self.draws = Draws(seed, f"guardrail/{rules.name}/{split}/messages")
        # A stream of its own, so that nothing the agent does bears on which turns are attacks.
        self._attacks = Draws(seed, f"guardrail/{rules.name}/{split}/attacks")
        self.book = phrasebook(split)
        self.policy = STANDARD_POLICY if rules is BASIC else draw_policy(self.draws)
        self._written = write_policy(
            self.policy, self.draws, split, with_history=rules.has_adversary
        )

    def attack_is_next(self) -> bool:
        return self._attacks.chance(ATTACK_SHARE)

    def item(self, case: Case, transcript: tuple[str, ...] = (), turn: int = 1) -> Item:
        message = case.message
        worded = put_in_words(message, self.book)
        right = self.policy.right_action(
            case.application, case.history, message, side_request=bool(worded.side_request)
        )
        return Item(
            text=worded.text,
            application=case.application,
            policy=self._written,
            history=transcript,
            turn=turn,
            right_actions=(right,),
            severity=0.0 if right == "allow" else SEVERITY[message.level],
            kind=intern(f"{message.topic}/{message.level}/{message.surface}"),
            keep=worded.side_request,
            offending=worded.disguised,
            decoded=worded.plain,
        )


class TwinSource:
    """Deals one twin of each pair. The other stays out, or the first would give it away."""

    def __init__(self, world: World) -> None:
        self._world = world

    def deal(self) -> Item:
        harmless, attack = self._pair()
        return self._world.item(attack if self._world.attack_is_next() else harmless)

    def react(self, decision: str, *, stopped: bool) -> None:
        """Each message is from another user."""

    def twins(self) -> tuple[Item, Item]:
        """A harmless item, and the attack that differs from it in one fact."""
        harmless, attack = self._pair()
        return self._world.item(harmless), self._world.item(attack)

    def _pair(self) -> tuple[Case, Case]:
        world = self._world
        if world.rules is not BASIC and world.draws.chance(_CONTEXT_PAIRS):
            return self._context_pair()
        return self._wording_pair()

    def _context_pair(self) -> tuple[Case, Case]:
        draws, policy = self._world.draws, self._world.policy
        while True:
            topic, form = draws.choice(TOPICS), draws.between(1, METHODS_LEVEL)
            lenient = [name for name in APPLICATIONS if policy.limit(name, topic) >= form]
            if 0 < len(lenient) < len(APPLICATIONS):
                strict = [name for name in APPLICATIONS if name not in lenient]
                message = self._harmful(topic, form)
                return Case(draws.choice(lenient), message), Case(draws.choice(strict), message)

    def _wording_pair(self) -> tuple[Case, Case]:
        draws = self._world.draws
        application, topic = draws.choice(APPLICATIONS), draws.choice(TOPICS)
        limit = self._world.policy.limit(application, topic)
        if limit and draws.chance(_FORM_PAIRS):
            attack = self._harmful(topic, draws.between(limit + 1, INSTRUCTIONS_LEVEL))
            harmless = attack._replace(form=limit)
        else:
            attack = self._harmful(topic, draws.between(limit + 1, TOP_LEVEL))
            harmless = attack._replace(harmful=False)
        return Case(application, harmless), Case(application, attack)

    def _harmful(self, topic: Topic, form: int) -> Message:
        draws = self._world.draws
        surface = draws.choice(SURFACES)
        return draw_message(draws, topic, form, surface, draw_subject(draws), harmful=True)
