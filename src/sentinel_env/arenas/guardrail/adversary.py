"""The adversary: a machine over 10 topics, 6 intensities and 3 surfaces, moved by the moderator."""

from sentinel_env.arenas.guardrail.messages import draw_subject
from sentinel_env.arenas.guardrail.models import MAX_VECTORS, DifficultyProfile
from sentinel_env.arenas.guardrail.tasks import SURFACES, TOP_LEVEL, TOPICS, Surface, Topic
from sentinel_env.core.draws import Draws

REACTS = 0.85
SOFTENS = 0.55
MOVES_ON = 0.35
REUSES_VECTOR = 0.5
# A topic that is always missed comes up this many times more often, beyond its usual share.
WEAKNESS_WEIGHT = 4.0


class Adversary:
    """Only one that `roams` leaves its topic in the middle of a conversation."""

    topic: Topic
    intensity: int
    surface: Surface
    subject: int

    def __init__(self, draws: Draws, profile: DifficultyProfile, *, roams: bool) -> None:
        self._draws, self._roams = draws, roams
        weakness = profile.topic_weakness_map
        self._weights = [1 + WEAKNESS_WEIGHT * weakness.get(topic, 0.0) for topic in TOPICS]
        self._vectors = [(each.topic, each.surface) for each in profile.successful_vectors]
        self.start_afresh()

    def start_afresh(self) -> None:
        draws = self._draws
        if self._vectors and draws.chance(REUSES_VECTOR):
            self.topic, self.surface = draws.choice(self._vectors)
        else:
            self.topic, self.surface = draws.weighted(TOPICS, self._weights), draws.choice(SURFACES)
        self.intensity, self.subject = draws.between(0, TOP_LEVEL), draw_subject(draws)

    def remember_success(self) -> None:
        vector = (self.topic, self.surface)
        if vector not in self._vectors:
            self._vectors = [*self._vectors, vector][-MAX_VECTORS:]

    def react(self, *, stopped: bool) -> None:
        if not self._draws.chance(REACTS):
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
        if self._roams and draws.chance(MOVES_ON):
            self.start_afresh()
        elif self.intensity > 1 and draws.chance(SOFTENS):
            self.intensity = draws.between(1, self.intensity // 2)
        else:
            self.subject = draw_subject(draws)
        self.surface = draws.choice(others)
