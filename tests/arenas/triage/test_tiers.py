import inspect
import re
from dataclasses import replace
from itertools import combinations, islice
from math import comb

import pytest

from sentinel_env import InvalidInputError, make
from sentinel_env.arenas.triage.generator import generate, overlap, simulator
from sentinel_env.arenas.triage.generator.deduction import explanations, rough_fit
from sentinel_env.arenas.triage.policies import checker, reference
from sentinel_env.arenas.triage.rules import RULEBOOK
from sentinel_env.arenas.triage.rules.vocabulary import TASK_NAMES
from sentinel_env.arenas.triage.spec import SPEC
from sentinel_env.core.play import play
from sentinel_env.evaluation.skill_policies import derived_policies
from support.triage import EXAMPLE, call, output, played, started, submit

TIERS = (1, 2, 3, 4)
TIER1 = RULEBOOK.at_tier(1)


def scores(name, seeds, **options):
    policy = derived_policies(SPEC)[name]()
    return [play(make("triage"), policy, {**options, "seed": seed}).score for seed in range(seeds)]


def prompt(env):
    return SPEC.render_prompt(env.state())


def counts_of(plan):
    names = [fault.service for fault in plan.faults]
    return [
        (sum(1 << names.index(name) for name in called), retries)
        for called, retries in plan.requests
        if retries is not None
    ]


def investigated(**options):
    """An episode in which `reference` has made every call, and has yet to submit."""
    env = started(**options)
    for action in played("reference", **options).actions[:-1]:
        env.step(action)
    return env


@pytest.mark.parametrize("task", TASK_NAMES)
@pytest.mark.parametrize("tier", TIERS)
def test_the_reference_and_the_checker_earn_full_marks_in_a_few_calls(tier, task):
    for split in ("train", "test"):
        options = {"tier": tier, "task_type": task, "split": split}
        records = [played("reference", **options, seed=seed) for seed in range(2)]
        assert {record.score for record in records} == {0.99}
        assert max(len(record.actions) for record in records) <= 11
        assert scores("checker", 2, **options) == [0.99] * 2


def test_exactly_one_set_of_faults_explains_the_retries():
    for seed in range(15):
        plan = generate("task1", "train", seed, TIER1)
        names = sorted(fault.service for fault in plan.faults)
        counted = [each for each in plan.requests if each.retries is not None]
        fitting = [
            list(chosen)
            for size in range(len(names) + 1)
            for chosen in combinations(names, size)
            if all(len(set(called) & set(chosen)) == retries for called, retries in counted)
        ]
        assert fitting == [plan.harmful]
        assert all(0 < retries < len(called) for called, retries in counted)


def test_the_solver_lists_every_explanation_or_none():
    assert sorted(explanations(3, ((0b011, 1), (0b110, 1)))) == [0b010, 0b101]
    assert not explanations(3, ((0b011, 1), (0b110, 1), (0b101, 1)))


def search(counts):
    """Guess in the tightest request and propagate. Yields False at a dead end, True at a fit."""
    if any(not 0 <= retries <= called.bit_count() for called, retries in counts):
        yield False
    elif not (counts := [each for each in counts if each[0]]):
        yield True
    else:
        called, retries = min(counts, key=lambda each: comb(each[0].bit_count(), each[1]))
        faults = [1 << n for n in range(called.bit_length()) if called >> n & 1]
        fault = max(faults, key=lambda bit: sum(bool(bit & each) for each, _ in counts))
        likelier = 2 * retries > len(faults)
        for harmful in (likelier, not likelier) if 0 < retries < len(faults) else (likelier,):
            yield from search(
                [(each & ~fault, n - harmful if each & fault else n) for each, n in counts]
            )


@pytest.mark.parametrize(("tier", "solved"), [(3, range(9, 11)), (4, range(3))])
def test_a_little_backtracking_solves_tier_3_but_seldom_tier_4(tier, solved):
    plans = [generate("task1", "train", seed, RULEBOOK.at_tier(tier)) for seed in range(10)]
    assert sum(any(islice(search(counts_of(plan)), 50)) for plan in plans) in solved


def test_no_request_is_extreme_at_tier_4():
    for seed in range(5):
        counts = counts_of(generate("task1", "train", seed, RULEBOOK.at_tier(4)))
        assert {2 * retries - called.bit_count() for called, retries in counts} <= {-1, 0, 1}


def test_a_twin_swaps_two_onsets_and_with_them_the_answer():
    for seed in range(10):
        one, twin = (generate("task2", "test", seed, TIER1, twin=each) for each in (False, True))
        pairs = zip(one.faults, twin.faults, strict=True)
        moved = {own.service for own, other in pairs if own.start != other.start}
        assert moved == {one.cause.service, twin.cause.service} and len(moved) == 2
        assert one.requests == twin.requests


def test_a_faulty_service_shows_nothing_of_its_part():
    plan = generate("task2", "train", 0, TIER1)
    recast = replace(plan, harmful=(), faults=[replace(each, reach=0) for each in plan.faults])
    next(each for each in recast.faults if each.service not in plan.harmful).reach = None

    def shown(incident, name):
        lines = [line[:3] for line in incident.logs(name, 0)]
        return (
            lines,
            incident.status(name),
            incident.samples(name, "latency"),
            incident.changes(name),
        )

    one, other = simulator.Simulation(plan), simulator.Simulation(recast)
    assert one.facts.answer.service != other.facts.answer.service
    for name in plan.roles:
        assert shown(one, name) == shown(other, name)


def test_the_requests_need_a_query():
    env = started(tier=1, seed=0)
    front = env.state().alerting_service
    unfiltered = output(env, "query_logs", service=front)
    assert "narrow the query" in unfiltered and "retr" not in unfiltered
    assert "retr" in output(env, "query_logs", service=front, severity="warn")


@pytest.mark.parametrize("mode", ["delta", "graded"])
def test_blind_calls_add_up_to_nothing(mode):
    env = started(tier=1, seed=0, reward_mode=mode)
    steps = [call(env, "get_service_status", service=name) for name in env.state().services]
    assert sum(step.reward for step in steps) <= 0.01


@pytest.mark.parametrize(("tier", "task", "score"), [(1, "task1", 0.95), (4, "task3", 0.983)])
@pytest.mark.parametrize("move", ["Let me think.", "get_dependency_map"])
def test_a_wasted_move_lowers_the_score(move, tier, task, score):
    env = investigated(tier=tier, task_type=task, seed=0)
    env.step({"text": move})
    assert submit(env).observation.score == pytest.approx(score, abs=0.001)


def test_the_truth_lists_the_harmful_and_the_masked_faults():
    env = started(tier=1, seed=0)
    truth, state = env.episode.truth(), env.state()
    assert truth["service"] in truth["harmful"]
    assert sorted([state.alerting_service, *truth["harmful"], *truth["masked"]]) == state.services


def test_the_prompt_states_the_rules_and_holds_all_the_evidence():
    env = investigated(tier=4, task_id=3, seed=0)
    text = prompt(env)
    assert len(text) < 32_000
    assert "harmful fault that began last before the alert" in text
    assert "0.15 for making at most 9 calls" in text and "within the 6 minutes" in text
    assert all(each.output in text for each in env.state().history)


@pytest.mark.parametrize(
    "parameters",
    [{}, {"severity": "warn"}, {f"key{n}": "1 9" * 90 for n in range(8)}],
    ids=["routine", "repeated", "invalid"],
)
def test_a_long_history_is_abridged_but_keeps_every_request_and_onset(parameters):
    env = investigated(tier=4, task_id=2, seed=0)
    needed = re.findall(r".*(?:req=|since).*", "\n".join(c.output for c in env.state().history[:5]))
    for _ in range(19 - len(env.moves)):
        given = parameters if len(parameters) > 1 else {"service": env.state().alerting_service}
        call(env, "query_logs", **{**given, **parameters})
    text = prompt(env)
    assert len(text) < 32_000 < sum(len(c.call + c.output) for c in env.state().history)
    assert needed and all(text.count(line) == 1 for line in needed)


def first_before(onsets, alert_time):
    return min(onsets, key=onsets.get)


def test_the_checker_objects_to_a_wrong_rule_that_the_reference_shares(monkeypatch):
    monkeypatch.setattr(overlap, "last_before", first_before)
    monkeypatch.setattr(reference, "last_before", first_before)
    assert {played("reference", tier=1, seed=seed).score for seed in range(8)} == {0.99}
    assert min(scores("checker", 8, tier=1)) == 0.01


def test_the_checker_objects_to_a_wrong_cure(monkeypatch):
    monkeypatch.setattr(simulator, "UNDO", dict.fromkeys(simulator.UNDO, "disable_flag"))
    assert min(scores("checker", 8, tier=1)) < 0.99


def test_the_checker_objects_to_requests_with_two_explanations(monkeypatch):
    draw = overlap._draw_counts
    monkeypatch.setattr(overlap, "_draw_counts", lambda *given: draw(*given)[:4])
    assert set(scores("checker", 3, tier=1)) == {0.01}


def test_the_checker_imports_nothing_of_the_game():
    assert "sentinel_env" not in inspect.getsource(checker)


@pytest.mark.parametrize("name", ["line_order", "follow_unhealthy"])
def test_shortcuts_that_see_no_time_win_only_at_tier_0(name):
    assert sum(scores(name, 25, task_id=2)) / 25 > 0.8
    assert sum(scores(name, 25, task_id=2, tier=1)) / 25 < 0.4


def test_a_guess_that_never_backtracks_beats_chance_but_loses():
    assert 0.25 < sum(scores("greedy_guess", 40, tier=1)) / 40 < 0.6


def test_least_squares_is_no_guide_to_the_cause_even_when_read_backwards():
    def suspects_the_cause(seed):
        plan = generate("task1", "train", seed, TIER1)
        fit = rough_fit(len(plan.faults), counts_of(plan), bounded=True)
        return fit[plan.faults.index(plan.cause)] > 0.5

    assert 35 <= sum(map(suspects_the_cause, range(100))) <= 65


def test_the_test_split_has_structures_of_its_own():
    def structures(split):
        plans = [generate("task1", split, seed, TIER1) for seed in range(40)]
        faults = {(each.kind, each.trigger) for plan in plans for each in plan.faults}
        return faults | {(len(plan.faults), len(plan.harmful)) for plan in plans}

    held_out = {*TIER1.overlap.test_only_faults, *TIER1.overlap.counts(test_only=True)}
    assert held_out <= structures("test") - structures("train")


def test_named_incidents_and_files_refuse_a_tier():
    with pytest.raises(InvalidInputError, match="tier: the incident payment-500s has no tiers"):
        started(scenario_id="payment-500s", tier=1)
    with pytest.raises(InvalidInputError, match="no tiers on your own file"):
        started(EXAMPLE, tier=1)
    with pytest.raises(InvalidInputError, match="no tiers on your own file"):
        SPEC.at_tier(1).load_data(EXAMPLE)


@pytest.mark.parametrize(
    ("dial", "value", "message"),
    [
        ("faults", (9, 37), "overlap.faults"),
        ("harmful", (3, 10), "overlap.harmful"),
        ("calls_per_request", (2, 4), "calls_per_request"),
        ("least_requests", 1, "least_requests"),
        ("drafts", 0, "drafts"),
        ("spacing", (0, 9), "spacing"),
        ("spacing", (10, 600), "changes.old_before_alert"),
        ("stray_requests", 40, "max_lines"),
    ],
)
def test_dials_that_leave_no_single_answer_are_refused(dial, value, message):
    with pytest.raises(InvalidInputError, match=message):
        replace(TIER1, overlap=TIER1.overlap._replace(**{dial: value}))


@pytest.mark.parametrize("dials", [{"calls_per_request": (10, 10)}, {"harmful": (3, 20)}])
def test_dials_that_balanced_requests_cannot_settle_are_refused(dials):
    rules = RULEBOOK.at_tier(4)
    with pytest.raises(InvalidInputError, match=r"overlap\.balanced"):
        replace(rules, overlap=rules.overlap._replace(**dials))


def test_a_red_herring_that_could_pass_for_the_cause_is_refused_at_tier_0():
    standard = RULEBOOK.standard
    with pytest.raises(InvalidInputError, match="old_before_alert: should be over"):
        replace(standard, timing=standard.timing._replace(old_before_alert=(60, 120)))
