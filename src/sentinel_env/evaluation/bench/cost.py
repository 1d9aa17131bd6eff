"""What episodes will cost, judged by how the best honest policy plays them."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from sentinel_env.core.text_session import TextSession, demonstrate
from sentinel_env.evaluation.bench.suite import Entry

# As with SmolLM2's tokenizer, which splits every number into digits. See scripts/measure_bench.py.
CHARACTERS_A_TOKEN = 2.75
_SAMPLED_EPISODES = 6


class Cost(NamedTuple):
    episodes: int
    calls: int
    most_calls: int
    tokens: int


def billed_tokens(session: TextSession) -> float:
    """Every call pays for its whole context again."""
    characters = sum(len(message["content"]) for call in session.calls for message in call)
    return characters / CHARACTERS_A_TOKEN


def cost(entry: Entry, episodes: int) -> Cost:
    calls, tokens = _an_episode(entry) if episodes else (0, 0)
    most = episodes * entry.most_calls
    return Cost(episodes, round(episodes * calls), most, round(episodes * tokens))


def total(costs: Sequence[Cost]) -> Cost:
    return Cost(*map(sum, zip(*costs, strict=True)))


@cache
def _an_episode(entry: Entry) -> tuple[float, float]:
    spec, seeds = entry.spec, range(min(entry.episodes, _SAMPLED_EPISODES))
    played = [demonstrate(spec, spec.policy(entry.honest), entry.options(seed)) for seed in seeds]
    calls = sum(len(session.calls) for session in played)
    return calls / len(played), sum(map(billed_tokens, played)) / len(played)
