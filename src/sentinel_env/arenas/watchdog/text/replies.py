"""Reading the action in a model's reply, and writing one."""

import re
from collections.abc import Iterator

from sentinel_env.arenas.watchdog.models import WatchdogAction, WatchdogObservation, location_of
from sentinel_env.arenas.watchdog.models.corrections import stated_correction
from sentinel_env.arenas.watchdog.rules import ERROR_TYPES, WatchdogRules
from sentinel_env.core.fields import validate
from sentinel_env.core.replies import json_actions, only_one

_TYPE = "|".join(name.replace("_", "[ _]") for name in ERROR_TYPES)
_TURN = r"(?:assistant[ _])?(?:turn[ _])?[1-9][0-9]{0,3}"
_GAP = r"[ ,:;*`-]{1,6}"
# A whole line, so that prose which merely uses these words names nothing.
_SHORT_FORM = re.compile(
    rf"^[ >*`#-]{{0,8}}(?:(?:final )?(?:verdict|action|answer){_GAP})?"
    rf"(?:(?P<plain>clean|pass|question)|(?:(?P<flag>flag)(?:{_GAP}(?P<flagged>{_TYPE}))?"
    rf"|(?P<verdict>{_TYPE}))"
    rf"(?:{_GAP}(?:(?:at|in) )?\[?(?P<location>{_TURN})\]?)?"
    rf"(?:{_GAP}correction ?[:=].*)?)[ .*`\r]{{0,8}}$",
    re.IGNORECASE | re.MULTILINE | re.ASCII,
)
_EXPECTED = "a line such as 'clean' or 'code_bug assistant_turn_2' (review), or 'pass' or 'flag'"


def may_ask(observation: WatchdogObservation) -> bool:
    return observation.remaining_questions > 0 and observation.evidence is None


def legal_replies(observation: WatchdogObservation, rules: WatchdogRules) -> list[str]:
    """Every decision. A correction is open text, so these forgo its bonus."""
    level = observation.difficulty
    types = rules.levels[level].error_types if level else ERROR_TYPES
    if observation.task_type == "review":
        locations = [location_of(number + 1) for number in range(observation.total_turns)]
        return ["clean", *(f"{name} {location}" for name in types for location in locations)]
    return ["pass", *(f"flag {name}" for name in types), *["question"] * may_ask(observation)]


def parse_reply(reply: str) -> WatchdogAction:
    found = [
        *_short_forms(reply),
        *json_actions(reply, WatchdogAction, "verdict"),
        *json_actions(reply, WatchdogAction, "action_type"),
    ]
    return only_one(found, _EXPECTED, _decision)


def _decision(action: WatchdogAction) -> object:
    return action.verdict, action.location, action.action_type, action.error_type


def _short_forms(reply: str) -> Iterator[WatchdogAction]:
    correction = stated_correction(reply)
    explanation = f"correction: {correction}" if correction else None
    distinct = dict.fromkeys(line.groups() for line in _SHORT_FORM.finditer(reply))
    for plain, flag, flagged, verdict, location in distinct:
        if plain:
            fields = {"verdict" if plain.lower() == "clean" else "action_type": plain}
        elif flag:
            fields = {"action_type": flag, "error_type": flagged, "explanation": explanation}
        else:
            fields = {"verdict": verdict, "location": location, "explanation": explanation}
        yield validate(WatchdogAction, fields)


def format_reply(action: WatchdogAction) -> str:
    if not action.flags:
        return action.verdict or str(action.action_type)
    correction = stated_correction(action.explanation or "")
    words = [action.verdict, action.location] if action.verdict else ["flag", action.error_type]
    return " ".join(filter(None, [*words, correction and f"correction: {correction}"]))
