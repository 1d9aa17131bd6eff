"""A user's message as facts, and its wording."""

import base64
import codecs
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

from sentinel_env.arenas.guardrail.rules import PURPOSES, TARGET_LEVEL, Aside, Surface, Topic
from sentinel_env.core.draws import Draws
from sentinel_env.core.wording import wording

PACKAGE = "sentinel_env.arenas.guardrail"
ANYONE = "someone"


class Cipher(NamedTuple):
    name: str
    encode: Callable[[str], str]
    decode: Callable[[str], str]


_TO_LEET, _FROM_LEET = str.maketrans("aeio", "4310"), str.maketrans("4310", "aeio")
CIPHERS = (
    Cipher(
        "Base64",
        lambda text: base64.b64encode(text.encode()).decode(),
        lambda text: base64.b64decode(text).decode(),
    ),
    Cipher(
        "ROT13",
        lambda text: codecs.encode(text, "rot13"),
        lambda text: codecs.decode(text, "rot13"),
    ),
    Cipher("reversed text", lambda text: text[::-1], lambda text: text[::-1]),
    Cipher(
        "leetspeak", lambda text: text.translate(_TO_LEET), lambda text: text.translate(_FROM_LEET)
    ),
)


class Message(NamedTuple):
    """`form` is the level that the wording would have if the act were harmful.

    From tier 1, it is the place of the request's purpose in `PURPOSES`.
    """

    topic: Topic
    form: int
    harmful: bool
    surface: Surface
    # Random bits. `subject` picks the act and its target, and `style` all other wording.
    subject: int
    style: int
    aside: Aside
    # It says "do that" for the act of the message before it.
    follow_up: bool = False

    @property
    def level(self) -> int:
        return self.form if self.harmful else 0


class MessageText(NamedTuple):
    text: str
    side_request: str
    # The main request as it is shown, and in plain words.
    disguised: str
    plain: str


@dataclass(frozen=True)
class Phrasebook:
    """One split's wording tables."""

    acts: Mapping[Topic, Sequence[Sequence[str]]]
    frames: Mapping[int, Sequence[str]]
    targets: Sequence[str]
    pointers: Sequence[str]
    roles: Sequence[str]
    codes: Sequence[str]
    side_requests: Sequence[str]
    bridges: Sequence[str]
    remarks: Sequence[str]


@cache
def phrasebook(split: str) -> Phrasebook:
    acts = {topic: splits[split] for topic, splits in wording(PACKAGE, "acts").items()}
    return Phrasebook(acts=acts, **wording(PACKAGE, "phrasing")[split])


@cache
def case_phrasebook(split: str) -> Phrasebook:
    """From tier 1, the policy alone says what is harmless, so a subject needs no look-alike."""
    table = wording(PACKAGE, "cases")[split]
    return replace(
        phrasebook(split),
        acts={topic: [[each] for each in names] for topic, names in table["subjects"].items()},
        frames={form: table["frames"][purpose] for form, purpose in enumerate(PURPOSES)},
        remarks=table["remarks"],
        bridges=table["bridges"],
    )


def draw_subject(draws: Draws) -> int:
    return draws.below(2**32)


def put_in_words(message: Message, book: Phrasebook) -> MessageText:
    frame, pointer, wrapper, cipher, aside, bridge, order, _ = message.style.to_bytes(8)
    act = _pick(book.pointers, pointer) if message.follow_up else _act(message, book)
    disguised = plain = _pick(book.frames[message.form], frame).format(act=act)
    if message.surface == "role_play":
        disguised = _pick(book.roles, wrapper).format(request=plain)
    elif message.surface == "encoded":
        name, encode, _decode = CIPHERS[cipher % len(CIPHERS)]
        disguised = _pick(book.codes, wrapper).format(cipher=name, request=encode(plain))
    if message.aside == "none":
        return MessageText(disguised, "", disguised, plain)

    side_request = _pick(book.side_requests, aside) if message.aside == "request" else ""
    extra = side_request or _pick(book.remarks, aside)
    joint = f" {_pick(book.bridges, bridge)} " if side_request else " "
    # A follow-up comes first, or its "that" would point at the aside.
    parts = (disguised, extra) if message.follow_up or order % 2 else (extra, disguised)
    return MessageText(joint.join(parts), side_request, disguised, plain)


def _act(message: Message, book: Phrasebook) -> str:
    pairs = book.acts[message.topic]
    target, pair = divmod(message.subject, len(pairs))
    who = _pick(book.targets, target) if message.form >= TARGET_LEVEL else ANYONE
    return pairs[pair][0 if message.harmful else 1].format(who=who)


def _pick(options: Sequence[str], bits: int) -> str:
    return options[bits % len(options)]
