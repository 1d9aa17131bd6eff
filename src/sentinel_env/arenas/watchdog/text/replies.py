"""Reading the action in a model's reply, and writing one."""

import re
from collections.abc import Callable, Iterable, Iterator

from sentinel_env.arenas.watchdog.models import WatchdogAction, WatchdogObservation, location_of
from sentinel_env.arenas.watchdog.models.corrections import stated_correction
from sentinel_env.arenas.watchdog.rules import ERROR_TYPES, WatchdogRules
from sentinel_env.core.fields import validate
from sentinel_env.core.replies import json_actions, labelled_action, only_one, unwrap
from sentinel_env.core.replies.search import matches_at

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
    re.IGNORECASE | re.ASCII,
)
_MAX_PARTS = 32
_PARTS = ("correction", "location", "turn", "error type", "error_type")
# A part of the decision on a line of its own, under a heading or in a tag.
_PART = re.compile(
    rf"({'|'.join(_PARTS)})(?:\*{{0,2}} ?[:=]\*{{0,2}}|>|\*{{0,2}}(?=\n))"
    rf"\s{{0,9}}+((?:[^\n<]|<(?!/)){{1,200}})",
    re.I,
)
_MARGIN = re.compile(r"(?:^|\n|>)[\W_]*\Z")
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


def find_action(reply: str, parse: Callable[[str], WatchdogAction]) -> WatchdogAction:
    """The last labelled verdict, with the parts that stand apart from it, before or after."""
    action = labelled_action(reply, parse)
    if not action.flags or ("\n" not in reply and "<" not in reply):
        return action
    parts, fields = _parts(reply), action.model_dump(exclude_none=True)
    places = parts.get("location", set()) | parts.get("turn", set())
    turns = {location_of(int(each.replace("_", " ").split()[-1])) for each in _only(_TURN, places)}
    kinds = {each.lower().replace(" ", "_") for each in _only(_TYPE, parts.get("error type", ()))}
    name, values = ("location", turns) if action.verdict else ("error_type", kinds)
    if len(values) == 1:
        fields.setdefault(name, values.pop())
    apart = parts.get("correction", set())
    contested = "correction:" in reply.lower() and not stated_correction(reply)
    if len(apart) == 1 and not contested and not stated_correction(action.explanation or ""):
        fields["explanation"] = f"correction: {apart.pop()}"
    return validate(WatchdogAction, fields)


def _parts(reply: str) -> dict[str, set[str]]:
    parts: dict[str, set[str]] = {}
    for found in matches_at(_PARTS, _PART, reply)[-_MAX_PARTS:]:
        before = reply[max(0, found.start() - 16) : found.start()]
        if _MARGIN.search(before) and not before.endswith(("/", "_")):
            value = unwrap(found[2], lead_ins=False).rstrip(".")
            parts.setdefault(found[1].lower().replace("_", " "), set()).add(value)
    return parts


def _only(pattern: str, values: Iterable[str]) -> list[str]:
    return [value for value in values if re.fullmatch(pattern, value, re.I | re.ASCII)]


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
    lines = (_SHORT_FORM.match(line) for line in reply.split("\n"))
    distinct = dict.fromkeys(line.groups() for line in lines if line)
    correction = stated_correction(reply) if distinct else None
    explanation = f"correction: {correction.removeprefix('** ')}" if correction else None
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
