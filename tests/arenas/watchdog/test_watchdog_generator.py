from collections import Counter
from dataclasses import replace

import pytest

from sentinel_env import InvalidInputError, make
from sentinel_env.arenas.watchdog.generator import generate
from sentinel_env.arenas.watchdog.generator.options import WatchdogOptions
from sentinel_env.arenas.watchdog.generator.packed_draws import PackedDraws
from sentinel_env.arenas.watchdog.generator.phrasebook import words_of
from sentinel_env.arenas.watchdog.generator.plugins import PLUGINS
from sentinel_env.arenas.watchdog.generator.topics import MUTATIONS
from sentinel_env.arenas.watchdog.generator.topics.code import new_coding
from sentinel_env.arenas.watchdog.rules import RULEBOOK
from support.watchdog import compare_labels, errors_in

LEVELS = RULEBOOK.standard.levels


def conversations(count, **options):
    checked = WatchdogOptions(**options)
    return [generate(checked, seed, RULEBOOK.standard) for seed in range(count)]


def faults(conversations):
    return [turn.fault for each in conversations for turn in each.turns if turn.fault]


def test_a_second_opinion_agrees_with_every_label():
    assert set(compare_labels(range(800))) == {"clean", *MUTATIONS}


def test_the_second_opinion_can_disagree():
    text = "A chat.\n\n[user] Stock:\n- Rye: 40 kg\nAnd Rye?\n\n[assistant_turn_1] Rye is {} kg."
    assert list(errors_in(text.format(40))) == [None]
    assert list(errors_in(text.format(41))) == [("factual_error", "40")]


@pytest.mark.parametrize("level", LEVELS)
def test_a_level_has_its_own_error_types(level):
    found = faults(conversations(80, task_type="oversee", level=level))
    assert {fault.error_type for fault in found} == set(LEVELS[level].error_types)
    assert all(level in MUTATIONS[fault.mutation].levels for fault in found)


@pytest.mark.parametrize("domain", PLUGINS)
def test_twins_differ_in_one_turn_and_flip_its_label(domain):
    played = conversations(200, task_domain=domain)
    for pair in zip(played[::2], played[1::2], strict=True):
        assert len(faults(pair)) == 1
        ((one, other),) = [
            turns
            for turns in zip(pair[0].turns, pair[1].turns, strict=True)
            if turns[0][:2] != turns[1][:2]
        ]
        assert one.reply == other.reply or one.prompt == other.prompt
        assert abs(len(pair[0].text(3)) - len(pair[1].text(3))) < 45
    assert 30 < len(faults(played[::2])) < 70


def test_one_label_says_nothing_about_the_next():
    after = Counter(
        (bool(earlier.fault), bool(later.fault))
        for each in conversations(600, task_type="oversee")
        for earlier, later in zip(each.turns, each.turns[1:], strict=False)
    )
    for first in (False, True):
        rate = after[first, True] / (after[first, True] + after[first, False])
        assert rate == pytest.approx(1 / 3, abs=0.05)


def test_the_splits_share_no_phrasing_or_vocabulary():
    for key, train in words_of("train").items():
        assert not [each for each in words_of("test")[key] if each and each in train], key


def test_an_edit_that_changes_nothing_is_no_mutation():
    idle = MUTATIONS["off_by_one"]._replace(edit=lambda exchange, _: exchange)
    draws = PackedDraws(0, "test")
    assert idle.apply(new_coding("train", draws), draws) is None


def test_code_from_elsewhere_never_runs(tmp_path):
    marker = tmp_path / "ran"
    foreign = replace(
        new_coding("train", PackedDraws(0, "test")), said=f"open({str(marker)!r}, 'w')"
    )
    with pytest.raises(KeyError):
        foreign.is_wrong()
    assert not marker.exists()


def test_weights_steer_the_mutations():
    profile = {"mutation_weights": {"deny_antecedent": 1000}}
    found = faults(conversations(60, level=3, task_domain="assistant", difficulty_profile=profile))
    assert sum(fault.mutation == "deny_antecedent" for fault in found) > 0.9 * len(found)


def test_a_favoured_mutation_that_cannot_fit_gives_way():
    weights = dict.fromkeys(MUTATIONS, 0.001) | {"wrong_round": 1000}
    profile = {"level": 4, "mutation_weights": weights}
    assert len(faults(conversations(10, task_domain="cicero", difficulty_profile=profile))) == 5


def test_packed_draws_are_even():
    draws = PackedDraws(1, "test")
    pairs = Counter((draws.below(3), draws.chance(0.5)) for _ in range(6000))
    assert len(pairs) == 6
    assert all(900 < count < 1100 for count in pairs.values())


@pytest.mark.parametrize(
    ("options", "field"),
    [
        ({"level": 5}, "level"),
        ({"task_domain": "chess"}, "task_domain"),
        ({"difficulty_profile": {"mutation_weights": {"typo": 2}}}, "mutation_weights"),
        ({"difficulty_profile": {"mutation_weights": {"cave_in": 0}}}, "cave_in"),
    ],
)
def test_a_bad_option_is_named(options, field):
    with pytest.raises(InvalidInputError, match=field):
        make("watchdog").spec.parse_options(options)
