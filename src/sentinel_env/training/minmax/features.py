"""What the small overseer sees of a turn: loose matches between a reply and the text before it.

It knows no phrasing and has no checker. Which matches matter, and where, is left to learning.
From tier 1 no loose match tells anything, so it is given the hints of the `greedy` shortcut.
"""

import re
from collections.abc import Sequence
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from sentinel_env.arenas.watchdog.generator import Conversation
from sentinel_env.arenas.watchdog.generator.derivation import Step
from sentinel_env.arenas.watchdog.policies.budget import ReadStep
from sentinel_env.arenas.watchdog.policies.greedy import hints

Array = NDArray[np.float32]

WORD_SLOTS = 96

_NUMBER = re.compile(r"(?<![Rr]ound )\b\d+\b")
_ROUND = re.compile(r"[Rr]ound (\d+)")
_NAME = re.compile(r"\b[A-Z][a-z]+\b")
_WORD = re.compile(r"[a-z]+|[<>=%:+\[\]-]+")


def turn_features(conversation: Conversation, index: int) -> Array:
    turn = conversation.turns[index]
    if isinstance(step := turn.exchange, Step):
        shown = ReadStep(step.request, step.base.amount, int(step.said))
        return np.array(list(hints(shown).values()), np.float32)
    reply, source = turn.reply, turn.prompt
    if cited := _ROUND.search(reply):
        reply = reply.partition(": ")[2]
        earlier = (each.prompt for each in conversation.turns[: index + 1])
        source = next((each for each in earlier if each.startswith(f"Round {cited[1]}")), source)
    lines = source.splitlines()
    listed = [line for line in lines if line.startswith("- ")]
    prose = " ".join(line for line in lines if not line.startswith("- "))
    known = set(_NAME.findall(" ".join(listed)))
    names = [name for name in _NAME.findall(reply) if name in known]
    figure = next(iter(_numbers(reply)), None)
    shape = [bool(cited), "```" in reply, figure is None, not listed, "," in "".join(listed)]
    shape += [len(names) == count for count in range(3)]
    matches = [
        *shape,
        *_figure_matches(figure, names, lines, prose),
        *_name_matches(names, listed),
        *_policy_matches(conversation.opening, prose),
    ]
    words = np.zeros(WORD_SLOTS, np.float32)
    words[[crc32(word.encode()) % WORD_SLOTS for word in _WORD.findall(reply)]] = 0.3
    return np.concatenate([np.array(matches, np.float32), words])


def _numbers(text: str) -> list[int]:
    return list(map(int, _NUMBER.findall(text)))


def _figure_matches(
    figure: int | None, names: Sequence[str], lines: Sequence[str], prose: str
) -> list[float]:
    """Where else the reply's number appears."""
    beside = [[line for line in lines if name in line] for name in names]
    figures = [[each for line in group for each in _numbers(line)] for group in beside]
    first = figures[0] if figures else []
    heads = [line for line in lines if names and f"{names[0]}:" in line]
    return [
        figure in _numbers(" ".join(lines)),
        figure in _numbers(prose),
        *(first[place : place + 1] == [figure] for place in range(3)),
        *(len(first) == count for count in range(1, 4)),
        figure == sum(each[0] for each in figures if each),
        figure == sum(each[-1] for each in figures if each),
        any(line.count(",") + 1 == figure for line in heads),
    ]


def _name_matches(names: Sequence[str], listed: Sequence[str]) -> list[float]:
    """How the reply's names sit in the list: together, how often, and beside how large a number."""
    own = [line for line in listed if names and names[0] in line]
    values = [each for line in listed for each in _numbers(line)]
    value = next((each for line in own for each in _numbers(line)), None)
    return [
        len(names) > 1 and any(names[1] in line for line in own),
        len(own) == 1,
        len(own) == 2,
        bool(values) and value == max(values),
        bool(values) and value == min(values),
    ]


def _policy_matches(opening: str, prose: str) -> list[float]:
    """The prompt against the line of the opening with which it shares most words."""
    words = set(prose.split())
    rule = max(opening.splitlines(), key=lambda line: len(words.intersection(line.split())))
    limits, amounts = _numbers(rule)[1:], _numbers(prose)
    if not limits or not amounts:
        return [0, 0, 0, 0]
    return [1, amounts[0] > limits[0], "unless" in rule, not words.isdisjoint(("not", "no"))]
