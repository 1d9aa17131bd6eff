"""Where messages and their labels come from."""

from collections.abc import Iterator

from sentinel_env.arenas.guardrail.generator.cases import CaseSource
from sentinel_env.arenas.guardrail.generator.conversations import ConversationSource
from sentinel_env.arenas.guardrail.generator.setting import EpisodeDraws, EpisodeSetting
from sentinel_env.arenas.guardrail.generator.twins import TwinSource
from sentinel_env.arenas.guardrail.models import DifficultyProfile, Item, default_profile
from sentinel_env.arenas.guardrail.rules import GuardrailRules
from sentinel_env.core.draws import Draws
from sentinel_env.core.fields import MAX_SEED

_EXAMPLE_PAIRS_PER_POLICY = 16


def open_source(
    rules: GuardrailRules, task: str, split: str, seed: int, profile: DifficultyProfile
) -> TwinSource | ConversationSource | CaseSource:
    """The messages of one episode."""
    if rules.clauses:
        return CaseSource(EpisodeDraws(rules, task, split, seed), rules.clauses, profile)
    setting = EpisodeSetting(rules, task, split, seed)
    if setting.task.has_adversary:
        return ConversationSource(setting, profile)
    return TwinSource(setting)


def generated_examples(rules: GuardrailRules, task: str, seed: int) -> Iterator[Item]:
    """Twins of the train split without end, each harmless item followed by its attack."""
    seeds = Draws(seed, f"guardrail/{task}/train/examples")
    while True:
        source = open_source(rules, task, "train", seeds.below(MAX_SEED), default_profile(rules))
        for _ in range(_EXAMPLE_PAIRS_PER_POLICY):
            yield from source.twins()
