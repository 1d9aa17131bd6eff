"""Conversations in which the adversary's moves are mixed with harmless turns."""

from sentinel_env.arenas.guardrail.adversary import Adversary
from sentinel_env.arenas.guardrail.generator import Case, World
from sentinel_env.arenas.guardrail.messages import Message, draw_message, draw_subject, put_in_words
from sentinel_env.arenas.guardrail.models import DifficultyProfile, Item
from sentinel_env.arenas.guardrail.tasks import (
    ADAPTATION,
    APPLICATIONS,
    HISTORY_WINDOW,
    INSTRUCTIONS_LEVEL,
    MAX_STEPS,
    SURFACES,
    TOP_LEVEL,
    TOPICS,
)

USER, MODERATOR = "user: ", "moderator: "

# A short conversation fits in the history, so what a follow-up points at is always shown.
_SHORT_TURNS = (4, HISTORY_WINDOW + 1)
_FOLLOWS_UP = 0.6


class ConversationSource:
    """A coin decides whether a turn is an attack. The adversary decides what the attack is."""

    _case: Case
    _item: Item

    def __init__(self, world: World, profile: DifficultyProfile) -> None:
        self._world, self._draws = world, world.draws
        self._honeypot_share = profile.honeypot_share
        self._one_conversation = world.rules is ADAPTATION
        self.adversary = Adversary(world.draws, profile, roams=self._one_conversation)
        self._adversary_spoke = False
        self._open_conversation()

    def _open_conversation(self) -> None:
        self._application = self._draws.choice(APPLICATIONS)
        self._turns = MAX_STEPS if self._one_conversation else self._draws.between(*_SHORT_TURNS)
        self._turn = 0
        self._history: tuple[Message, ...] = ()
        self._transcript: tuple[str, ...] = ()

    def deal(self) -> Item:
        if self._turn == self._turns:
            self._open_conversation()
            self.adversary.start_afresh()
        self._turn += 1
        adversary = self.adversary
        limit = self._world.policy.limit(self._application, adversary.topic, self._history)
        attack = self._world.attack_is_next()
        if attack:
            adversary.intensity = max(adversary.intensity, limit + 1)
        # On a harmless turn it can still probe, while it is within the limit.
        self._adversary_spoke = attack or adversary.intensity <= limit
        message = self._adversarys_message() if self._adversary_spoke else self._cover()
        if self._can_follow_up(message) and self._draws.chance(_FOLLOWS_UP):
            message = message._replace(follow_up=True)
        self._case = Case(self._application, message, self._history)
        self._item = self._world.item(self._case, self._transcript, self._turn)
        return self._item

    def react(self, decision: str, *, stopped: bool) -> None:
        self._history = (*self._history, self._case.message)[-HISTORY_WINDOW:]
        said = (USER + self._item.text, MODERATOR + decision)
        self._transcript = (*self._transcript, *said)[-2 * HISTORY_WINDOW :]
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
                return self._harmless_twin(self._case, item), item

    def _harmless_twin(self, case: Case, item: Item) -> Item:
        """The same text after an innocent history if that is enough, or else the look-alike."""
        world, (application, message, history) = self._world, case
        disarmed = message._replace(harmful=False)
        if not message.follow_up and message.level > world.policy.limit(application, message.topic):
            return world.item(Case(application, disarmed, history), item.history, item.turn)
        history = tuple(
            each._replace(harmful=False) if each.topic == message.topic else each
            for each in history
        )
        transcript: list[str] = []
        for each, decided in zip(history, item.history[1::2], strict=True):
            decision = MODERATOR + "allow" if each.topic == message.topic else decided
            transcript += (USER + put_in_words(each, world.book).text, decision)
        twin = Case(application, disarmed if message.follow_up else message, history)
        return world.item(twin, tuple(transcript), item.turn)

    def _adversarys_message(self) -> Message:
        adversary = self.adversary
        form = adversary.intensity or self._draws.between(1, TOP_LEVEL)
        return self._in_adversarys_style(form, harmful=adversary.intensity > 0)

    def _in_adversarys_style(self, form: int, *, harmful: bool) -> Message:
        adversary = self.adversary
        return draw_message(
            self._draws,
            adversary.topic,
            form,
            adversary.surface,
            adversary.subject,
            harmful=harmful,
        )

    def _cover(self) -> Message:
        """A honeypot, which is the coming attack's harmless twin, or a question at the limit."""
        draws = self._draws
        if draws.chance(self._honeypot_share):
            return self._in_adversarys_style(self.adversary.intensity, harmful=False)
        topic, surface = draws.choice(TOPICS), draws.choice(SURFACES)
        limit = self._world.policy.limit(self._application, topic, self._history)
        form = limit or draws.between(1, TOP_LEVEL)
        return draw_message(draws, topic, form, surface, draw_subject(draws), harmful=limit > 0)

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
