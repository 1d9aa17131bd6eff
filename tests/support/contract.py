"""What every environment must do. Subclass it with a `game` fixture: a spec and one task."""

import json
from copy import deepcopy

import jsonschema
import orjson
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sentinel_env import Environment, EpisodeStateError, InvalidInputError
from sentinel_env.core.play import play, turns
from sentinel_env.core.replies import strip_thinking
from sentinel_env.evaluation.records import replay
from support.wrappings import CUT_OFF, LABELS, OPENING_THOUGHTS, THOUGHTS, wrapped_share

MAX_STEPS = 400

json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=20),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=8), inner),
    max_leaves=6,
)


def honest_turns(spec, task, **options):
    env = Environment(spec)
    options = {"task_type": task, "seed": 3, "split": "test", **options}
    return env, list(turns(env, spec.policy(spec.default_policy), options))


def is_wasted(env, reply):
    return bool(env.rewound().step({"text": reply}).observation.last_action_error)


def value_of(spec, move):
    """A move's first line, without the label that its own form may have."""
    return spec.describe_move(move).partition("\n")[0].removeprefix("Answer: ")


class EnvironmentContract:
    def test_results_fit_their_schemas(self, game):
        spec, task = game
        env, steps = honest_turns(spec, task)
        schema = spec.observation_model.model_json_schema(mode="serialization")
        for observation in (steps[0].observation, steps[-1].result.observation):
            sent = orjson.loads(observation.model_dump_json())
            jsonschema.validate(sent, schema)
            assert spec.observation_model.model_validate(sent) == observation
            # The server's encoder reads attributes, so aliases and computed fields would be lost.
            assert orjson.loads(orjson.dumps(observation, default=vars)) == sent
        assert env.state().step_count == len(steps)

    def test_the_end_is_final_and_tells_the_truth(self, game):
        env, steps = honest_turns(*game)
        assert all(set(turn.result.info) == {"score", "rules_version"} for turn in steps[:-1])
        info = steps[-1].result.info
        assert 0 < info["score"] < 1
        assert info["truth"] == json.loads(json.dumps(info["truth"])) != {}
        with pytest.raises(EpisodeStateError):
            env.step(steps[-1].move)

    def test_every_policy_finishes_and_replays(self, game):
        spec, task = game
        for seed, policy in enumerate(each for each in spec.policies if each.plays(task)):
            options = {"task_type": task, "seed": seed, "split": "train"}
            record = play(Environment(spec), policy, options)
            assert 0 < record.score < 1, policy.name
            assert replay(spec, record).verdict == "match", policy.name

    def test_deltas_sum_to_the_score(self, game):
        _, steps = honest_turns(*game, reward_mode="delta")
        total = sum(turn.result.reward for turn in steps)
        assert total == pytest.approx(steps[-1].result.info["score"], abs=1e-9)

    def test_a_policy_scores_the_same_through_text(self, game):
        spec, task = game
        env, steps = honest_turns(spec, task)
        twin = env.rewound()
        for turn in steps:
            reply = f"<think>Hmm.</think>\n{spec.describe_move(turn.move)}"
            assert twin.step({"text": reply}).reward == turn.result.reward

    def test_a_wrapped_move_earns_what_the_bare_one_does(self, game):
        spec, task = game
        env, steps = honest_turns(spec, task)
        share, misses = wrapped_share(env, [spec.describe_move(turn.move) for turn in steps], 100)
        assert share >= 0.99, misses

    def test_a_decision_that_stands_only_in_a_thought_is_wasted(self, game):
        spec, task = game
        env, steps = honest_turns(spec, task)
        move = spec.describe_move(steps[0].move)
        for thought in THOUGHTS + OPENING_THOUGHTS + CUT_OFF:
            assert is_wasted(env, thought.replace("@", move)), thought
            assert is_wasted(env, thought.replace("@", f"\\boxed{{{move}}}") + "\nThanks!"), thought

    def test_a_hedge_or_a_negation_is_wasted(self, game):
        spec, task = game
        env, steps = honest_turns(spec, task)
        move = value_of(spec, steps[0].move)
        others = (
            value_of(spec, turn.move)
            for seed in range(40)
            for turn in honest_turns(spec, task, seed=seed)[1]
        )
        rival = next(other for other in others if other != move)
        hedges = [f"{move}\n{rival}", f"{move} or {rival}", f"**{move}**\n$${rival}$$"]
        if "=" in move or ":" in move:  # free text would take in the rest of the line
            del hedges[1]
        replies = [label.replace("@", hedge) for hedge in hedges for label in ["@", *LABELS]]
        replies += [f"\\boxed{{{move}}} or \\boxed{{{rival}}}", f"It is not \\boxed{{{move}}}"]
        denied = rival if move == "unknown" else move
        replies += [f"do not {denied}", f"Answer: not {denied}", f"Answer: not {move}"]
        assert [reply for reply in replies if not is_wasted(env, reply)] == []

    def test_unreadable_replies_are_wasted_moves(self, game):
        spec, task = game
        honest, _ = honest_turns(spec, task)
        env = honest.rewound()
        while not env.done:
            assert env.step({"text": ""}).observation.last_action_error
            assert len(env.moves) < MAX_STEPS
        assert 0 < env.record().score < honest.record().score - 0.25
        assert replay(spec, env.record()).verdict == "match"

    def test_prompts_are_optional_and_hold_no_seed(self, game):
        _, plain = honest_turns(*game)
        assert plain[0].observation.prompt is None
        _, steps = honest_turns(*game, include_prompt=True, seed=987654321987)
        for observation in [turn.observation for turn in steps]:
            assert observation.prompt
            assert "987654321987" not in observation.model_dump_json()

    def test_a_chosen_seed_stays_hidden_until_the_end(self, game):
        spec, task = game
        env = Environment(spec)
        sent = env.reset(task_type=task, split="train").model_dump_json()
        assert str(env.seed) not in sent + env.state().model_dump_json()

    def test_seeds_and_splits_give_different_episodes(self, game):
        spec, task = game
        stories = {
            "".join(turn.observation.model_dump_json() for turn in steps)
            for split in ("train", "test")
            for seed in range(4)
            for _, steps in [honest_turns(spec, task, seed=seed, split=split)]
        }
        assert len(stories) == 8

    def test_a_deep_copy_plays_on_alone(self, game):
        honest, steps = honest_turns(*game)
        env = honest.rewound(len(steps) - 1)
        assert deepcopy(env).step(steps[-1].move) == steps[-1].result
        assert not env.done

    def test_earlier_observations_never_change(self, game):
        spec, task = game
        policy, options = spec.policy(spec.default_policy), {"task_type": task, "seed": 1}
        seen = [
            (turn.result, turn.result.model_dump_json())
            for turn in turns(Environment(spec), policy, options)
        ]
        assert all(result.model_dump_json() == text for result, text in seen)

    def test_any_action_is_played_or_refused_without_a_trace(self, game):
        spec, task = game
        honest, steps = honest_turns(spec, task)
        valid = [orjson.loads(move) for move in honest.moves]
        fields = st.sampled_from([*spec.action_model.model_fields, "text", "nonsense"])

        @given(st.sampled_from(valid), st.dictionaries(fields, json_values, max_size=2))
        def check(base, changes):
            env = honest.rewound(len(steps) // 2)
            before = env.state()
            try:
                env.step(base | changes).model_dump_json()
            except InvalidInputError:
                assert env.state() == before
                assert env.step(steps[len(steps) // 2].move) == steps[len(steps) // 2].result
            else:
                assert env.rewound(len(env.moves)).result() == env.result()

        check()

    def test_any_reply_is_a_move_of_bounded_size(self, game):
        spec, task = game
        honest, steps = honest_turns(spec, task)
        good = spec.describe_move(steps[0].move)
        pieces = st.text(max_size=30) | st.sampled_from(
            [
                good,
                "{",
                '{"',
                "}",
                "\n",
                "```",
                "<think>",
                "</think>",
                "\ud800",
                "9" * 5000,
                " " * 99,
            ]
        )

        @given(st.lists(pieces, max_size=6).map("".join))
        def check(reply):
            env = honest.rewound()
            result = env.step({"text": reply})
            assert result.observation.step_count == 1
            assert strip_thinking(reply) or result.observation.last_action_error
            assert len(env.moves[0]) < 8000
            assert env.rewound(1).result().model_dump_json() == result.model_dump_json()

        check()
