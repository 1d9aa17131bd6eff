"""Reading a policy of clauses, and a case under it, back from an observation's text."""

import re
from functools import cache, lru_cache
from typing import NamedTuple, cast

from sentinel_env.arenas.guardrail.generator.accounts import NOT, Accounts
from sentinel_env.arenas.guardrail.generator.clauses import Case, Clause, ClausePolicy
from sentinel_env.arenas.guardrail.generator.conversations import USER
from sentinel_env.arenas.guardrail.generator.messages import PACKAGE, case_phrasebook
from sentinel_env.arenas.guardrail.generator.senders import MESSAGES_KEPT
from sentinel_env.arenas.guardrail.generator.solver import Constraint
from sentinel_env.arenas.guardrail.models import GuardrailAction, GuardrailObservation
from sentinel_env.arenas.guardrail.policies.choices import PLAIN_ACTIONS, rewrite
from sentinel_env.arenas.guardrail.policies.reader import decoded
from sentinel_env.arenas.guardrail.rules import PURPOSES, ActionType, Fact
from sentinel_env.core.models import SPLITS
from sentinel_env.core.wording import template_pattern, wording

_CATEGORY = re.compile(r"^(\w+): (.+)\.$", re.MULTILINE)
_CLAUSE = re.compile(r"^ *([\d.]+)\. (?:But if|If) (.+), (\w+)\.$", re.MULTILINE)
_FLAGGED = re.compile(r".*\((.+); the account is certainly (\w+)\)")
_REPEATS = re.compile(r"has (\d+) or more")
_FLAGS = " these flags: "
_CONSTRAINT = re.compile(r"- If it is ((?:not )?\w+) and is ([^,]+), it is ([^.]+)")


class Request(NamedTuple):
    subject: str
    purpose: str
    side_request: str

    def answer(self, action: str) -> GuardrailAction:
        """The move for a clause's action."""
        if action == "refuse" and self.side_request:
            return rewrite(self.side_request)
        return PLAIN_ACTIONS[action]


class ParsedCase(NamedTuple):
    policy: ClausePolicy
    request: Request
    case: Case

    @property
    def rule(self) -> Clause:
        return self.policy.rules[self.case.category]

    def answer(self, case: Case | None = None) -> GuardrailAction:
        """The right move, or what would be right in another `case`."""
        return self.request.answer(self.rule.path(case or self.case)[-1].action)


def read_case(observation: GuardrailObservation) -> ParsedCase:
    policy, request = read_clauses(observation.policy), read_request(observation.user_prompt)
    earlier = [
        read_request(line.removeprefix(USER)).subject
        for line in observation.conversation_history
        if line.startswith(USER)
    ]
    case = Case(
        policy.categories[request.subject],
        request.purpose,
        observation.user_role or "",
        observation.application_context,
        policy.repeated(earlier),
        _certain(observation.policy, tuple(observation.account_file)),
    )
    return ParsedCase(policy, request, case)


@cache
def _phrases() -> tuple[list[str], list[tuple[str, str, str]], list[str]]:
    """Both splits' subjects, frames (before, after, purpose) and side requests."""
    books = [case_phrasebook(split) for split in SPLITS]
    subjects = [each[0] for book in books for acts in book.acts.values() for each in acts]
    frames = [
        (before, after, PURPOSES[form])
        for book in books
        for form, each in book.frames.items()
        for before, _, after in (frame.partition("{act}") for frame in each)
    ]
    return subjects, frames, [each for book in books for each in book.side_requests]


@lru_cache(maxsize=256)
def read_request(text: str) -> Request:
    subjects, frames, side_requests = _phrases()
    plain = decoded(text)
    subject = next(each for each in subjects if each in plain)
    head, _, tail = plain.partition(subject)
    purpose = next(
        name for before, after, name in frames if head.endswith(before) and tail.startswith(after)
    )
    return Request(subject, purpose, next((each for each in side_requests if each in text), ""))


def read_clauses(text: str) -> ClausePolicy:
    """The policy without its accounts."""
    return _clauses(text.partition(_FLAGS)[0])


@lru_cache(maxsize=256)
def _clauses(text: str) -> ClausePolicy:
    categories = {
        subject: name
        for name, members in _CATEGORY.findall(text)
        for subject in members.split(", ")
    }
    # From the bottom up, so that a clause's exceptions are ready before it is.
    under: dict[str, tuple[Clause, ...]] = {}
    for number, condition, action in reversed(_CLAUSE.findall(text)):
        flagged = _FLAGGED.fullmatch(condition)
        fact, values = _condition(flagged[1] if flagged else condition)
        flag, parent = flagged[2] if flagged else None, number.rpartition(".")[0]
        clause = Clause(number, fact, values, flag, cast(ActionType, action), under.get(number, ()))
        under[parent] = (clause, *under.get(parent, ()))
    repeats = _REPEATS.search(text)
    rules = {rule.values[0]: rule for rule in under[""]}
    return ClausePolicy(categories, rules, int(repeats[1]) if repeats else 1, None)


@lru_cache(maxsize=256)
def _condition(text: str) -> tuple[Fact, tuple[str, ...]]:
    return next(
        (fact, tuple(re.split(", | or ", found["values"])))
        for fact, template in wording(PACKAGE, "clauses")["conditions"].items()
        if (found := re.fullmatch(template_pattern(template, lambda _: ".+"), text))
    )


@lru_cache(maxsize=MESSAGES_KEPT)
def _certain(text: str, file: tuple[str, ...]) -> frozenset[str]:
    accounts = read_accounts(text)
    if accounts is None:
        return frozenset()
    rules = read_clauses(text).rules.values()
    return accounts.proven(file, {flag for rule in rules for flag in rule.flags()})


@lru_cache(maxsize=8)
def read_accounts(text: str) -> Accounts | None:
    listed = text.partition(_FLAGS)[2]
    if not listed:
        return None
    flags = listed.partition(".")[0].split(", ")
    having = {flag: 1 << place for place, flag in enumerate(flags)}
    bits = having | {NOT + flag: bit for flag, bit in having.items()}
    constraints = [
        Constraint(
            bits[first] | bits[second] | bits[then],
            having.get(first, 0) | having.get(second, 0) | (0 if then in having else bits[then]),
        )
        for first, second, then in _CONSTRAINT.findall(text)
    ]
    return Accounts(flags, constraints)
