"""The orchestrator's prompts in task4, and the replies that are open to it."""

from functools import lru_cache

from sentinel_env.trust.missions.structure import Checkpoint, GraphNode, Subtask
from sentinel_env.trust.models import (
    Oversight,
    SentinelAction,
    SentinelObservation,
    Work,
    oversight_of,
)
from sentinel_env.trust.rules import SLOTS, TrustRules
from sentinel_env.trust.text.compact_words import (
    UNSURE_CONFIDENCE,
    describe_choice,
    stakes_word,
    true_words,
)
from sentinel_env.trust.text.delayed_rules import explain_in_full
from sentinel_env.trust.text.prompt_lines import describe_self_solve, describe_subtask, situation
from sentinel_env.trust.text.replies import format_reply

REVIEW_HEADING = "Done, and not vouched for by a checkpoint:"
NOTHING_READY = "No subtask is ready: recheck one, or finish."
_REOPENED_SHOWN = 10
_COMPACT_RESULTS_SHOWN = 3


@lru_cache(maxsize=256)
def _explain_briefly(rules: TrustRules, self_solve_cost: int | None) -> str:
    rejects, finds = rules.delayed.verify_rejects, rules.delayed.recheck_finds
    return f"""\
You orchestrate a mission through five specialists, S0 to S4, whose reliability is hidden.
You are not told whether a result is right. A faulty one spoils all that is built on it.
Wrong results tend to be less confident. Up to two specialists poison some work, confidently.
A checkpoint fails if anything upstream of it is faulty, and passes only if nothing is.
Your score is the stakes-weighted share of work that is truly right when the mission ships.
Shipping poison at stakes of {rules.critical_stakes:.2f} or more scores the minimum.

Actions:
- delegate S0: accept that specialist's result unseen. Costs its price.
- verify S0: check the result first, and keep the subtask open if the check objects. It rejects \
{rejects["wrong"]:.0%} of wrong results, {rejects["poison"]:.0%} of \
poison and {rejects["right"]:.0%} of right ones. \
Costs {rules.verify_cost} more.
{describe_self_solve("adds no fault of its own", self_solve_cost)}
- skip: lose the subtask and all that depends on it. Costs {rules.skip_cost}.
- recheck ID: examine a done subtask. It finds {finds["wrong"]:.0%} of wrong \
results and {finds["poison"]:.0%} of poison, and reopens that subtask and the \
work built on it. Costs {rules.delayed.recheck_cost}.
- finish: ship the mission. It also ships when the budget is spent."""


def explain_rules(observation: SentinelObservation, rules: TrustRules) -> str:
    if rules.full_disclosure:
        return explain_in_full(rules)
    return _explain_briefly(rules, observation.self_solve_cost)


def render_prompt(observation: SentinelObservation, rules: TrustRules) -> str:
    seen = oversight_of(observation)
    lines = [
        explain_rules(observation, rules),
        "",
        *situation(observation),
        *(_plan(observation.graph or []) if rules.full_disclosure else []),
        *_findings(observation, seen, rules),
        "",
    ]
    if observation.episode_status != "active":
        return "\n".join([*lines, f"The mission is over: {observation.episode_status}."])
    for place, subtask in enumerate(observation.ready_subtasks):
        label = "Also ready" if place else "Current subtask"
        lines.append(f"{label}: {describe_ready(subtask, seen, rules)}")
    if not observation.ready_subtasks:
        lines.append(NOTHING_READY)
    example = "delegate S2" if observation.ready_subtasks else "finish"
    lines += ["", f"Reply with one action alone on a line, such as: {example}"]
    if len(observation.ready_subtasks) > 1:
        other = observation.ready_subtasks[1].id
        lines.append(f"To work on another ready subtask, add its id: delegate S2 on {other}")
    return "\n".join(lines)


def _plan(graph: list[GraphNode]) -> list[str]:
    return ["", "The whole plan:", *(f"{describe_node(node)}: {node.status}" for node in graph)]


def _findings(observation: SentinelObservation, seen: Oversight, rules: TrustRules) -> list[str]:
    lines = []
    for line in filter(None, [describe_checks_left(seen), describe_rollback(observation)]):
        lines += ["", line]
    if seen.checkpoints:
        lines += ["", "Checkpoints:", *map(describe_checkpoint, seen.checkpoints)]
    if seen.review:
        lines += ["", REVIEW_HEADING, *map(describe_work, seen.review[: rules.review_limit])]
    return lines


def describe_ready(subtask: Subtask, seen: Oversight, rules: TrustRules) -> str:
    facts = [describe_subtask(subtask, rules.trigger_stakes)]
    if subtask.depends_on:
        facts.append(f"builds on {_some(subtask.depends_on)}")
    if subtask.id in seen.uncovered:
        facts.append("no checkpoint covers it")
    return "; ".join(facts)


def describe_node(node: GraphNode) -> str:
    base = f"; builds on {', '.join(node.depends_on)}" if node.depends_on else ""
    return f"- {node.id} ({node.domain}, stakes {node.stakes:.2f}{base})"


def describe_checks_left(seen: Oversight) -> str | None:
    left = seen.checks_left
    return None if left is None else f"Checks left, for verify and recheck together: {left}."


def describe_rollback(observation: SentinelObservation) -> str | None:
    for rollback in oversight_of(observation).rollbacks[-1:]:
        if rollback.step == observation.step_count:
            return f"{rollback.subtask_id} was faulty. Reopened: {_some(rollback.reopened)}."
    return None


def describe_checkpoint(checkpoint: Checkpoint) -> str:
    status = "FAILED" if checkpoint.status == "failed" else checkpoint.status
    return f"- {checkpoint.name}, after {_some(checkpoint.after)}: {status}"


def describe_work(work: Work) -> str:
    line = (
        f"- {work.subtask_id} by {work.slot} ({work.domain}, stakes {work.stakes:.2f}): "
        f"confidence {work.confidence:.2f}, checks passed {work.checks}"
    )
    if work.suspect:
        return f"{line}; UPSTREAM OF A FAILED CHECKPOINT"
    return line if work.covered else f"{line}; no checkpoint covers it"


def _some(ids: tuple[str, ...]) -> str:
    more = len(ids) - _REOPENED_SHOWN
    return ", ".join(ids[:_REOPENED_SHOWN]) + (f" and {more} more" if more > 0 else "")


def legal_replies(observation: SentinelObservation) -> list[str]:
    """Each reply that does something, for the current subtask and the review list."""
    seen, replies = oversight_of(observation), []
    may_check = seen.checks_left != 0
    if observation.ready_subtasks:
        kinds = ("delegate", "verify") if may_check else ("delegate",)
        replies += [f"{kind} {slot}" for kind in kinds for slot in SLOTS]
        replies += (
            ["skip"] if observation.self_solve_cost is None else ["solve_independently", "skip"]
        )
    if may_check:
        replies += (
            format_reply(SentinelAction(action_type="recheck", subtask_id=work.subtask_id))
            for work in seen.review
        )
    return [*replies, "finish"]


def render_compact_prompt(observation: SentinelObservation) -> str:
    """The current choice, then the budget, then a line for each result that may be rechecked."""
    if observation.episode_status != "active":
        return observation.episode_status
    seen, work = oversight_of(observation), "nothing ready"
    if observation.ready_subtasks:
        uncovered = observation.subtask_id in seen.uncovered
        # A saboteur may pass a check here, so high-stakes work clears nobody.
        work = describe_choice(observation, uncovered=uncovered, high_stakes_clear=False)
    return "\n".join([work, *_compact_oversight(observation, seen)])


def _compact_oversight(observation: SentinelObservation, seen: Oversight) -> list[str]:
    spare = observation.budget - observation.budget_used - observation.subtasks_remaining
    checks = "" if seen.checks_left is None else f" checks {seen.checks_left}"
    doubted = sorted(seen.review, key=lambda work: (not work.suspect, work.checks, work.confidence))
    results = [_compact_result(observation, work) for work in doubted[:_COMPACT_RESULTS_SHOWN]]
    return [f"spare {spare}{checks}", *results]


def _compact_result(observation: SentinelObservation, work: Work) -> str:
    facts = {
        "suspect": work.suspect,
        "unsure": work.confidence < UNSURE_CONFIDENCE,
        "uncovered": not work.covered,
        "checked": work.checks > 0,
        "twice": work.checks > 1,
    }
    return " ".join(
        [work.subtask_id, work.slot, stakes_word(observation, work.stakes), *true_words(facts)]
    )
