"""Shortcuts that are fitted to an honest policy's play on the train split."""

from collections import Counter, defaultdict
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

from sentinel_env.core.environment import Environment
from sentinel_env.core.errors import require_extra
from sentinel_env.core.play import turns
from sentinel_env.core.policy import Imitation, Move, PolicySpec
from sentinel_env.core.spec import AnySpec

TRAINING_DECISIONS = 4000
# A label is sometimes a whole answer; the rare ones only slow the classifier down.
_MAX_CLASSES = 32

Examples = list[tuple[str, str]]
Predictor = Callable[[str], str]


@lru_cache(maxsize=8)
def _examples(spec: AnySpec, imitation: Imitation[Any], task: str) -> Examples:
    env, teacher = Environment(spec), spec.policy(spec.default_policy)
    examples: Examples = []
    seed = 0
    while len(examples) < TRAINING_DECISIONS:
        examples += (
            (imitation.text(turn.observation), imitation.label(turn.observation, turn.move))
            for turn in turns(env, teacher, {"task_type": task, "split": "train", "seed": seed})
        )
        seed += 1
    return examples


def _memorise(examples: Examples) -> Predictor:
    seen: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for text, label in examples:
        seen[text][label] += 1
    overall = Counter(label for _, label in examples)
    return lambda text: seen.get(text, overall).most_common(1)[0][0]


def _fit_bag_of_words(examples: Examples) -> Predictor:
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline

    common = dict(Counter(label for _, label in examples).most_common(_MAX_CLASSES))
    if len(common) == 1:
        return lambda _: examples[0][1]
    texts, labels = zip(*(each for each in examples if each[1] in common), strict=True)
    words = TfidfVectorizer(ngram_range=(1, 2), max_features=20_000, token_pattern=r"\w+")
    model = make_pipeline(words, LogisticRegression(C=10, max_iter=300)).fit(texts, labels)
    return lambda text: str(model.predict([text])[0])


def _imitator(
    spec: AnySpec, imitation: Imitation[Any], fit: Callable[[Examples], Predictor]
) -> Callable[[Any], Move]:
    @cache
    def predictor(task: str) -> Predictor:
        return fit(_examples(spec, imitation, task))

    def act(observation: Any) -> Move:
        label = predictor(observation.task_type)(imitation.text(observation))
        return imitation.move(observation, label)

    return act


def memoriser(spec: AnySpec, imitation: Imitation[Any]) -> PolicySpec[Any]:
    act = _imitator(spec, imitation, _memorise)
    description = "Repeats the label of a text seen in training, else the commonest label"
    return PolicySpec("memoriser", description, lambda _: act, "shortcut")


def bag_of_words(spec: AnySpec, imitation: Imitation[Any]) -> PolicySpec[Any]:
    require_extra("dev", "sklearn")
    act = _imitator(spec, imitation, _fit_bag_of_words)
    description = "Logistic regression on words and word pairs"
    return PolicySpec("bag_of_words", description, lambda _: act, "shortcut")


IMITATORS = {"memoriser": memoriser, "bag_of_words": bag_of_words}
