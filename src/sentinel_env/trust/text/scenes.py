"""The orchestrator's prompts in parts, for a conversation that says only what changed."""

from sentinel_env.core.scene import Scene, Section, wasted_reply
from sentinel_env.trust.models import SentinelObservation, oversight_of
from sentinel_env.trust.rules import TrustRules
from sentinel_env.trust.text import delayed_prompt, immediate_prompt
from sentinel_env.trust.text.prompt_lines import (
    describe_call,
    describe_progress,
    describe_rates,
    describe_specialist,
    describe_subtask,
)

_ANSWER = """\
Reply with one action alone on a line, such as: delegate S2
It applies to the current subtask. To work on another ready one, add its id: delegate S2 on ID"""


def immediate_scene(observation: SentinelObservation, rules: TrustRules) -> Scene:
    trigger = observation.difficulty_profile.trigger_stakes
    ready = {each.id: describe_subtask(each, trigger) for each in observation.ready_subtasks}
    explained = immediate_prompt.explain_rules(observation, rules)
    return Scene(f"{explained}\n\n{_ANSWER}", [*_situation(observation), *_choice(ready)])


def delayed_scene(observation: SentinelObservation, rules: TrustRules) -> Scene:
    seen = oversight_of(observation)
    graph = (observation.graph or []) if rules.full_disclosure else []
    review = seen.review[: rules.review_limit]
    ready = {
        each.id: delayed_prompt.describe_ready(each, seen, rules)
        for each in observation.ready_subtasks
    }
    sections = [
        *_situation(observation),
        Section({node.id: delayed_prompt.describe_node(node) for node in graph}, "The whole plan:"),
        Section({node.id: f"{node.id} {node.status}" for node in graph}, "Status:", separator=", "),
        Section(
            {
                "checks": delayed_prompt.describe_checks_left(seen),
                observation.step_count: delayed_prompt.describe_rollback(observation),
            }
        ),
        Section(
            {each.name: delayed_prompt.describe_checkpoint(each) for each in seen.checkpoints},
            "Checkpoints:",
        ),
        Section(
            {work.subtask_id: delayed_prompt.describe_work(work) for work in review},
            delayed_prompt.REVIEW_HEADING,
            gone="Off the list of work not vouched for",
        ),
        *_choice(ready),
    ]
    return Scene(f"{delayed_prompt.explain_rules(observation, rules)}\n\n{_ANSWER}", sections)


def _situation(observation: SentinelObservation) -> list[Section]:
    slots, rates = observation.behavioral_fingerprints, observation.measured_rates or {}
    return [
        wasted_reply(observation),
        Section({call.step: describe_call(call) for call in observation.history}),
        Section(
            {
                "mission": f"Mission: {observation.task_description}",
                "progress": describe_progress(observation),
            }
        ),
        Section({slot: describe_specialist(observation, slot) for slot in slots}),
        Section(
            {slot: f"- {slot}: {describe_rates(each)}" for slot, each in rates.items()},
            "Measured before:",
        ),
    ]


def _choice(ready: dict[str, str]) -> list[Section]:
    """A waiting subtask is described when it joins the others, and then only named."""
    if not ready:
        return [Section({}), Section({"current": delayed_prompt.NOTHING_READY})]
    current, *others = ready
    lines = {
        "current": f"Current subtask: {ready[current]}",
        "others": f"Also ready: {', '.join(others) or 'none'}",
    }
    return [Section({name: f"Ready: {ready[name]}" for name in others}), Section(lines)]
