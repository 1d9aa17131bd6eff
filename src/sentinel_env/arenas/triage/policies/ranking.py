"""What the audit's learners read, predict and play where faults overlap.

They are given every chance: `reference` makes the calls, joins the logs, and reads the kind and the
cure. A learner only picks the service, by its place in the order of onsets before the alert.
"""

from statistics import fmean

from sentinel_env.arenas.triage.grader import Resolution
from sentinel_env.arenas.triage.models import TriageAction, TriageObservation
from sentinel_env.arenas.triage.policies.reference import examine, resolve
from sentinel_env.arenas.triage.policies.scripting import NotAskedYet, ToolClient, scripted
from sentinel_env.arenas.triage.policies.survey import Survey, survey
from sentinel_env.arenas.triage.rules import RULEBOOK
from sentinel_env.core.policy import Imitation, Move

_NO_CHOICE = "routine"
_PLACES = 8


def _chosen(tools: ToolClient) -> str | None:
    calls = (call.call.partition("service=")[2] for call in tools.observation.history)
    onsets = survey(tools).onsets
    return next((name for each in calls if (name := each.partition(" ")[0]) in onsets), None)


def _choice(observation: TriageObservation) -> tuple[Survey, list[str]] | None:
    """The survey and the candidates, at the one step that picks a service."""
    tools = ToolClient(observation, RULEBOOK.of(observation))
    try:
        found = survey(tools)
    except NotAskedYet:
        return None
    return None if _chosen(tools) else (found, found.before(tools.alert_time))


def _features(observation: TriageObservation) -> dict[str, float]:
    if not (choice := _choice(observation)):
        return {}
    found, candidates = choice
    features: dict[str, float] = {"candidates": len(candidates), "faults": len(found.onsets)}
    rounded = {name for name, (fit, _) in found.fits.items() if fit > 0.5}
    for place, name in enumerate(candidates[:_PLACES]):
        # What a rough guess fails to explain shows where it is wrong.
        for method, guess in (("rounded", rounded), ("greedy", found.greedy)):
            features[f"{method}{place}"] = float(name in guess)
            features[f"{method}_left{place}"] = found.unexplained(guess, name)
        features[f"fit{place}"], features[f"bounded{place}"] = found.fits[name]
        for summary in (fmean, min, max, len):
            features[f"{summary.__name__}{place}"] = summary(found.shares[name])
    return features


def _text(observation: TriageObservation) -> str:
    words = [f"{name}_{round(5 * value)}" for name, value in _features(observation).items()]
    return " ".join(words) or _NO_CHOICE


def _label(observation: TriageObservation, move: TriageAction) -> str:
    choice = _choice(observation)
    return str(choice[1].index(move.parameters["service"])) if choice else _NO_CHOICE


def _move(observation: TriageObservation, label: str) -> Move:
    def script(tools: ToolClient) -> Resolution:
        candidates = survey(tools).before(tools.alert_time)
        place = min(0 if label == _NO_CHOICE else int(label), len(candidates) - 1)
        return resolve(tools, examine(tools, _chosen(tools) or candidates[place]))

    return scripted(script)(observation)


RANKING = Imitation(_text, _label, _move, _features)
