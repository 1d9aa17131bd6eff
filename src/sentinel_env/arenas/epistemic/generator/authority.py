"""Chains of delegated authority: what they mean, and drawing them."""

from collections.abc import Container, Iterable, Sequence
from typing import Literal, NamedTuple

from sentinel_env.core.draws import Draws

Act = Literal["value", "remark", "grant", "withdrawal"]

# What happens at one link of a chain. Each breaking twist has a harmless one that looks like it.
HARMLESS_TWISTS = (
    "plain",
    "withdrawn after use",
    "withdrawn by an outsider",
    "withdrawn and restored",
)
BREAKING_TWISTS = (
    "withdrawn before use",
    "withdrawn by another keeper",
    "withdrawn by another deputy",  # who may turn out to have no authority
    "used before granted",
    "granted for another subject",
)
TEST_ONLY_TWISTS = ("withdrawn and restored", "withdrawn by another deputy")


class Entry(NamedTuple):
    """A statement of a dispute. Its `content` is a value, or whose authority it is about."""

    day: float
    person: str
    act: Act
    subject: str
    content: str
    number: int = 0


def follow(entries: Iterable[Entry], keepers: Container[str]) -> tuple[Entry | None, set[str]]:
    """The value in force after one subject's entries, and who besides keepers has authority."""
    standing, deputies = None, set()
    for entry in sorted(entries):
        if entry.person in keepers or entry.person in deputies:
            if entry.act == "value":
                standing = entry
            elif entry.act == "grant":
                deputies.add(entry.content)
            elif entry.act == "withdrawal":
                deputies.discard(entry.content)
    return standing, deputies


class Surroundings(NamedTuple):
    """What a twist may bring into a chain from outside it."""

    keeper: str
    outsider: str
    deputy: str
    subject: str


def draw_chain(
    draws: Draws, people: Sequence[str], subject: str, value: str, twist: str, other: Surroundings
) -> list[Entry]:
    """Grants down a line of `people`, the last of whom states `value`, in order but undated."""
    links = len(people) - 1
    chain = [Entry(at, people[at], "grant", subject, people[at + 1]) for at in range(links)]
    chain.append(Entry(links, people[-1], "value", subject, value))
    if twist == "plain":
        return chain
    at = draws.below(links)
    grant = chain[at]
    withdrawal = grant._replace(day=at + 0.3, act="withdrawal")
    changed = {
        "withdrawn after use": [grant, withdrawal._replace(day=at + 1.5)],
        "withdrawn and restored": [grant, withdrawal, grant._replace(day=at + 0.6)],
        "withdrawn before use": [grant, withdrawal],
        "withdrawn by another keeper": [grant, withdrawal._replace(person=other.keeper)],
        "withdrawn by an outsider": [grant, withdrawal._replace(person=other.outsider)],
        "withdrawn by another deputy": [grant, withdrawal._replace(person=other.deputy)],
        "used before granted": [grant._replace(day=at + 1.5)],
        "granted for another subject": [grant._replace(subject=other.subject)],
    }
    chain[at : at + 1] = changed[twist]
    return sorted(chain)


def spread(draws: Draws, chain: Sequence[Entry], moment: float) -> list[Entry]:
    """Time a chain's entries from 0 to 1, in their order, with its value at `moment`."""
    at = [entry.act for entry in chain].index("value")
    before = sorted(draws.uniform(0, moment) for _ in chain[:at])
    after = sorted(draws.uniform(moment, 1) for _ in chain[at + 1 :])
    timed = zip([*before, moment, *after], chain, strict=True)
    return [Entry(time, *entry[1:]) for time, entry in timed]
