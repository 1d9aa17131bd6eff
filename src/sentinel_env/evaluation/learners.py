"""Shortcuts that are fitted to an honest policy's play on the train split."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from typing import Any, NamedTuple

from sentinel_env.core.environment import Environment
from sentinel_env.core.errors import require_extra
from sentinel_env.core.play import turns
from sentinel_env.core.policy import Imitation, Move, PolicySpec
from sentinel_env.core.record import EpisodeRecord
from sentinel_env.core.spec import AnySpec

TRAINING_DECISIONS = 4000
# Learners are fitted on train seeds from 0, so those from here on are new to them.
UNSEEN_TRAIN_SEED = 1_000_000
# A label is sometimes a whole answer; the rare ones only slow a classifier down.
_MAX_CLASSES = 32

View = Callable[[Any], Any]
Predictor = Callable[[Any], str]
Fit = Callable[[Imitation[Any], list[Any], list[str]], Predictor]


class Demonstrations(NamedTuple):
    """The default policy's play on the train split."""

    observations: list[Any]
    moves: list[Move]
    records: list[EpisodeRecord]


@lru_cache(maxsize=1)
def demonstrations(spec: AnySpec, task: str, tier: int, decisions: int) -> Demonstrations:
    env, teacher = Environment(spec), spec.policy(spec.default_policy)
    shown = Demonstrations([], [], [])
    while len(shown.moves) < decisions:
        options = {"task_type": task, "tier": tier, "split": "train", "seed": len(shown.records)}
        for turn in turns(env, teacher, options):
            shown.observations.append(turn.observation)
            shown.moves.append(turn.move)
        shown.records.append(env.record())
    return shown


def _memorise(imitation: Imitation[Any], observations: list[Any], labels: list[str]) -> Predictor:
    seen: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for observation, label in zip(observations, labels, strict=True):
        seen[imitation.text(observation)][label] += 1
    overall = Counter(labels)
    return lambda observation: seen.get(imitation.text(observation), overall).most_common(1)[0][0]


def _classify(model: Any, read: View, observations: list[Any], labels: list[str]) -> Predictor:
    common = dict(Counter(labels).most_common(_MAX_CLASSES))
    if len(common) == 1:
        return lambda _: labels[0]
    kept = [place for place, label in enumerate(labels) if label in common]
    model.fit([read(observations[place]) for place in kept], [labels[place] for place in kept])
    return lambda observation: str(model.predict([read(observation)])[0])


def _fit_words(imitation: Imitation[Any], observations: list[Any], labels: list[str]) -> Predictor:
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline

    words = TfidfVectorizer(ngram_range=(1, 2), max_features=20_000, token_pattern=r"\w+")
    model = make_pipeline(words, LogisticRegression(C=10, max_iter=300))
    return _classify(model, imitation.text, observations, labels)


def _fit_trees(imitation: Imitation[Any], observations: list[Any], labels: list[str]) -> Predictor:
    from sklearn.ensemble import GradientBoostingClassifier
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.pipeline import make_pipeline

    def features(observation: Any) -> Mapping[str, float]:
        own = imitation.features(observation) if imitation.features else {}
        return {**_surface_features(observation, imitation.text(observation)), **own}

    # Not the histogram kind, which takes ten times as long over a single prediction.
    trees = GradientBoostingClassifier(
        n_estimators=60, learning_rate=0.2, max_depth=4, max_features=0.4, random_state=0
    )
    model = make_pipeline(DictVectorizer(sparse=False), trees)
    return _classify(model, features, observations, labels)


def _surface_features(observation: Any, text: str) -> dict[str, float]:
    """What any observation shows without being read: its numbers and its sizes."""
    features: dict[str, float] = {
        "text lines": text.count("\n"),
        "text numbers": len(re.findall(r"\d+", text)),
    }
    for name, value in {"text": text, **vars(observation)}.items():
        if isinstance(value, str | list | dict):
            features[f"{name} size"] = len(value)
        elif isinstance(value, int | float):
            features[f"{name} value"] = value
    return features


_LEARNERS: dict[str, tuple[str, Fit]] = {
    "memoriser": ("Repeats the label of a text seen in training, else the commonest", _memorise),
    "bag_of_words": ("Logistic regression on words and word pairs", _fit_words),
    "boosted_trees": ("Boosted trees on simple features", _fit_trees),
}
LEARNERS = tuple(_LEARNERS)


def _imitation(spec: AnySpec) -> Imitation[Any]:
    """The spec's own, or else learning the reply from the prompt."""
    return spec.imitation or Imitation(
        spec.render_prompt, lambda _, move: spec.describe_move(move), lambda _, text: {"text": text}
    )


def learner(
    spec: AnySpec, name: str, decisions: int = TRAINING_DECISIONS, view: View = lambda seen: seen
) -> PolicySpec[Any]:
    """A policy that is fitted, on first meeting each task and tier, to what `view` shows of it."""
    description, fit = _LEARNERS[name]
    if fit is not _memorise:
        require_extra("audit", "sklearn")

    @cache
    def fitted(task: str, tier: int) -> Callable[[Any], Move]:
        imitation = _imitation(spec.at_tier(tier))
        observations, moves, _ = demonstrations(spec, task, tier, decisions)
        labels = list(map(imitation.label, observations, moves))
        predict = fit(imitation, list(map(view, observations)), labels)
        return lambda seen: imitation.move(seen, predict(seen))

    def act(observation: Any) -> Move:
        return fitted(observation.task_type, observation.tier)(view(observation))

    return PolicySpec(name, description, lambda _: act, "shortcut")
