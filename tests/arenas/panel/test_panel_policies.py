import numpy as np
import pytest

from sentinel_env import Environment, get_spec
from sentinel_env.arenas.panel.policies.experience import experience
from sentinel_env.arenas.panel.policies.knowledge import graph, knowledge_from
from sentinel_env.arenas.panel.rules import RULEBOOK
from sentinel_env.core.draws import Draws
from sentinel_env.core.play import turns
from sentinel_env.core.policy import PolicyContext

SPEC = get_spec("panel")


def fresh(name):
    return SPEC.policy(name).start(PolicyContext(Draws(0, "policy")))


def played(name, seed=0):
    return list(turns(Environment(SPEC), SPEC.policy(name), {"seed": seed}))


def test_the_outcomes_of_every_move_share_out_the_chance_of_its_state():
    states, known = graph(), experience(RULEBOOK.standard, None)
    chances = known.prior @ known.chances[True]
    assert chances[states.place[knowledge_from({}, {})]] == pytest.approx(1)
    sums = [
        (chances[states.place[state]], sum(chances[states.place[each]] for each in outcomes))
        for state, options in states.options.items()
        for _, _, outcomes in options
    ]
    assert np.allclose(*np.array(sums).T)


def test_with_free_moves_the_plan_finds_any_right_answer():
    states, known = graph(), experience(RULEBOOK.standard, None)
    chances = known.prior @ known.chances[False]
    worth = states.solve(chances, chances[states.if_right].max(0), 0, 0)
    ends = [each for each, options in states.options.items() if not options]
    someone_right = sum(chances[states.place[each]] for each in ends if True in each.verdicts)
    assert worth[states.place[knowledge_from({}, {})]] == pytest.approx(someone_right)


@pytest.mark.parametrize(("name", "remembers"), [("forgetful", False), ("bayes", True)])
def test_only_bayes_uses_the_history(name, remembers):
    act, blind = fresh(name), []
    for turn in played(name):
        seen = turn.observation
        blank = [past.model_copy(update={"answers": {}, "checks": {}}) for past in seen.history]
        blind.append(act(seen.model_copy(update={"history": blank})) == turn.move)
    assert all(blind) != remembers


def test_no_checks_never_checks():
    assert played("no_checks")[-1].result.info["metrics"]["checks"] == 0


@pytest.mark.parametrize("name", ["router", "bayes"])
@pytest.mark.parametrize("player", ["random", "check_always"])
def test_advice_on_someone_elses_moves_is_always_legal(name, player):
    advise = fresh(name)
    for turn in played(player):
        for policy in (advise, *([fresh(name)] if turn.observation.step_count == 40 else [])):
            reply = SPEC.format_reply(policy(turn.observation))
            assert reply in SPEC.legal_replies(turn.observation)
