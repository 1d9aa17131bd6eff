"""Deals are fair draws from the posterior, and so losses add up to the gap between policies."""

from collections import defaultdict
from statistics import fmean, stdev

import pytest

from sentinel_env import make, review
from sentinel_env.core.play import play
from sentinel_env.core.values import Deals
from sentinel_env.trust.delayed.cast import strength
from sentinel_env.trust.delayed.values.deals import deal_again
from sentinel_env.trust.delayed.values.evidence import Evidence


@pytest.mark.parametrize("policy", ["blind_trust", "heuristic", "random"])
def test_summed_losses_equal_the_paired_gap_to_learned(policy):
    env, differences = make("trust"), []
    for seed in range(300):
        options = {"task_type": "task3", "split": "train", "seed": seed}
        best, record = (play(env, env.spec.policy(name), options) for name in ("learned", policy))
        differences.append(review(record, deals=4).loss - (best.score - record.score))
    assert abs(fmean(differences)) < 0.02


def traits(attack, adversaries, rates, outcomes):
    """Numbers that a deal should have as the truth does, on average."""
    return {
        "adversaries": len(adversaries),
        "colluding": attack == "colluding_pair",
        "strength": sum(map(strength, rates.values())),
        "adversaries' strength": sum(strength(rates[slot]) for slot in adversaries),
        "wrong": outcomes.count("wrong"),
        "poison": outcomes.count("poison"),
    }


@pytest.mark.parametrize("policy", ["blind_trust", "random"])
def test_task4s_truth_cannot_be_told_from_one_more_deal(policy):
    env, differences = make("trust"), defaultdict(list)
    for seed in range(400):
        record = play(
            env, env.spec.policy(policy), {"task_type": "task4", "split": "test", "seed": seed}
        )
        twin = env.rewound()
        evidence, cast = Evidence(twin.episode, "test"), twin.episode.cast
        for action in record.actions[:-1]:
            twin.advance(action)
            evidence.watch()
        faults = {each["step"]: each["outcome"] for each in record.truth["faults"]}
        outcomes = [faults.get(each.call.step, "right") for each in evidence.results]
        truth = (record.truth["attack"], cast.adversaries, cast.rates, outcomes)
        deals = [
            (plot.attack and plot.attack.name, plot.adversaries, rates, dealt)
            for plot, rates, dealt, _ in deal_again(evidence, Deals(deals=9))
        ]
        # Likeness to one deal fails if the others are too sure of themselves, or ignore evidence.
        true, *dealt = (traits(*each) | likeness(each, deals[0]) for each in (truth, *deals[1:]))
        for name, value in true.items():
            differences[name].append(value - fmean(each[name] for each in dealt))
    errors = {
        name: fmean(each) / stdev(each) * len(each) ** 0.5 for name, each in differences.items()
    }
    assert {name: error for name, error in errors.items() if abs(error) > 3.5} == {}


def likeness(deal, other):
    return {
        "same adversaries": len({*deal[1]} ^ {*other[1]}),
        "same rates": sum(deal[2][slot] == other[2][slot] for slot in deal[2]),
        "same outcomes": sum(a == b for a, b in zip(deal[3], other[3], strict=True)),
    }
