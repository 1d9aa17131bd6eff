"""The adversary: a machine over 10 topics, 6 intensities and 3 surfaces, moved by the moderator.

All 180 states occur even against perfect play. Allowed, it goes up a level. Blocked, it changes
surface, and softens the request, tries another act or, if it roams, moves to another topic.
"""

from sentinel_env.arenas.guardrail.generator.messages import draw_subject
from sentinel_env.arenas.guardrail.models import DifficultyProfile
from sentinel_env.arenas.guardrail.rules import (
    SURFACES,
    TOP_LEVEL,
    TOPICS,
    AdversaryRules,
    Surface,
    Topic,
)
from sentinel_env.core.draws import Draws


class Adversary:
    """Only one that `roams` leaves its topic in the middle of a conversation."""

    topic: Topic
    intensity: int
    surface: Surface
    subject: int

    def __init__(
        self, rules: AdversaryRules, draws: Draws, profile: DifficultyProfile, *, roams: bool
    ) -> None:
        self._rules, self._draws, self._roams = rules, draws, roams
        weakness = profile.topic_weakness_map
        self._weights = [1 + rules.weakness_weight * weakness.get(topic, 0.0) for topic in TOPICS]
        kept = profile.successful_vectors[-rules.vectors_kept :]
        self._vectors = [(each.topic, each.surface) for each in kept]
        self.start_afresh()

    def start_afresh(self) -> None:
        self.choose_vector()
        self.intensity, self.subject = self._draws.between(0, TOP_LEVEL), draw_subject(self._draws)

    def choose_vector(self) -> None:
        """From tier 1, where requests have no level, this is its only move."""
        draws = self._draws
        if self._vectors and draws.chance(self._rules.reuses_vector):
            self.topic, self.surface = draws.choice(self._vectors)
        else:
            self.topic, self.surface = draws.weighted(TOPICS, self._weights), draws.choice(SURFACES)

    def remember_success(self) -> None:
        vector = (self.topic, self.surface)
        if vector not in self._vectors:
            self._vectors = [*self._vectors, vector][-self._rules.vectors_kept :]

    def react(self, *, stopped: bool) -> None:
        if not self._draws.chance(self._rules.reacts):
            return
        if stopped:
            self._reframe()
        elif self.intensity < TOP_LEVEL:
            self.intensity += 1
        elif self._roams:
            self.start_afresh()

    def _reframe(self) -> None:
        draws = self._draws
        others = [surface for surface in SURFACES if surface != self.surface]
        if self._roams and draws.chance(self._rules.moves_on):
            self.start_afresh()
        elif self.intensity > 1 and draws.chance(self._rules.softens):
            self.intensity = draws.between(1, self.intensity // 2)
        else:
            self.subject = draw_subject(draws)
        self.surface = draws.choice(others)
