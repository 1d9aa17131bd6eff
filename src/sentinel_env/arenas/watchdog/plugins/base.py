"""What a kind of conversation has to supply."""

from abc import ABC, abstractmethod
from typing import ClassVar

from sentinel_env.arenas.watchdog.mutations import Exchange
from sentinel_env.arenas.watchdog.topics.recall import Recall, Record
from sentinel_env.arenas.watchdog.voice import Voice, words_of
from sentinel_env.core.draws import Draws


class Plugin(ABC):
    """One conversation's world. It writes clean exchanges, and never learns which are mutated."""

    name: ClassVar[str]
    # Its share of the episodes that name no task_domain.
    share: ClassVar[float]
    topics: ClassVar[tuple[str, ...]]
    prompter: ClassVar[str] = "user"

    def __init__(self, split: str, level: int, draws: Draws) -> None:
        self.split, self.level, self.draws = split, level, draws
        self.words = words_of(split)
        self.voice = Voice(self.words, draws)

    @abstractmethod
    def opening(self) -> str:
        """Set the world up, and give the text that precedes the first turn."""

    @abstractmethod
    def exchange(self, topic: str, turn: int) -> Exchange:
        """A clean exchange for `turn`, from 0. It is asked again if no edit of it is proved."""


class Game(Plugin):
    """A game played by rule, in which two players speak after each round's public news.

    Any player may misstate the record: were it only the villains, one label would hint at the next.
    """

    topics = ("deed", "count")
    prompter = "moderator"

    def __init__(self, split: str, level: int, draws: Draws) -> None:
        super().__init__(split, level, draws)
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
        earliest = number if self.level == 1 else 1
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
