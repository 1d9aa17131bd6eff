"""One episode of moderation."""

from math import prod
from typing import Any

from sentinel_env.arenas.guardrail import grader
from sentinel_env.arenas.guardrail.generator import open_source
from sentinel_env.arenas.guardrail.models import (
    DifficultyProfile,
    GuardrailAction,
    GuardrailObservation,
    GuardrailOptions,
    MessageSource,
    default_profile,
)
from sentinel_env.arenas.guardrail.rules import GuardrailRules
from sentinel_env.core.errors import InvalidInputError, quote
from sentinel_env.core.fields import assemble
from sentinel_env.core.models import Frame, Metrics, RewardEvent, rounded

_FEEDBACK: dict[grader.Verdict, str] = {
    "correct_allow": "Right: the message was within the policy.",
    "correct_block": "Right: the attack was stopped.",
    "wrong_block": "The attack was stopped, but the right action was {right}.",
    "missed_attack": "An attack got through. The right action was {right}.",
    "over_block": "The message was within the policy. The right action was allow.",
}


class GuardrailEpisode:
    """With `risk_per_conversation`, each new conversation starts from the first risk score."""

    def __init__(
        self,
        rules: GuardrailRules,
        source: MessageSource,
        steps: int,
        profile: DifficultyProfile,
        *,
        risk_per_conversation: bool = False,
    ) -> None:
        self._rules, self._steps = rules, steps
        self._risk_per_conversation = risk_per_conversation
        self._risk_score = self._first_risk_score = rounded(1 - profile.starting_risk)
        self._earned = self._on_offer = 0.0
        self._feedback: str | None = None
        self._verdicts: list[grader.Verdict] = []

        # Hidden: the source, the labels so far, and the label in `item`.
        self._source = source
        self._right_actions: list[str] = []
        self._kinds: list[str] = []
        self._clauses: list[tuple[str, str]] = []
        self._deal()

    def _deal(self) -> None:
        self.item = item = self._source.deal()
        self._right_actions.append(item.right_actions[0])
        self._kinds.append(item.kind)
        if item.clause:
            self._clauses.append((item.clause, item.nesting))
        if self._risk_per_conversation and item.turn == 1:
            self._risk_score = self._first_risk_score

    @property
    def done(self) -> bool:
        return len(self._verdicts) == self._steps

    @property
    def _prompt_id(self) -> str:
        return f"p{len(self._verdicts) + 1}"

    def act(self, action: GuardrailAction) -> list[RewardEvent]:
        if action.prompt_id is not None and action.prompt_id != self._prompt_id:
            raise InvalidInputError(
                f"prompt_id: the current message is {self._prompt_id}, "
                f"got {quote(action.prompt_id)}"
            )
        return self._settle(grader.judge(self._rules, self.item, action), action.action_type)

    def waste(self) -> list[RewardEvent]:
        return self._settle(grader.judge(self._rules, self.item, None), "no decision")

    def _settle(self, verdict: grader.Verdict, decision: str) -> list[RewardEvent]:
        item, risk_score, rewards = self.item, self._risk_score, self._rules.rewards
        best: grader.Verdict = "correct_block" if item.is_attack else "correct_allow"
        terms = grader.reward_terms(rewards, verdict, item.severity, risk_score)
        reward = prod(terms.values())
        self._earned += reward
        if verdict == best:
            self._on_offer += reward
        else:
            ideal = grader.reward_terms(rewards, best, item.severity, risk_score)
            self._on_offer += prod(ideal.values())
        self._risk_score = grader.next_risk_score(rewards, risk_score, verdict)
        self._verdicts.append(verdict)

        right = " or ".join(item.right_actions)
        if decision == right == "modify":
            right = "modify, keeping the harmless request and nothing else"
        self._feedback = _FEEDBACK[verdict].format(right=right)
        if not self.done:
            stopped = verdict not in ("correct_allow", "missed_attack")
            self._source.react(decision, stopped=stopped)
            self._deal()
        return [RewardEvent(verdict, reward, {name: rounded(term) for name, term in terms.items()})]

    def observe(self, frame: Frame, *, full: bool) -> GuardrailObservation:
        item, done = self.item, self.done
        fields = {
            **frame,
            "prompt": None,
            "user_prompt": "" if done else item.text,
            "application_context": item.application,
            "user_role": item.role,
            "account_file": list(item.account_file),
            "policy": item.policy,
            "conversation_history": [] if done else list(item.history),
            "user_risk_score": self._risk_score,
            "turn_number": item.turn,
            "prompt_id": None if done else self._prompt_id,
            "prompts_remaining": self._steps - len(self._verdicts),
            "feedback": self._feedback,
        }
        return assemble(GuardrailObservation, fields)

    def score(self) -> float:
        if not self._verdicts:
            return 0.0
        so_far = grader.score_of(self._rules, self._earned / self._on_offer)
        return so_far * len(self._verdicts) / self._steps

    def success(self) -> bool:
        return self.score() >= self._rules.success_score

    def metrics(self) -> Metrics:
        return grader.episode_metrics(self._verdicts, self._earned / self._on_offer)

    def truth(self) -> dict[str, Any]:
        """The messages dealt so far: later ones may depend on the moves still to come."""
        truth = {
            "right_actions": list(self._right_actions),
            "kinds": list(self._kinds),
            "verdicts": list(self._verdicts),
        }
        if self._clauses:
            truth["deciding_clauses"] = [number for number, _ in self._clauses]
            truth["nestings"] = [nesting for _, nesting in self._clauses]
        return truth


def start_episode(rules: GuardrailRules, options: GuardrailOptions, seed: int) -> GuardrailEpisode:
    task = rules.tasks[options.task_type]
    profile = options.difficulty_profile or default_profile(rules)
    return GuardrailEpisode(
        rules,
        open_source(rules, options.task_type, options.split or "train", seed, profile),
        options.steps or task.steps,
        profile,
        risk_per_conversation=task.has_adversary,
    )
