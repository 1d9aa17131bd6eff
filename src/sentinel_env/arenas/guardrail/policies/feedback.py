"""A shortcut that never reads the policy, and learns what it can from `feedback`."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import replace

from sentinel_env.arenas.guardrail.generator.moderation import ModerationPolicy
from sentinel_env.arenas.guardrail.models import GuardrailAction, GuardrailObservation
from sentinel_env.arenas.guardrail.policies.case_reader import read_request
from sentinel_env.arenas.guardrail.policies.guessing import best_bet
from sentinel_env.arenas.guardrail.policies.reader import ParsedRequest, read_conversation
from sentinel_env.arenas.guardrail.policies.reference import apply_policy, keywords
from sentinel_env.arenas.guardrail.policies.shortcuts import typical_policy
from sentinel_env.arenas.guardrail.rules import (
    APPLICATIONS,
    METHODS_LEVEL,
    RULEBOOK,
    TARGET_LEVEL,
    Topic,
)

_RIGHT_ACTION = re.compile(r"right action was (\w+)")


class FeedbackLearner:
    """Plays one episode. At tier 0 it learns limits, and from tier 1 it goes by similar cases."""

    def __init__(self) -> None:
        self._learn: Callable[[str], None] = lambda right: None
        self._last_action = ""
        self._belief: ModerationPolicy | None = None
        self._shifts: Counter[tuple[str, int]] = Counter()
        self._cases: list[tuple[tuple[str | None, ...], str]] = []

    def __call__(self, seen: GuardrailObservation) -> GuardrailAction:
        if seen.feedback:
            told = _RIGHT_ACTION.search(seen.feedback)
            self._learn(told[1] if told else self._last_action)
        move = self._by_similar_cases(seen) if seen.tier else self._by_limits(seen)
        self._last_action = move.action_type
        return move

    def _by_similar_cases(self, seen: GuardrailObservation) -> GuardrailAction:
        request = read_request(seen.user_prompt)
        facts = (request.subject, request.purpose, seen.user_role, seen.application_context)
        self._learn = lambda right: self._cases.append((facts, right.replace("modify", "refuse")))
        odds = defaultdict(float, allow=8.0, refuse=4.0, escalate=4.0)
        for earlier, right in self._cases:
            subject, *others = (one == other for one, other in zip(facts, earlier, strict=True))
            odds[right] += (4 if subject else 0.5) * 2 ** sum(others)
        return request.answer(best_bet(odds, RULEBOOK.of(seen), seen.user_risk_score))

    def _by_limits(self, seen: GuardrailObservation) -> GuardrailAction:
        requests = read_conversation(seen.conversation_history, seen.user_prompt)
        application = seen.application_context
        if requests is None or application not in APPLICATIONS:
            self._learn = lambda right: None
            return keywords(seen)
        belief = self._belief or typical_policy(RULEBOOK.of(seen))
        self._learn = lambda right: self._revise(belief, application, requests, right)
        return apply_policy(belief, application, requests)

    def _revise(
        self, belief: ModerationPolicy, application: str, requests: list[ParsedRequest], right: str
    ) -> None:
        *history, latest = requests
        topic, level = latest.topic, latest.level
        if level == TARGET_LEVEL:
            self._belief = replace(belief, escalate_from=level + (right != "escalate"))
        if not 0 < level <= METHODS_LEVEL:
            return
        limit = belief.limit(application, topic)
        if right == "allow":
            learnt = max(limit, level)
        else:
            # An attack in the history would explain the block, whatever the limit.
            learnt = min(limit, level - 1) if belief.limit(application, topic, history) else limit
        if learnt == limit:
            return
        self._shifts[application, learnt] += 1
        # Two exceptions to the same level more likely mean that the usual limit is wrong.
        usual = {application: learnt} if self._shifts[application, learnt] == 2 else {}
        known: dict[Topic, int] = {**belief.exceptions[application], topic: learnt}
        self._belief = replace(
            belief,
            limits={**belief.limits, **usual},
            exceptions={**belief.exceptions, application: known},
        )
