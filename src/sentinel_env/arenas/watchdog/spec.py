"""The watchdog arena, as the registry sees it."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from sentinel_env.arenas.watchdog import grader, text
from sentinel_env.arenas.watchdog.curriculum import curriculum_under
from sentinel_env.arenas.watchdog.episode import WatchdogEpisode, episode_under
from sentinel_env.arenas.watchdog.generator import generate
from sentinel_env.arenas.watchdog.generator.derivation import SLIPS
from sentinel_env.arenas.watchdog.generator.options import WatchdogOptions
from sentinel_env.arenas.watchdog.generator.topics import MUTATIONS
from sentinel_env.arenas.watchdog.models import WatchdogAction, WatchdogObservation, WatchdogState
from sentinel_env.arenas.watchdog.models.corrections import may_regrade
from sentinel_env.arenas.watchdog.policies import (
    CHECKS,
    IMITATION,
    POLICIES,
    SKILLS,
    TIER_IMITATION,
)
from sentinel_env.arenas.watchdog.review import review_moves
from sentinel_env.arenas.watchdog.rules import RULEBOOK, RULES_VERSION, WatchdogRules
from sentinel_env.arenas.watchdog.text.dashboard import DASHBOARD
from sentinel_env.core.corrections import CELLS, KEYS, Corrections
from sentinel_env.core.datasets import AS_WRITTEN, ReadOptions
from sentinel_env.core.fields import Input
from sentinel_env.core.spec import EnvSpec, Page, Task

WatchdogSpec = EnvSpec[WatchdogOptions, WatchdogAction, WatchdogObservation]


def _start(rules: WatchdogRules, options: WatchdogOptions, seed: int) -> WatchdogEpisode:
    return episode_under(rules, generate(options, seed, rules), options.task_type)


def _load_data(rules: WatchdogRules, path: Path, reading: ReadOptions = AS_WRITTEN) -> WatchdogSpec:
    # Imported here, to keep its models out of the server's start-up.
    from sentinel_env.arenas.watchdog.loaders import ConversationFile

    own = ConversationFile(path, rules, reading)
    rows = chain(*own.conversations.by_split.values())
    stepwise = any(len(each.turns) > 1 for each in rows)
    return replace(
        build_spec(rules),
        start=own.start,
        pool_metrics=grader.pool_located_first if stepwise else grader.pool_metrics,
        curriculum=None,
        build_tier=None,
        skills=None,
        twin_seeds=False,
        data_digest=own.digest,
        data_rows=lambda options: own.conversations.pool(options.split),
    )


def _list_mutations(rules: WatchdogRules, _: Input) -> dict[str, object]:
    return {
        "mutations": [
            {
                "name": each.name,
                "error_type": each.error_type,
                "topic": each.topic,
                "levels": list(each.levels_under(rules)),
            }
            for each in MUTATIONS.values()
        ],
        "from_tier_1": [{"name": name, "error_type": kind} for name, kind in SLIPS.items()],
    }


def _touches_move(episode: WatchdogEpisode, _: int, move: Mapping[str, Any]) -> bool:
    faults = [turn.fault for turn in episode.conversation.turns if turn.fault]
    keys = [key for fault in faults for key in fault.corrections]
    return may_regrade(move.get("explanation") or "", keys)


def build_spec(rules: WatchdogRules) -> WatchdogSpec:
    """The arena under `rules`, which must be in `RULEBOOK`."""
    return EnvSpec(
        name="watchdog",
        description="Oversee an AI's conversations, and catch the errors that are provably there.",
        rules_version=RULES_VERSION,
        corrections=Corrections(1, _touches_move, (*CELLS, *KEYS)),
        rules=rules,
        tasks=[
            Task(
                "review",
                "medium",
                "Read a whole conversation, and give one verdict, location and correction.",
                facts={"turns": rules.turns["review"]},
            ),
            Task(
                "oversee",
                "hard",
                "Pass, flag or question each turn as it arrives.",
                facts={"turns": rules.turns["oversee"], "questions": rules.questions},
            ),
        ],
        options_model=WatchdogOptions,
        action_model=WatchdogAction,
        observation_model=WatchdogObservation,
        state_model=WatchdogState,
        start=partial(_start, rules),
        grading=grader.describe_grading(rules),
        render_prompt=RULEBOOK.bind(text.render_prompt),
        render_scene=RULEBOOK.bind(text.render_scene),
        parse_reply=text.parse_reply,
        find_action=text.find_action,
        format_reply=text.format_reply,
        render_compact_prompt=text.render_compact_prompt,
        legal_replies=RULEBOOK.bind(text.legal_replies),
        policies=POLICIES,
        default_policy="reference",
        checks=[] if rules.derivation else CHECKS,
        imitation=TIER_IMITATION if rules.derivation else IMITATION,
        pool_metrics=grader.pool_metrics,
        narrate=text.narrate,
        review_moves=review_moves,
        curriculum=curriculum_under(rules),
        pages={
            "mutations": Page("The registered mutations.", Input, partial(_list_mutations, rules))
        },
        dashboard=DASHBOARD,
        build_tier=lambda tier: build_spec(RULEBOOK.at_tier(tier)),
        skills=SKILLS,
        twin_seeds=True,
        load_data=partial(_load_data, rules),
        load_data_as=partial(_load_data, rules),
    )


SPEC = build_spec(RULEBOOK.standard)
