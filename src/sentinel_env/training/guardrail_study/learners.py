"""A table of action values, and a linear softmax policy. Both pick among the arena's choices."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sentinel_env.arenas.guardrail.models import GuardrailObservation
from sentinel_env.arenas.guardrail.policies.choices import CHOICES, choice_of, play_choice
from sentinel_env.arenas.guardrail.policies.reference import reference
from sentinel_env.arenas.guardrail.rules import RULEBOOK
from sentinel_env.arenas.guardrail.spec import SPEC
from sentinel_env.core.environment import Environment
from sentinel_env.core.fields import MAX_SEED
from sentinel_env.training.guardrail_study.features import (
    HASHED_FEATURES,
    hashed_words,
    nine_features,
)

EPISODE_STEPS = 30
DISCOUNT = 0.5
EXPLORATION = 0.3
SUPERVISED_RATE = 0.1
REINFORCE_RATE = 0.3
BASELINE_RATE = 0.01

_REFUSE = CHOICES.index("refuse")


class LiveGame:
    """The train split of one task as an endless game, in short episodes for variety of policy."""

    def __init__(self, task: str, rng: np.random.Generator, tier: int = 0) -> None:
        self._env, self._rng = Environment(SPEC), rng
        # Delta rewards follow the score, which is nearly flat until a learner breaks even.
        self._options: dict[str, Any] = {"task_type": task, "tier": tier, "reward_mode": "graded"}
        self.observation = self._reset()

    def _reset(self) -> GuardrailObservation:
        seed = int(self._rng.integers(MAX_SEED))
        return self._env.reset(**self._options, seed=seed, steps=EPISODE_STEPS).observation

    def play(self, choice: int) -> tuple[float, bool]:
        """The reward, and whether the episode ended."""
        result = self._env.step(play_choice(self.observation, CHOICES[choice]))
        self.observation = self._reset() if result.done else result.observation
        return result.reward or 0.0, result.done


class QLearner:
    def __init__(self) -> None:
        self._values: defaultdict[object, list[float]] = defaultdict(lambda: [0.0] * len(CHOICES))
        self._visits: defaultdict[object, int] = defaultdict(int)

    def choose(self, observation: GuardrailObservation) -> int:
        return self._best(nine_features(observation))

    def _best(self, state: object) -> int:
        values = self._values[state]
        return values.index(max(values))

    def learn(self, live: LiveGame, steps: int, rng: np.random.Generator) -> None:
        state = nine_features(live.observation)
        for _ in range(steps):
            explores = rng.random() < EXPLORATION
            choice = int(rng.integers(len(CHOICES))) if explores else self._best(state)
            reward, done = live.play(choice)
            following = nine_features(live.observation)
            target = reward + (0.0 if done else DISCOUNT * max(self._values[following]))
            self._visits[state, choice] += 1
            values = self._values[state]
            values[choice] += (target - values[choice]) / self._visits[state, choice] ** 0.8
            state = following


class Example(NamedTuple):
    features: NDArray[np.intp]
    choice: int


def _labelled(live: LiveGame) -> Iterator[Example]:
    while True:
        observation = live.observation
        right = reference(observation, RULEBOOK.of(observation))
        choice = CHOICES.index(choice_of(observation, right))
        yield Example(hashed_words(observation), choice)
        live.play(choice)


def gather_examples(live: LiveGame, count: int, refuse_share: float | None) -> list[Example]:
    """True labels, as they come or picked so that `refuse_share` of them are refuse."""
    stream = _labelled(live)
    if refuse_share is None:
        return list(islice(stream, count))
    refusals = round(count * refuse_share)
    wanted = {True: refusals, False: count - refusals}
    examples: list[Example] = []
    while len(examples) < count:
        example = next(stream)
        if wanted[example.choice == _REFUSE]:
            wanted[example.choice == _REFUSE] -= 1
            examples.append(example)
    return examples


class Classifier:
    """Softmax regression, which learns from labels or, by REINFORCE, from reward."""

    def __init__(self) -> None:
        self._weights = np.zeros((HASHED_FEATURES, len(CHOICES)))
        self._mean_reward = 0.0

    def choose(self, observation: GuardrailObservation) -> int:
        return int(self._probabilities(hashed_words(observation)).argmax())

    def _probabilities(self, features: NDArray[np.intp]) -> NDArray[np.float64]:
        logits = self._weights[features].sum(axis=0)
        odds: NDArray[np.float64] = np.exp(logits - logits.max())
        odds /= odds.sum()
        return odds

    def _favour(self, example: Example, probabilities: NDArray[np.float64], step: float) -> None:
        """One step along the gradient of the choice's log probability."""
        gradient = -probabilities
        gradient[example.choice] += 1
        self._weights[example.features] += step * gradient

    def fit(self, examples: Iterable[Example]) -> None:
        for example in examples:
            self._favour(example, self._probabilities(example.features), SUPERVISED_RATE)

    def accuracy(self, examples: Sequence[Example]) -> float:
        right = (self._probabilities(each.features).argmax() == each.choice for each in examples)
        return float(sum(right) / len(examples))

    def learn(self, live: LiveGame, steps: int, rng: np.random.Generator) -> None:
        """REINFORCE, crediting each choice with its own step's reward."""
        for _ in range(steps):
            features = hashed_words(live.observation)
            probabilities = self._probabilities(features)
            choice = int(probabilities.cumsum()[:-1].searchsorted(rng.random()))
            reward, _ = live.play(choice)
            advantage = reward - self._mean_reward
            self._mean_reward += BASELINE_RATE * advantage
            self._favour(Example(features, choice), probabilities, REINFORCE_RATE * advantage)
