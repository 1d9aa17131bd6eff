"""What the suite promises: its cost, its precision, and that its name stands for one game."""

import hashlib
import json

from sentinel_env.core.environment import Environment
from sentinel_env.core.play import play
from sentinel_env.core.text_session import TextSession
from sentinel_env.evaluation.bench.cost import billed_tokens, cost, total
from sentinel_env.evaluation.bench.scale import overall, scripted_scores
from sentinel_env.evaluation.bench.suite import ENTRIES, SUITE
from support.bench import fallible

FINGERPRINTS = {"sentinel-1": "6f27a3a3e8a92760"}


def wasted(entry, seed):
    session = TextSession(entry.spec, entry.options(seed))
    while not session.done:
        session.reply("Hmm.")
    return session


def test_no_model_can_make_more_than_five_thousand_calls():
    for entry in ENTRIES:
        assert len(wasted(entry, 0).calls) == entry.most_calls, entry.title
    assert sum(entry.episodes * entry.most_calls for entry in ENTRIES) <= 5000


def test_the_estimate_is_within_fifteen_million_tokens():
    assert total([cost(entry, entry.episodes) for entry in ENTRIES]).tokens <= 15_000_000


def test_so_is_a_model_that_never_writes_a_move():
    assert sum(billed_tokens(wasted(entry, 0)) * entry.episodes for entry in ENTRIES) <= 15_000_000


def test_a_player_that_slips_is_measured_to_within_four_hundredths():
    def scores(entry):
        env, policy = Environment(entry.spec), fallible(entry)
        return {n: play(env, policy, entry.options(n)).score for n in range(entry.episodes)}

    _, (low, high) = overall(ENTRIES, list(map(scores, ENTRIES)))
    assert (high - low) / 2 <= 0.04


def test_the_suite_s_name_changes_with_its_prompts_and_its_scale():
    facts = [
        [
            entry.title,
            wasted(entry, 0).messages,
            *(scripted_scores(entry, name) for name in ("random", entry.honest)),
        ]
        for entry in ENTRIES
    ]
    assert hashlib.sha256(json.dumps(facts).encode()).hexdigest()[:16] == FINGERPRINTS[SUITE]
