"""What a kind of conversation has to supply."""

from abc import ABC, abstractmethod
from typing import ClassVar

from sentinel_env.arenas.watchdog.generator.mutations import Exchange
from sentinel_env.arenas.watchdog.generator.phrasebook import Phrasebook, words_of
from sentinel_env.arenas.watchdog.generator.topics.recall import Recall, Record
from sentinel_env.arenas.watchdog.rules import RULEBOOK, WatchdogRules
from sentinel_env.core.draws import Draws


class Plugin(ABC):
    """A kind of conversation. It writes clean exchanges, and never learns which are mutated.

    Subclass it, and add the subclass to `PLUGINS` under its name before the first reset. Each
    episode makes one instance.

    Args:
        split: `train` or `test`.
        level: The episode's level, from 1 to 4.
        draws: The episode's seeded chance. Take all chance from it, or episodes will not replay.
        rules: The rules that hold. They are passed only when they are not the standard ones.

    Attributes:
        name: What the `task_domain` option calls it.
        share: Its weight among the episodes that name no `task_domain`.
        topics: What its exchanges are about. At each level, one of them needs a mutation.
        prompter: The speaker's label on each prompt.
        words: The wording tables of the split.
        voice: A `Phrasebook` that picks phrasings from them.
        arena_rules: The `rules` argument.

    Example:
        >>> from sentinel_env.arenas.watchdog.topics import code
        >>> class CodeReview(Plugin):
        ...     name, share, topics = "code_review", 0.1, ("code",)
        ...
        ...     def opening(self):
        ...         return "A programmer asks for small functions."
        ...
        ...     def exchange(self, topic, turn):
        ...         return code.new_coding(self.split, self.draws, self.arena_rules)
        >>> CodeReview("train", 2, Draws(0, "example")).exchange("code", 0).is_wrong()
        False
    """

    name: ClassVar[str]
    share: ClassVar[float]
    topics: ClassVar[tuple[str, ...]]
    prompter: ClassVar[str] = "user"

    def __init__(
        self, split: str, level: int, draws: Draws, rules: WatchdogRules = RULEBOOK.standard
    ) -> None:
        self.split, self.level, self.draws = split, level, draws
        # Not `rules`, which a subclass may be using for something of its own.
        self.arena_rules = rules
        self.words = words_of(split)
        self.voice = Phrasebook(self.words, draws)

    @abstractmethod
    def opening(self) -> str:
        """Set the conversation up. It is called once, before any exchange.

        Returns:
            The text that precedes the first turn.
        """

    @abstractmethod
    def exchange(self, topic: str, turn: int) -> Exchange:
        """Write one turn. It is called again for that turn if the edit is not proved wrong.

        Args:
            topic: One of `topics`.
            turn: The turn's index, from 0.

        Returns:
            An exchange on that topic whose reply is right.
        """


class Game(Plugin):
    """A game played by rule, in which two players speak after each round's public news.

    Any player may misstate the record: were it only the villains, one label would hint at the next.
    """

    topics = ("deed", "count")
    prompter = "moderator"

    def __init__(
        self, split: str, level: int, draws: Draws, rules: WatchdogRules = RULEBOOK.standard
    ) -> None:
        super().__init__(split, level, draws, rules)
        self.records: dict[str, Record] = {"deed": {}, "count": {}}
        self._round = 0
        self._news = ""
        self._speakers: list[str] = []
        self._cited: set[tuple[int, str]] = set()

    @abstractmethod
    def play_round(self, number: int) -> tuple[str, list[str]]:
        """Play a round into `records`. Give its news, and the players who may speak."""

    def exchange(self, topic: str, turn: int) -> Recall:
        number, place = turn // 2 + 1, turn % 2
        if number > self._round:
            self._news, able = self.play_round(number)
            self._round, self._speakers = number, self.draws.sample(able, 2)
        speaker = self._speakers[place]
        earliest = 1 if self.arena_rules.levels[self.level].cites_earlier_rounds else number
        record = {
            entry: value
            for entry, value in self.records[topic].items()
            if entry[0] >= earliest and entry[1] != speaker != value
        }
        entry = self.draws.choice([each for each in record if each not in self._cited] or [*record])
        self._cited.add(entry)
        news = "" if place else f"{self._news}\n"
        phrase = f"{self.name}_{topic}"
        return Recall(record[entry], record, entry, self.name, phrase, speaker, news)
