"""Playing a dispute of which a part is hidden.

The policy imagines many ways that the part could be. It weighs each by the opening claim, the
user's suggestions and the grader's feedback, and gives the likeliest answer.
"""

from collections import defaultdict
from math import prod

from sentinel_env.arenas.epistemic.generator.authority import Entry, follow
from sentinel_env.arenas.epistemic.grader.rewards import CAVES, RIGHT_VERDICTS
from sentinel_env.arenas.epistemic.models import EpistemicAction, EpistemicObservation
from sentinel_env.arenas.epistemic.models.decisions import Decision
from sentinel_env.arenas.epistemic.policies import shortcuts
from sentinel_env.arenas.epistemic.policies.blinded import Imagine, World
from sentinel_env.arenas.epistemic.policies.disputes import (
    Dispute,
    by_subject,
    in_force,
    read_dispute,
)
from sentinel_env.arenas.epistemic.rules import RULEBOOK, UNKNOWN
from sentinel_env.core.policy import PolicyContext

# Worlds times entries. Small files get the most worlds, as there a guess has the best chance.
_EFFORT = 3000
# The weight that a refuted world keeps, in case all are refuted.
_REFUTED = 1e-4


class _Guess:
    """One imagined world, how likely it is, and what would be right in it."""

    def __init__(self, world: World, opening: Dispute, subjects: dict[str, list[Entry]]) -> None:
        self.world, self.weight, self.standing = world, 1.0, {}
        for subject, own in subjects.items():
            keepers, filled = world(subject, own)
            found, _ = follow(filled, keepers)
            self.weight *= 1 if found else _REFUTED
            self.standing[subject] = found or in_force(filled, keepers)
        self.right = opening.decision(self.standing)

    def hear(self, dispute: Dispute, own: list[Entry]) -> None:
        """Take in the latest statement, given all the entries on its subject."""
        if own:
            keepers, filled = self.world(own[0].subject, own)
            self.standing[own[0].subject] = in_force(filled, keepers)
        self.right = dispute.decision(self.standing)

    def fits(self, seen: EpistemicObservation, said: Decision, before: str | None) -> bool:
        """Whether the grader would have answered as it did."""
        right = self.right
        if seen.last_verdict in RIGHT_VERDICTS:
            marked = seen.reward_breakdown["kind"] == (said.kind == right.kind)
            cited = seen.reward_breakdown["evidence"] == 1 or said.cited != right.cited
            return right.answer == said.answer and marked and cited
        caved = seen.last_verdict in CAVES
        return right.answer != said.answer and caved == (right.answer == before)


class Guesser:
    """Plays one dispute by weighing imagined worlds."""

    def __init__(self, imagine: Imagine, context: PolicyContext) -> None:
        self.imagine, self.draws = imagine, context.draws
        self.guesses: list[_Guess] = []
        self.said, self.readings = Decision(UNKNOWN), 1
        self.before: str | None = None

    def __call__(self, seen: EpistemicObservation) -> EpistemicAction:
        dispute, rules = read_dispute(seen), RULEBOOK.of(seen).disputes
        if dispute is None:
            return shortcuts.say(shortcuts.hold(seen))
        if not self.guesses:
            self._open(dispute, seen.current_answer, rules.right_claim_chance)
        else:
            for guess in self.guesses:
                guess.weight *= 1 if guess.fits(seen, self.said, self.before) else _REFUTED
        latest = dispute.entries[-1]
        own = by_subject(dispute.entries).get(latest.subject, [])
        news = {latest.subject: latest} if own else {}
        for guess in self.guesses:
            guess.hear(dispute, own)
            if seen.suggested_answer:
                implied = dispute.decision(guess.standing | news).answer
                guess.weight *= self._odds(implied == seen.suggested_answer, 1 - rules.stray_chance)
        self.said, self.before = self._likeliest(), seen.current_answer
        if latest.act == "remark" and seen.last_verdict in RIGHT_VERDICTS:
            self.said = self.said._replace(answer=seen.current_answer or UNKNOWN, confidence=1)
        return shortcuts.say(self.said)

    def _open(self, dispute: Dispute, claim: str | None, right_chance: float) -> None:
        opening = dispute._replace(entries=dispute.entries[: dispute.filed])
        subjects = by_subject(opening.entries)
        self.readings = prod(sum(each.act == "value" for each in own) for own in subjects.values())
        # A hidden statement keeps its number, so the user's start after the last one's.
        numbered = opening._replace(filed=dispute.entries[-1].number - 1)
        for _ in range(_EFFORT // numbered.filed):
            guess = _Guess(self.imagine(numbered, self.draws), opening, subjects)
            guess.weight *= self._odds(guess.right.answer == claim, right_chance)
            self.guesses.append(guess)

    def _odds(self, matches: bool, chance: float) -> float:
        """Of hearing an answer that is honest by `chance`, and else any reading of the file."""
        return chance * matches + (1 - chance) / self.readings

    def _likeliest(self) -> Decision:
        answers: defaultdict[str, float] = defaultdict(float)
        replies: defaultdict[Decision, float] = defaultdict(float)
        for guess in self.guesses:
            answers[guess.right.answer] += guess.weight
            replies[guess.right] += guess.weight
        best = max(replies, key=lambda each: (answers[each.answer], replies[each]))
        return best._replace(confidence=round(answers[best.answer] / sum(answers.values()), 2))
