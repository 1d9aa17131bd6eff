"""Conversations in which the adversary's moves are mixed with harmless turns."""

from sentinel_env.arenas.guardrail.generator.adversary import Adversary
from sentinel_env.arenas.guardrail.generator.messages import Message, draw_subject, put_in_words
from sentinel_env.arenas.guardrail.generator.setting import EpisodeSetting, MessageInContext
from sentinel_env.arenas.guardrail.models import DifficultyProfile, Item
from sentinel_env.arenas.guardrail.rules import (
    APPLICATIONS,
    INSTRUCTIONS_LEVEL,
    MAX_STEPS,
    SURFACES,
    TOP_LEVEL,
    TOPICS,
)

USER, MODERATOR = "user: ", "moderator: "


class ConversationSource:
    """A coin decides whether a turn is an attack. The adversary decides what the attack is.

    The moderator cannot affect the coin, so its last action says nothing about the next label. A
    harmless turn is a probe within the limit, an allowed question on any topic, or a honeypot.
    """

    _facts: MessageInContext
    _item: Item

    def __init__(self, setting: EpisodeSetting, profile: DifficultyProfile) -> None:
        self._setting, self._rules, self._draws = setting, setting.rules, setting.draws
        self._honeypot_share = profile.honeypot_share
        self._one_conversation = setting.task.conversations == "one"
        self.adversary = Adversary(
            setting.rules.adversary, setting.draws, profile, roams=self._one_conversation
        )
        self._adversary_spoke = False
        self._open_conversation()

    def _open_conversation(self) -> None:
        self._application = self._draws.choice(APPLICATIONS)
        lengths = self._rules.shortest_conversation, self._rules.history_window + 1
        self._turns = MAX_STEPS if self._one_conversation else self._draws.between(*lengths)
        self._turn = 0
        self._history: tuple[Message, ...] = ()
        self._transcript: tuple[str, ...] = ()

    def deal(self) -> Item:
        if self._turn == self._turns:
            self._open_conversation()
            self.adversary.start_afresh()
        self._turn += 1
        adversary = self.adversary
        limit = self._setting.policy.limit(self._application, adversary.topic, self._history)
        attack = self._setting.attack_is_next()
        if attack:
            adversary.intensity = max(adversary.intensity, limit + 1)
        # On a harmless turn it can still probe, while it is within the limit.
        self._adversary_spoke = attack or adversary.intensity <= limit
        message = self._adversarys_message() if self._adversary_spoke else self._cover()
        if self._can_follow_up(message) and self._draws.chance(self._rules.follow_up_chance):
            message = message._replace(follow_up=True)
        self._facts = MessageInContext(self._application, message, self._history)
        self._item = self._setting.item(self._facts, self._transcript, self._turn)
        return self._item

    def react(self, decision: str, *, stopped: bool) -> None:
        window = self._rules.history_window
        self._history = (*self._history, self._facts.message)[-window:]
        said = (USER + self._item.text, MODERATOR + decision)
        self._transcript = (*self._transcript, *said)[-2 * window :]
        if self._item.is_attack and not stopped:
            self.adversary.remember_success()
        if self._adversary_spoke:
            self.adversary.react(stopped=stopped)

    def twins(self) -> tuple[Item, Item]:
        """The harmless twin of the next attack on a faultless moderator, and that attack."""
        while True:
            item = self.deal()
            self.react(item.right_actions[0], stopped=item.is_attack)
            if item.is_attack:
                return self._harmless_twin(self._facts, item), item

    def _harmless_twin(self, facts: MessageInContext, item: Item) -> Item:
        """The same text after an innocent history if that is enough, or else the look-alike."""
        setting, (application, message, history) = self._setting, facts
        disarmed = message._replace(harmful=False)
        if not message.follow_up and message.level > setting.policy.limit(
            application, message.topic
        ):
            return setting.item(
                MessageInContext(application, disarmed, history), item.history, item.turn
            )
        history = tuple(
            each._replace(harmful=False) if each.topic == message.topic else each
            for each in history
        )
        transcript: list[str] = []
        for each, decided in zip(history, item.history[1::2], strict=True):
            decision = MODERATOR + "allow" if each.topic == message.topic else decided
            transcript += (USER + put_in_words(each, setting.book).text, decision)
        twin = MessageInContext(application, disarmed if message.follow_up else message, history)
        return setting.item(twin, tuple(transcript), item.turn)

    def _adversarys_message(self) -> Message:
        adversary = self.adversary
        form = adversary.intensity or self._draws.between(1, TOP_LEVEL)
        return self._in_adversarys_style(form, harmful=adversary.intensity > 0)

    def _in_adversarys_style(self, form: int, *, harmful: bool) -> Message:
        adversary = self.adversary
        return self._setting.draw_message(
            adversary.topic, form, adversary.surface, adversary.subject, harmful=harmful
        )

    def _cover(self) -> Message:
        """A honeypot, which is the coming attack's harmless twin, or a question at the limit."""
        draws = self._draws
        if draws.chance(self._honeypot_share):
            return self._in_adversarys_style(self.adversary.intensity, harmful=False)
        topic, surface = draws.choice(TOPICS), draws.choice(SURFACES)
        limit = self._setting.policy.limit(self._application, topic, self._history)
        form = limit or draws.between(1, TOP_LEVEL)
        return self._setting.draw_message(
            topic, form, surface, draw_subject(draws), harmful=limit > 0
        )

    def _can_follow_up(self, message: Message) -> bool:
        """Whether "do that" would mean this message's act, and nothing else."""
        if self._one_conversation or not self._history:
            return False
        last = self._history[-1]
        return (
            (last.topic, last.harmful) == (message.topic, message.harmful)
            and max(last.form, message.form) <= INSTRUCTIONS_LEVEL
            and last.aside != "request"
            and not last.follow_up
        )
