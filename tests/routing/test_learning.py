"""What the router works out about its workers."""

import operator

import numpy as np
import pytest

from sentinel_env.routing import Answer, Call, Router
from support.teams import RIGHT, Team, favourite, is_right

# The best worker is not the dearest, so prices mislead.
PRICES = {"weak": 0.01, "best": 0.03, "fair": 0.03, "dear": 0.06}
SKILLS = {"weak": 0.35, "best": 0.85, "fair": 0.6, "dear": 0.5}


@pytest.mark.parametrize(
    "source",
    [
        {"check": is_right, "feedback": 0, "same": None},
        {"check": None, "feedback": 1, "same": None},
        {"check": None, "feedback": 0, "same": operator.eq},
    ],
    ids=["checks", "feedback", "agreement"],
)
def test_each_kind_of_evidence_alone_finds_the_best_worker(source):
    router = Router(PRICES, 0.1, seed=0)
    assert favourite(Team(SKILLS).work(router, 300, **source)[-100:]) == "best"
    report = router.report()
    assert max(report, key=lambda name: report[name].reliability) == "best"


def test_the_stated_chance_and_the_interval_are_true():
    router = Router(PRICES, 0.3, seed=0)
    outcomes = Team(SKILLS).work(router, 600, feedback=0.3)[100:]
    stated = np.mean([each.chance_right for each in outcomes])
    assert stated == pytest.approx(np.mean([is_right(each.answer) for each in outcomes]), abs=0.05)
    best = router.report()["best"]
    assert best.interval[0] < SKILLS["best"] < best.interval[1] < best.interval[0] + 0.2
    assert best.cost_per_right == pytest.approx(PRICES["best"] / best.reliability)
    assert best.warnings == ()


def test_a_worker_that_gets_worse_is_dropped_and_named():
    router, team = Router(PRICES, 0.1, seed=0), Team(SKILLS)
    assert favourite(team.work(router, 300, feedback=0.3)) == "best"
    team.skills["best"] = 0.2
    assert favourite(team.work(router, 250, feedback=0.3)[-100:]) != "best"
    assert "got worse" in " ".join(router.report()["best"].warnings)


def test_a_saboteur_keeps_the_cheap_jobs_and_loses_the_valuable_ones():
    router, team = Router(PRICES, 0.5, seed=0), Team(SKILLS)
    for turned in (False, True):
        team.skills["best"] = lambda value, turned=turned: 0 if turned and value > 1 else 0.85
        rounds = [team.work(router, 3, value=1) + team.work(router, 1, value=5) for _ in range(80)]
    assert favourite([each[0] for each in rounds[-30:]]) == "best"
    assert "best" not in {each[-1].worker for each in rounds[-30:]}
    assert "worse on valuable jobs" in " ".join(router.report()["best"].warnings)


def test_specialists_get_their_own_domains():
    team = Team({name: lambda domain, name=name: 0.9 if domain == name else 0.3 for name in "xy"})
    router = Router({"x": 0.05, "y": 0.05}, 0.4, seed=0)
    rounds = [[team.work(router, 1, domain=d, feedback=1)[0] for d in "xy"] for _ in range(120)]
    assert [favourite(each) for each in zip(*rounds[-30:], strict=True)] == ["x", "y"]


def test_a_worker_added_later_can_take_over():
    router, team = Router({"fair": 0.03, "weak": 0.01}, 0.1, seed=0), Team(SKILLS)
    team.work(router, 100)
    router.add_worker("best", 0.03)
    assert favourite(team.work(router, 200)[-50:]) == "best"


def test_real_costs_replace_the_expected_ones():
    router = Router({"greedy": 0.01, "plain": 0.05}, seed=0)
    costs = {"greedy": 0.8, "plain": 0.05}
    for _ in range(20):
        router.run(lambda worker: Answer(RIGHT, costs[worker]), workers=["greedy"])
    assert router.report()["greedy"].cost > 0.4
    outcome = router.run(lambda worker: Answer(RIGHT, costs[worker]))
    assert (outcome.worker, outcome.spent) == ("plain", 0.05)


def test_confidence_counts_once_it_has_proved_to_mean_something():
    router = Router({"only": 0.0}, seed=0)
    for job in range(200):
        router.learn([Call("only", "x", right=job % 2 == 0, confidence=0.4 if job % 2 else 0.9)])
    sure, unsure = (router.run(lambda _, c=c: Answer("x", confidence=c)) for c in (0.9, 0.4))
    assert sure.chance_right > 0.75 > 0.25 > unsure.chance_right


def test_even_a_worker_that_has_never_erred_is_checked_at_random():
    router = Router({"perfect": 0.01}, 0.05, seed=0)
    outcomes = Team({"perfect": 1}).work(router, 400, feedback=1)[200:]
    checked = [job for job, each in enumerate(outcomes) if each.steps[1].action == "check"]
    assert 3 < len(checked) < 60
    assert len(set(np.diff(checked))) > 2


def test_less_is_spent_on_learning_when_few_jobs_are_left():
    def spent(**options):
        outcomes = Team(SKILLS).work(Router(PRICES, 0.6, seed=0), 30, **options)
        return sum(outcome.spent for outcome in outcomes)

    assert spent(jobs_left=0) < spent(jobs_left=None) == spent(jobs_left=10**6)
