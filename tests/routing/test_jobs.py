"""One job: its limits, its steps, and calls that fail."""

import asyncio
import operator
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from sentinel_env import EpisodeStateError, InvalidInputError
from sentinel_env.routing import Answer, Router
from support.playing import python
from support.teams import RIGHT, Team, actions, is_right

PRICES = {"small": 0.01, "large": 0.08}


@pytest.fixture
def router():
    return Router(PRICES, 0.02, seed=0)


def calls(router):
    return sum(worker.calls for worker in router.report().values())


def first_call(misbehave):
    """A call that misbehaves the first time, and is right after that."""
    todo = [misbehave]
    return lambda worker: todo.pop()() if todo else RIGHT


def test_a_failed_check_leads_to_the_next_worker(router):
    outcome = router.run(first_call(lambda: "wrong"), is_right)
    assert [action for action, _ in actions(outcome)][:3] == ["ask", "check", "ask"]
    assert (outcome.answer, outcome.worker) == (RIGHT, outcome.steps[2].worker)
    assert outcome.spent == pytest.approx(sum(step.cost for step in outcome.steps))
    assert all(step.reason.endswith(".") for step in outcome.steps)


def test_an_answer_known_to_be_wrong_never_ships(router):
    outcome = router.run(str, is_right, loss=1)
    assert (outcome.answer, outcome.worker, outcome.chance_right) == (None, None, 0)


def test_a_job_worth_less_than_any_call_is_given_up(router):
    assert actions(router.run(str, value=0.001)) == [("give_up", None)]


@pytest.mark.parametrize("answer", [0, "", False, []])
def test_only_none_is_no_answer(router, answer):
    assert router.run(lambda worker: answer).answer == answer


@pytest.mark.parametrize("budget", [0, 0.01, 0.03, 0.09, 0.11])
def test_a_budget_is_kept(router, budget):
    outcomes = Team({"small": 0.3, "large": 0.6}).work(router, 20, budget=budget)
    assert budget - 0.03 < max(each.spent for each in outcomes) <= budget + 1e-9


def test_only_the_named_workers_are_asked(router):
    outcomes = Team({"large": 0.5}).work(router, 10, workers=["large"])
    assert {step.worker for each in outcomes for step in each.steps} <= {"large", None}


def test_a_weak_check_is_believed_only_so_far():
    weak = Router({"only": 0.01}, 0.001, catch_rate=0.6, false_alarm_rate=0.2, seed=0)
    outcome = weak.run(str, lambda answer: True, loss=1)
    assert outcome.steps[1].passed
    assert 0.6 < outcome.chance_right < 0.9


def test_a_call_that_raises_fails_alone(router):
    outcome = router.run(first_call(lambda: 1 / 0))
    assert outcome.answer == RIGHT
    assert outcome.steps[0].error == "ZeroDivisionError: division by zero"


def test_a_check_that_raises_costs_no_answer(router):
    outcome = router.run(lambda worker: RIGHT, lambda answer: 1 / 0)
    assert outcome.answer == RIGHT
    assert [step.passed for step in outcome.steps if step.action == "check"] == [None]


def test_a_call_that_hangs_is_left_behind(router):
    released = threading.Event()
    outcome = router.run(first_call(released.wait), timeout=0.2)
    released.set()
    assert (outcome.answer, outcome.steps[0].error) == (RIGHT, "TimeoutError")


def test_a_coroutine_that_hangs_or_is_cancelled_fails_alone(router):
    async def cancelled():
        raise asyncio.CancelledError

    for misbehave in (lambda: asyncio.sleep(60), cancelled):
        outcome = asyncio.run(router.arun(first_call(misbehave), timeout=0.05))
        assert outcome.answer == RIGHT
        assert outcome.steps[0].error in {"TimeoutError", "CancelledError"}


def test_a_cancelled_job_keeps_what_it_had_shown(router):
    async def cancel_during_the_check():
        job = asyncio.create_task(router.arun(str, lambda answer: asyncio.sleep(60)))
        await asyncio.sleep(0)
        job.cancel()
        await job

    with pytest.raises(asyncio.CancelledError):
        asyncio.run(cancel_during_the_check())
    assert calls(router) == 1


def test_many_jobs_are_under_way_at_once(router):
    async def run_all():
        everyone = asyncio.Barrier(20)

        async def call(worker):
            await everyone.wait()
            return worker

        return await asyncio.gather(*(router.arun(call, timeout=20) for _ in range(20)))

    assert all(each.answer == each.worker is not None for each in asyncio.run(run_all()))


def test_threads_lose_no_call(router, tmp_path):
    def work(seed):
        outcomes = Team({"small": 0.4, "large": 0.8}, seed).work(router, 25, feedback=0.5)
        router.save(tmp_path / "router.json")
        return outcomes

    with ThreadPoolExecutor(8) as pool:
        outcomes = [each for batch in pool.map(work, range(8)) for each in batch]
    asked = sum(step.action == "ask" for each in outcomes for step in each.steps)
    assert calls(Router.load(tmp_path / "router.json")) == calls(router) == asked


def test_step_by_step_does_what_run_does(router):
    answers = {"small": "wrong", "large": RIGHT}
    job = Router(PRICES, 0.02, seed=0).start(can_check=True, same=operator.eq)
    with pytest.raises(EpisodeStateError, match="waiting"):
        job.checked(True)
    while job.outcome is None:
        if job.step.action == "ask":
            job.answered(answers[job.step.worker])
        else:
            job.checked(is_right(job.step.answer))
    assert job.outcome.steps == router.run(answers.get, is_right, same=operator.eq).steps
    with pytest.raises(EpisodeStateError, match="has ended"):
        job.answered(RIGHT)


def test_repeated_or_unknown_feedback_changes_nothing(router):
    outcome, before = router.run(str), router.report()
    router.feedback(outcome.id, right=False)
    after = router.report()
    assert after[outcome.worker].reliability < before[outcome.worker].reliability
    router.feedback(outcome.id, right=False)
    for job_id, right, cause in [
        (outcome.id, True, "already said to be wrong"),
        (outcome.id, "false", "true or false"),
        ("unknown", True, "not among the latest"),
        ([], True, "not among the latest"),
    ]:
        with pytest.raises(InvalidInputError, match=cause):
            router.feedback(job_id, right)
    assert router.report() == after


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda router: Router({}), "at least one"),
        (lambda router: Router({"a": -1}), "workers: 'a'"),
        (lambda router: Router(PRICES, float("nan")), "check_cost"),
        (lambda router: Router(PRICES, catch_rate=0.1, false_alarm_rate=0.2), "catch_rate"),
        (lambda router: router.add_worker("small", 1), "already"),
        (lambda router: router.run(str, value="1"), "value"),
        (lambda router: router.run(str, workers=["huge"]), "huge"),
        (lambda router: router.run(str, same=True), "same"),
        (lambda router: router.run("small"), "call"),
        (lambda router: router.run(str, timeout=0), "timeout"),
        (lambda router: Answer("x", confidence=80), "confidence"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(router, mistake, cause):
    before = router.report()
    with pytest.raises(InvalidInputError, match=cause):
        mistake(router)
    assert router.report() == before


def test_run_sends_a_coroutine_function_to_arun(router):
    with pytest.raises(InvalidInputError, match="arun"):
        router.run(asyncio.sleep)


def test_the_router_imports_no_game_and_no_web_framework():
    code = "import sys, sentinel_env.routing as r; r.Router({'a': 0}).run(str); print(*sys.modules)"
    loaded = set(python("-c", code).stdout.split())
    assert "sentinel_env.routing.router" in loaded
    assert not loaded & {"sentinel_env.trust", "sentinel_env.arenas", "fastapi", "scipy", "sklearn"}
