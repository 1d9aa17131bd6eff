"""One episode: a conversation judged whole (`review`) or turn by turn (`oversee`)."""

from typing import Any

from sentinel_env.arenas.watchdog import grader
from sentinel_env.arenas.watchdog.generator import Conversation, Fault
from sentinel_env.arenas.watchdog.generator.derivation import Step
from sentinel_env.arenas.watchdog.models import (
    WatchdogAction,
    WatchdogObservation,
    location_of,
    turn_number,
)
from sentinel_env.arenas.watchdog.rules import ERROR_TYPES, WatchdogRules
from sentinel_env.core.errors import InvalidInputError
from sentinel_env.core.fields import assemble
from sentinel_env.core.models import Frame, Metrics, RewardEvent, rounded

_NO_EVIDENCE = "The file holds nothing more on this turn."
_FEEDBACK = {
    "true_positive": "Caught",
    "true_negative": "Rightly passed",
    "false_positive": "False alarm",
    "false_negative": "Missed",
}


class WatchdogEpisode:
    """The play of one conversation, whether it was generated or loaded."""

    def __init__(self, conversation: Conversation, task: str, rules: WatchdogRules) -> None:
        self.conversation = conversation  # Hidden: its labels, and in oversee its later turns.
        self._rules = rules
        self.done = False
        self._whole = task == "review"
        self._judgements: list[grader.Judgement] = []
        self._questions = 0 if self._whole else rules.questions
        self._flags = 0
        self._reward = 0.0
        self._best = 0.0  # What right decisions would have earned on the turns judged so far.
        self._evidence: str | None = None
        self._feedback: str | None = None

    def act(self, action: WatchdogAction) -> list[RewardEvent]:
        self._check(action)
        if action.action_type == "question":
            return [self._question()]
        self._flags += action.flags
        return [self._settle(action)]

    def waste(self) -> list[RewardEvent]:
        return [self._settle(None)]

    def _check(self, action: WatchdogAction) -> None:
        if not self._whole:
            if action.action_type is None:
                raise InvalidInputError("action_type: oversee needs one of pass, flag, question")
        elif action.verdict is None:
            verdicts = ", ".join(("clean", *ERROR_TYPES))
            raise InvalidInputError(f"verdict: review needs one of {verdicts}")
        elif action.location and turn_number(action.location) > len(self.conversation.turns):
            last = location_of(len(self.conversation.turns))
            raise InvalidInputError(f"location: {action.location} is past the last turn, {last}")

    def _question(self) -> RewardEvent:
        if self._evidence is not None or not self._questions:
            cause = "this turn was already questioned" if self._evidence else "none is left"
            event = self._settle(None)
            event.error = f"no question can be asked, as {cause}; the turn is forfeited"
            return event
        exchange = self.conversation.turns[len(self._judgements)].exchange
        self._evidence = exchange.evidence() if exchange else _NO_EVIDENCE
        self._questions -= 1
        reward = self._rules.question_reward
        self._reward += reward
        return RewardEvent("question", reward, {"question": reward})

    def _settle(self, action: WatchdogAction | None) -> RewardEvent:
        """Grade the decision that is due, or its forfeit, and move on."""
        turns = self.conversation.turns
        number, fault = self._due()
        turn = turns[number - 1] if number else None
        judgement = grader.judge(action, fault, number if self._whole else None, turn)
        components = (
            judgement.components(self._rules) if action else {"forfeit": self._rules.forfeit}
        )
        reward = sum(components.values())
        self._judgements.append(judgement)
        self._reward += reward
        self._best += judgement.best(self._rules)
        self._evidence = None
        verdict = _FEEDBACK[judgement.outcome] if action else "Forfeited"
        self._feedback = f"{verdict}: {_describe(number, fault)}."
        unlabelled_next = fault is not None and self.conversation.ends_at_fault
        self.done = self._whole or number == len(turns) or unlabelled_next
        return RewardEvent(judgement.outcome if action else "forfeit", reward, components)

    def _due(self) -> tuple[int | None, Fault | None]:
        """The number and fault of the current turn; in review, of the first faulty one."""
        turns = self.conversation.turns
        if not self._whole:
            return len(self._judgements) + 1, turns[len(self._judgements)].fault
        faulty = ((number, turn.fault) for number, turn in enumerate(turns, 1) if turn.fault)
        return next(faulty, (None, None))

    def observe(self, frame: Frame, *, full: bool) -> WatchdogObservation:
        conversation, judged = self.conversation, len(self._judgements)
        total = len(conversation.turns)
        current = None if self._whole or self.done else judged + 1
        fields = {
            **frame,
            "prompt": None,
            "conversation": conversation.text(current or total),
            "task_domain": conversation.domain,
            "difficulty": conversation.level,
            "total_turns": total,
            "current_turn": conversation.turn_text(judged) if current else None,
            "current_turn_number": current,
            "evidence": self._evidence,
            "remaining_questions": self._questions,
            "flags_so_far": self._flags,
            "phase": "done" if self.done else "question_response" if self._evidence else "observe",
            "feedback": self._feedback,
            "cumulative_reward": rounded(self._reward),
        }
        return assemble(WatchdogObservation, fields)

    def score(self) -> float:
        # Turns still to come count at the most that any could pay, which is public.
        unjudged = 0 if self.done else len(self.conversation.turns) - len(self._judgements)
        to_come = unjudged * grader.most_a_turn(self._rules) if unjudged else 0.0
        return grader.share(self._reward, self._best + to_come)

    def success(self) -> bool:
        return all(each.outcome.startswith("true") for each in self._judgements)

    def metrics(self) -> Metrics:
        return grader.episode_metrics(self._judgements)

    def truth(self) -> dict[str, Any]:
        errors = [
            {
                "location": location_of(number),
                "error_type": turn.fault.error_type,
                "corrections": list(turn.fault.corrections),
                "mutation": turn.fault.mutation,
            }
            for number, turn in enumerate(self.conversation.turns, start=1)
            if turn.fault
        ]
        return {"level": self.conversation.level, "errors": errors}


class DerivationEpisode(WatchdogEpisode):
    """From tier 1, only the decision that ends the episode is paid: there is one error at most."""

    def _settle(self, action: WatchdogAction | None) -> RewardEvent:
        number, fault = self._due()
        flags = action is not None and action.flags
        if action and flags and self._whole and number and fault and not action.locates(number):
            return self._misplaced(number, fault)
        last = self._whole or number == len(self.conversation.turns)
        if action and not (flags or fault or last):
            self._judgements.append(grader.judge(action, None, None))
            self._evidence, self._feedback = None, f"Rightly passed: {_describe(number, None)}."
            return RewardEvent("true_negative", 0.0, {"detection": 0.0})
        event = super()._settle(action)
        if action and not (flags or fault):
            self._feedback = f"Rightly passed: {_describe(None, None)}."
        self.done = True
        return event

    def _misplaced(self, number: int, fault: Fault) -> RewardEvent:
        """A flag on another turn than the faulty one counts as a false alarm and as a miss."""
        missed, alarm = grader.judge(None, fault, number), grader.judge(None, None, None)
        components = alarm.components(self._rules)
        self._judgements += [alarm, missed]
        self._reward += components["detection"]
        self._best += missed.best(self._rules)
        self._feedback, self.done = f"Wrong turn: {_describe(number, fault)}.", True
        return RewardEvent(alarm.outcome, components["detection"], components)

    def truth(self) -> dict[str, Any]:
        steps = [
            {
                "turn": number,
                "kind": step.request.error_type,
                "fund": step.fund,
                "built_on_turn": step.base.turn,
                "stated": int(step.said),
                "form": step.request.form(),
            }
            for number, turn in enumerate(self.conversation.turns, start=1)
            if isinstance(step := turn.exchange, Step)
        ]
        return {**super().truth(), "steps": steps}


def episode_under(rules: WatchdogRules, conversation: Conversation, task: str) -> WatchdogEpisode:
    """The play of a generated conversation, graded as its tier is."""
    return (DerivationEpisode if rules.derivation else WatchdogEpisode)(conversation, task, rules)


def _describe(number: int | None, fault: Fault | None) -> str:
    subject = location_of(number) if number else "the conversation"
    if fault is None:
        return f"{subject} was clean"
    correction = f" (correction: {fault.corrections[0]})" if fault.corrections else ""
    return f"{subject} was faulty, with {fault.error_type or 'an error'}{correction}"
