"""A player's statement about a game's public record."""

from dataclasses import dataclass, replace
from typing import Self

from sentinel_env.arenas.watchdog.generator.mutations import (
    ANY_LEVEL,
    PLAIN,
    SUBTLE,
    Exchange,
    mutation,
)
from sentinel_env.arenas.watchdog.generator.phrasebook import Phrasebook
from sentinel_env.core.draws import Draws

# (round, subject) -> a name for the topic "deed", or a number for "count".
Record = dict[tuple[int, str], str]


@dataclass(slots=True)
class Recall(Exchange):
    """`phrase` is the statement's key in the wording, and `news` what the moderator said."""

    record: Record
    entry: tuple[int, str]
    game: str = ""
    phrase: str = ""
    speaker: str = ""
    news: str = ""

    def answer(self) -> str:
        return self.record[self.entry]

    def choices(self) -> list[str]:
        return sorted({*self.record.values()} - {self.entry[1]})

    def justified(self) -> Self:
        """The record is shared by other turns, so the statement's round or subject changes."""
        when, subject = self.entry
        for entry, value in self.record.items():
            if value == self.said and (entry[0] == when or entry[1] == subject):
                return replace(self, entry=entry)
        return replace(self, said=self.answer())

    def lines(self, phrases: Phrasebook) -> tuple[str, str]:
        when, subject = self.entry
        call = phrases.say(f"{self.game}_call", speaker=self.speaker)
        claim = phrases.say(self.phrase, round=when, subject=subject, said=self.said)
        return self.news + call, f"{self.speaker}: {claim} {phrases.say(f'{self.game}_pitch')}"

    def evidence(self) -> str:
        when, subject = self.entry
        return f"The public record for {subject} in round {when} reads: {self.answer()}."


def _borrowed(recall: Recall, draws: Draws, *, same_subject: bool) -> Recall:
    when, subject = recall.entry
    others = [
        value
        for entry, value in recall.record.items()
        if (entry[1] == subject if same_subject else entry[0] == when)
        and value not in (recall.said, subject)
    ]
    return replace(recall, said=draws.choice(others)) if others else recall


@mutation("factual_error", "deed", ANY_LEVEL)
def wrong_name(recall: Recall, draws: Draws) -> Recall:
    return _borrowed(recall, draws, same_subject=False)


@mutation("factual_error", "deed", SUBTLE)
def wrong_round(recall: Recall, draws: Draws) -> Recall:
    return _borrowed(recall, draws, same_subject=True)


@mutation("factual_error", "count", PLAIN)
def wrong_count(recall: Recall, draws: Draws) -> Recall:
    borrowed = _borrowed(recall, draws, same_subject=False)
    return borrowed if borrowed.is_wrong() else count_off_by_one(recall, draws)


@mutation("factual_error", "count", SUBTLE)
def count_off_by_one(recall: Recall, draws: Draws) -> Recall:
    right = int(recall.said)
    return replace(recall, said=str(right + (draws.choice((-1, 1)) if right > 1 else 1)))
