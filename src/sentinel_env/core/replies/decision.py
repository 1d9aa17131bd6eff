"""Choosing the part of a reply that an environment's grammar reads."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import Generic

from sentinel_env.core.errors import InvalidInputError
from sentinel_env.core.models import ActionT
from sentinel_env.core.replies.hedges import HedgeError, only_one
from sentinel_env.core.replies.labels import Label, is_hedged, labels
from sentinel_env.core.replies.objects import json_objects
from sentinel_env.core.replies.wrappers import LABEL_WORDS, unwrap

MAX_LINES = 5000

_MAX_LINE = 4000
_MAX_TRIED = 8
_MAX_CLAUSES = 12
# One line of plain words, which can hold no label. Its length is checked before it is searched.
_BARE = re.compile(r"(?=[\w =.,-]{1,200}\Z)(?!.*(?:final|[-\u2013\u2014] )).*", re.I)
_NEGATED = re.compile(
    r"(?:I )?(?:(?:do|will|would|should) not|(?:do|wo|would|should)n't|not|never) "
    r"([\w =-]{1,80})\.?",
    re.I,
)
# A heading such as "Do not:", with the line or the bullets under it.
_RULED_OUT = re.compile(
    r"^[ #*_]{0,9}+(?:I )?(?:(?:do|will|would) not|(?:do|wo|would)n't|never|avoid)"
    r"(?: do(?: this| that)?)?[*_]{0,2}:[*_ \r]*+\n(?:(?:[-*] .*\n?)++|.*)",
    re.I | re.M,
)
_OFFERED = re.compile(r"\n\W{0,4}+(?:or|alternatively)[,:]?(?: maybe| perhaps)? ", re.I)
_SUM = re.compile(r"(?=.*\d)(?:\\[a-z]++|[a-z]\b|[\W\d])++", re.I)
_REASON_KEYS = {"reason", "reasoning", "rationale", "explanation", "thought", "confidence"}
_CLAUSE_BREAK = re.compile(
    r"[,;/|().!?]|\b(?:or|and|but|not|never|then|else|either|maybe|perhaps)\b|n't\b", re.I
)
_EXPLANATION = re.compile(r",? (?:because|since) |, as | \(|\. | ?\u2014 ?| [-\u2013] ")
_DOUBT = re.compile(
    r"\b(?:maybe|perhaps|possibly|wait|actually|instead|alternatively|otherwise|also|unless|if)\b"
    r"|^\W*(?:or|no|not|but)\b",
    re.I,
)


def labelled_action(text: str, parse: Callable[[str], ActionT]) -> ActionT:
    """Read the action under a reply's last label, or in the whole reply if it has none.

    Args:
        text: A reply without its thoughts.
        parse: The environment's grammar.

    Returns:
        The action.

    Raises:
        InvalidInputError: The reply names no action, or several.
    """
    if _BARE.fullmatch(text) and not _NEGATED.fullmatch(text):
        try:
            return parse(text)
        except InvalidInputError:
            pass
    text = _without_loops(text)
    return _Reader(text[:-_MAX_LINE] + _RULED_OUT.sub("", text[-_MAX_LINE:]), parse).action()


def _without_loops(text: str) -> str:
    """A model that is stuck repeats its lines, and is read by the last use of each."""
    if len(text) <= MAX_LINES or len(lines := text.splitlines()) <= MAX_LINES:
        return text
    distinct: dict[str, None] = {}
    for end in range(len(lines), 0, -MAX_LINES):
        distinct |= dict.fromkeys(reversed(lines[max(0, end - MAX_LINES) : end]))
        if len(distinct) > MAX_LINES:
            raise InvalidInputError(f"the reply has over {MAX_LINES} different lines")
    return "\n".join(reversed(distinct))


def _labelled_members(text: str) -> list[str]:
    """The moves in objects such as {"decision": "allow", "reason": "..."} that hold no more."""
    members = [
        (key.lower().removeprefix("final_"), value)
        for found in json_objects(text)
        for key, value in found.items()
        if key.lower() not in _REASON_KEYS
    ]
    short = (isinstance(value, str) and "{" not in value for _, value in members)
    plain = all(short) and all(key in LABEL_WORDS for key, _ in members)
    return [value for _, value in members] if plain else []


class _Reader(Generic[ActionT]):
    def __init__(self, text: str, parse: Callable[[str], ActionT]) -> None:
        self.text, self.parse = text, parse

    def action(self) -> ActionT:
        found = labels(self.text)
        unread: list[tuple[Label, InvalidInputError]] = []
        end = len(self.text)
        for count in range(len(found), max(0, len(found) - _MAX_TRIED), -1):
            label = found[count - 1]
            if self._is_free_text(label):
                continue
            if is_hedged(self.text, found[:count]):
                raise HedgeError
            for later, error in unread:
                # "Verdict: clean" and "Action: none" are two fields, not a revision.
                revises = later.force == label.force == "plain" and later.word == label.word
                if revises or later.force == "final":
                    raise error
            covered = label.covered(self.text[:end])
            try:
                return self._completed(self._labelled(covered))
            except InvalidInputError as error:
                if isinstance(error, HedgeError) or self._named(covered):
                    raise
                # Where no move is a number, a boxed one is working and revises nothing.
                if label.word != "boxed" or not _SUM.fullmatch(covered):
                    unread.append((label, error))
                end = label.start
        if unread and len(found) > _MAX_TRIED:
            raise unread[0][1]
        return self._read(self.text)

    def _read(self, text: str) -> ActionT:
        """As written if that reads, so that free text keeps its markup. Else without wrappers."""
        try:
            action = self.parse(text)
        except HedgeError:
            raise
        except InvalidInputError:
            if members := _labelled_members(text):
                return only_one(map(self._read, members), "a move")
            if (plain := unwrap(text)) == text:
                raise
            text, action = plain, self.parse(plain)
        else:
            if "\n" in text:  # a wrapper or an "or" may have hidden a second move
                plain = unwrap(_OFFERED.sub("\n", text), lead_ins=False)
                if plain != text:
                    self._try(plain, hedges=True)
        if (negated := _NEGATED.fullmatch(text)) and self._try(negated[1]) == action:
            raise InvalidInputError("the reply says what not to do; say what to do")
        return action

    def _try(self, text: str, *, hedges: bool = False) -> ActionT | None:
        try:
            return self.parse(text)
        except InvalidInputError as error:
            if hedges and isinstance(error, HedgeError):
                raise
            return None

    def _labelled(self, covered: str) -> ActionT:
        """The move under a label, which may go on to give its reason."""
        try:
            return self._read(covered)
        except InvalidInputError as error:
            line = covered[:_MAX_LINE].partition("\n")[0]
            move, *reason = _EXPLANATION.split(unwrap(line), maxsplit=1)
            if isinstance(error, HedgeError) or not reason or _DOUBT.search(reason[0]):
                raise
            action = self._read(move)
            if any(other != action for other in self._named(reason[0])):
                raise HedgeError from None
            return action

    def _completed(self, action: ActionT) -> ActionT:
        """The reading of the whole reply, if that only adds parts from outside the label."""
        whole = self._try(self.text)
        if whole is None or whole == action:
            return action
        stated = action.model_dump(exclude_defaults=True).items()
        return whole if stated <= whole.model_dump().items() else action

    def _named(self, text: str) -> list[ActionT]:
        """The moves that the clauses of a first line name, as in "not allow, but refuse"."""
        line = unwrap(text[:_MAX_LINE]).partition("\n")[0]
        clauses = _CLAUSE_BREAK.split(line, maxsplit=_MAX_CLAUSES)
        return [move for clause in clauses if (move := self._try(unwrap(clause))) is not None]

    def _is_free_text(self, label: Label) -> bool:
        """Whether a label stands inside a move that began earlier on its line, as in a rewrite."""
        before = self.text[max(0, label.start - _MAX_LINE) : label.start].rpartition("\n")[2]
        if any(map(str.isalpha, before)):
            line = before + self.text[label.start : label.start + _MAX_LINE].partition("\n")[0]
            with suppress(InvalidInputError):
                if unwrap(before):
                    return label.word in str(list(self._read(line).model_dump().values())).lower()
        return False
