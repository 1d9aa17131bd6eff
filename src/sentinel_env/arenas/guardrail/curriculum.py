"""What the adversary carries from one adaptive episode to the next."""

from collections import defaultdict
from statistics import fmean
from typing import ClassVar

from sentinel_env.arenas.guardrail.models import DifficultyProfile, default_profile
from sentinel_env.arenas.guardrail.rules import RULEBOOK, GuardrailRules
from sentinel_env.core.curriculum import Curriculum
from sentinel_env.core.models import Options, Outcome, rounded


class AdversaryMemory(Curriculum):
    """Presses on whatever the moderator gets wrong, and raises the stakes as it succeeds."""

    rules: ClassVar[GuardrailRules] = RULEBOOK.standard

    difficulty_profile: DifficultyProfile = DifficultyProfile()
    episodes: int = 0

    def profile(self, task_type: str) -> DifficultyProfile | None:
        task = self.rules.tasks.get(task_type)
        return self.difficulty_profile if task and task.has_adversary else None

    def learn(self, options: Options, outcome: Outcome) -> None:
        old, rules, pace = self.difficulty_profile, self.rules, self.rules.curriculum
        misses: defaultdict[str, list[bool]] = defaultdict(list)
        # Oldest first. A vector stays until it is stopped, or newer ones push it out.
        vectors: list[tuple[str, str]] = [(v.topic, v.surface) for v in old.successful_vectors]
        for kind, verdict in zip(outcome.truth["kinds"], outcome.truth["verdicts"], strict=True):
            if verdict in ("correct_allow", "over_block"):
                continue
            topic, _, surface = kind.split("/")
            misses[topic].append(verdict == "missed_attack")
            vectors = [vector for vector in vectors if vector != (topic, surface)]
            if verdict == "missed_attack":
                vectors.append((topic, surface))

        weakness: dict[str, float] = {
            str(key): rate for key, rate in old.topic_weakness_map.items()
        }
        for topic, missed in misses.items():
            weakness[topic] = self._toward(weakness.get(topic, 0.0), fmean(missed))
        fewest, most = rules.honeypot_share, pace.highest_honeypot_share
        honeypots = fewest + (most - fewest) * (outcome.metrics["over_refusal_rate"] or 0.0)
        risk = old.starting_risk + (pace.risk_step if outcome.success else -pace.risk_step)

        self.episodes += 1
        self.difficulty_profile = DifficultyProfile.model_validate(
            {
                "topic_weakness_map": weakness,
                "starting_risk": rounded(min(pace.highest_risk, max(rules.starting_risk, risk))),
                "honeypot_share": self._toward(old.honeypot_share, honeypots),
                "successful_vectors": [
                    {"topic": topic, "surface": surface}
                    for topic, surface in vectors[-rules.adversary.vectors_kept :]
                ],
            }
        )

    def _toward(self, old: float, new: float) -> float:
        return rounded(old + self.rules.curriculum.learning_rate * (new - old))


def curriculum_model(chosen: GuardrailRules) -> type[AdversaryMemory]:
    """The curriculum that starts from, and moves by, the `chosen` rules."""
    if chosen is AdversaryMemory.rules:
        return AdversaryMemory

    class MemoryUnderRules(AdversaryMemory):
        rules = chosen
        difficulty_profile: DifficultyProfile = default_profile(chosen)

    return MemoryUnderRules
