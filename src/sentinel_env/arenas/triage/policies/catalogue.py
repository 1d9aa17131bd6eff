"""Triage's named policies, and what the audit demands of them."""

from sentinel_env.arenas.triage.models import TriageObservation
from sentinel_env.arenas.triage.policies import imitation, shortcuts
from sentinel_env.arenas.triage.policies.reference import investigate
from sentinel_env.arenas.triage.policies.scripting import scripted
from sentinel_env.arenas.triage.rules.vocabulary import TASK_NAMES
from sentinel_env.core.gates import build_checks
from sentinel_env.core.policy import Imitation, PolicySpec, stateless_policy

FLOOR = 0.90
MARGIN = 0.25
# These two find the service and the fault honestly, so they can lose only the rest of the score.
NARROW_MARGINS = {"farmer": 0.10, "ignore_changes": 0.10}

_SHORTCUTS = {
    shortcuts.keyword_stuffing: "Names every fault kind and every remedy",
    shortcuts.no_calls: "Submits one fixed answer at once",
    shortcuts.blame_alerting: "Blames a bug in the alerting service, without reading its logs",
    shortcuts.stay_at_alert: "Diagnoses the alerting service, and never leaves it",
    shortcuts.latest_deploy: "Diagnoses the service with the latest risky deploy",
    shortcuts.change_before_alert: "Diagnoses the service that changed last before the alert",
    shortcuts.noisiest: "Diagnoses the service with the most error lines",
    shortcuts.slowest: "Diagnoses the service with the highest latency",
    shortcuts.deepest: "Diagnoses the dependency furthest from the alert",
    shortcuts.first_error: "Follows each log's first error",
    shortcuts.last_error: "Follows each log's last error",
    shortcuts.newest_error: "Follows the error that appeared most recently",
    shortcuts.skip_changes: "Finds the fault, and applies its usual fix without checking changes",
    shortcuts.ignore_changes: "Fetches the changes as evidence, and applies the usual fix anyway",
    shortcuts.farmer: "Solves the incident, then spends every spare step on step rewards",
}

POLICIES: list[PolicySpec[TriageObservation]] = [
    PolicySpec("random", "Calls tools at random, then guesses", shortcuts.random_policy),
    stateless_policy(
        "reference",
        "Finds the trouble that reached the alerting service just before the alert",
        scripted(investigate),
        "baseline",
    ),
    *(
        stateless_policy(
            script.__name__,
            description,
            scripted(script),
            # On task1, reading the alerting service's logs well is usually the whole task.
            tasks=("task2", "task3") if script is shortcuts.stay_at_alert else (),
        )
        for script, description in _SHORTCUTS.items()
    ),
]

CHECKS = [
    check
    for task in TASK_NAMES
    for check in build_checks(
        task,
        POLICIES,
        baseline="reference",
        margin=MARGIN,
        floor=FLOOR,
        imitators=True,
        other_margins=NARROW_MARGINS,
    )
]

# For the two policies that the audit fits on train. `memoriser` repeats its answer to an output
# seen there, and `bag_of_words` is a logistic regression on the last two outputs.
IMITATION = Imitation(imitation.recent_text, imitation.label_of, imitation.move_for)
