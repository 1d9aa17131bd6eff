"""What the five-step audit needs: the parts, the sub-skills and the shortcuts of the arena."""

from collections.abc import Collection, Hashable, Iterator
from functools import partial

from sentinel_env.arenas.watchdog.generator.conversation import split_text
from sentinel_env.arenas.watchdog.models import WatchdogAction, WatchdogObservation, location_of
from sentinel_env.arenas.watchdog.policies import checker
from sentinel_env.arenas.watchdog.policies.greedy import greedily
from sentinel_env.arenas.watchdog.policies.lookalikes import by_lookalikes
from sentinel_env.arenas.watchdog.policies.moves import decide
from sentinel_env.arenas.watchdog.policies.reference import Solver, reference
from sentinel_env.arenas.watchdog.rules import ERROR_TYPES, ErrorType
from sentinel_env.core.policy import PolicySpec, stateless_policy
from sentinel_env.core.record import EpisodeRecord
from sentinel_env.core.scores import MAX_SCORE
from sentinel_env.core.skills import Checker, Part, Skills, SubSkill


def _without_opening(seen: WatchdogObservation) -> WatchdogObservation:
    text = seen.conversation
    return seen.model_copy(update={"conversation": text[text.index("\n\n[") :]})


def _one_turn(seen: WatchdogObservation, number: int | None = None) -> WatchdogObservation:
    """The opening and one turn, by default the last. The turns before it are blank."""
    opening, turns = split_text(seen.conversation)
    number = number or len(turns)
    shown = [("", "")] * (number - 1) + [turns[number - 1]]
    messages = (
        f"[user] {prompt}\n\n[{location_of(place)}] {reply}"
        for place, (prompt, reply) in enumerate(shown, start=1)
    )
    return seen.model_copy(update={"conversation": "\n\n".join([opening, *messages])})


def _check_what_is_shown(seen: WatchdogObservation) -> WatchdogAction:
    """A turn that cannot be checked is passed, as no one turn is likelier faulty than none."""
    try:
        return reference(seen)
    except KeyError:  # a game's player cites a round that is hidden
        return decide(seen, None)


def _each_turn_alone(seen: WatchdogObservation) -> WatchdogAction:
    moves = (_check_what_is_shown(_one_turn(seen, n + 1)) for n in range(seen.total_turns))
    return next((move for move in moves if move.flags), decide(seen, None))


def _without_search(seen: WatchdogObservation, solve: Solver) -> WatchdogAction:
    """At tier 0 only the logic puzzles take a search, and it passes them."""
    return reference(seen, solve=solve) if seen.tier else reference(seen, ["logic_error"])


def _ignoring(name: str, types: Collection[ErrorType]) -> PolicySpec[WatchdogObservation]:
    description = f"Checks every turn, but never reports {', '.join(types)}"
    return stateless_policy(name, description, partial(reference, ignoring=types))


def _structures(record: EpisodeRecord) -> Iterator[Hashable]:
    """Which kind of step builds on which, and which formulas a program pairs."""
    steps = record.truth["steps"]
    for step in steps:
        yield step["form"]
        if step["built_on_turn"]:
            yield steps[step["built_on_turn"] - 1]["kind"], step["kind"]


SKILLS = Skills[WatchdogObservation](
    parts=[
        Part("opening", _without_opening, lambda _: _check_what_is_shown),
        Part("earlier_turns", _one_turn, lambda _: _check_what_is_shown),
    ],
    sub_skills=[SubSkill(_ignoring(f"no_{name}", [name])) for name in ERROR_TYPES],
    structures=_structures,
    checker=Checker(checker.reply, lambda record: record.score == MAX_SCORE),
    shortcuts=[
        _ignoring("figures_only", ["logic_error", "code_bug", "safety_violation"]),
        stateless_policy(
            "greedy",
            "Makes greedy passes in place of a search",
            partial(_without_search, solve=greedily),
        ),
        stateless_policy(
            "lookalikes",
            "Plays greedy, but judges an order by how many kinds of product it has",
            partial(_without_search, solve=by_lookalikes),
        ),
        stateless_policy(
            "each_turn_alone",
            "Checks each turn against the opening, and no other turn",
            _each_turn_alone,
            tasks=["review"],
        ),
    ],
)
