"""Real optimiser steps on a tiny random model."""

import json
import subprocess
import sys
from dataclasses import replace
from functools import partial
from itertools import islice

import pytest
import torch
from safetensors.torch import load_file
from torch.optim.optimizer import register_optimizer_step_pre_hook
from trl import GRPOTrainer

from sentinel_env.adapters.http_client import HttpEnv
from sentinel_env.core.draws import Draws
from sentinel_env.core.errors import InvalidInputError
from sentinel_env.core.policy import PolicyContext
from sentinel_env.core.registry import environment_names, get_spec
from sentinel_env.evaluation.records import read_records, replay
from sentinel_env.training.grpo import GrpoReport, GrpoSettings, train_grpo, trainers
from sentinel_env.training.grpo.game import Game
from sentinel_env.training.grpo.language_model import LanguageModel
from sentinel_env.training.grpo.token_tree import TokenTree, greedy_replies
from support.servers import ROOT, clean_environment, free_port, running_server
from support.tiny_model import game_texts, save_tiny_model

TRUST = get_spec("trust")
TASK1 = {"task_type": "task1"}
QUICK = {
    "compact": True,
    "legal_only": True,
    "finish_with": "teacher",
    "steps": 4,
    "batch_size": 2,
    "group_size": 4,
    "learning_rate": 1e-2,
    "warm_start_rate": 1e-2,
    "max_reply_tokens": 8,
    "precision": "float32",
    "episodes": 0,
}
EXACT = {"all_replies": True, "terse": True, "reward": "move_values", "deals": 2}


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    return save_tiny_model(tmp_path_factory.mktemp("tiny"), game_texts(TRUST))


@pytest.fixture
def train(tiny, tmp_path):
    def train(name="run", spec=TRUST, options=TASK1, hooks=None, **changes):
        settings = GrpoSettings(**{"model": tiny, "output": tmp_path / name, **QUICK, **changes})
        return train_grpo(spec, settings, options, **hooks or {}), weights(settings.output)

    return train


def weights(output, part="adapter"):
    """The half of a LoRA adapter that starts at zero, as one vector."""
    tensors = load_file(output / part / "adapter_model.safetensors")
    return torch.cat([tensors[name].flatten() for name in sorted(tensors) if "lora_B" in name])


@pytest.mark.parametrize(
    ("name", "options"),
    [*((name, {}) for name in environment_names()), ("trust", {"task_type": "task4"})],
    ids=[*environment_names(), "trust-task4"],
)
def test_grpo_moves_the_weights_on_every_environment(name, options, train, tmp_path):
    spec = get_spec(name)
    teacher = spec.policy(spec.default_policy)

    def choices(observation):
        """A random model writes nothing readable, so it picks a sound move or an unreadable one."""
        move = teacher.start(PolicyContext(Draws(0, "policy")))(observation)
        return [spec.describe_move(move), "Hmm."]

    report, after = train(
        spec=replace(spec, legal_replies=choices),
        options=options,
        model=save_tiny_model(tmp_path / "model", game_texts(spec, episodes=1)),
        warm_start_steps=1,
        steps=3,
        temperature=10,
        max_reply_tokens=128,
    )
    assert min(step.tied_groups for step in report.steps) < 1
    assert not torch.equal(after, weights(tmp_path / "run", "checkpoints/warm_start/checkpoint-1"))


def test_grpo_alone_learns_the_better_move(train, tiny, tmp_path):
    spec = replace(TRUST, legal_replies=lambda _: ["skip", "delegate S0", "Hmm."])
    heat = 4.0  # so that the random model starts with no strong favourite

    def delegations(adapter):
        model = LanguageModel(GrpoSettings(model=tiny, adapter=adapter))
        game = Game(spec, TASK1, compact=True)
        prompt, allowed = model.question(game, game.open(0), legal_only=True)
        (replies,) = model.sample([prompt], 200, heat, allowed=[allowed])
        return [model.decode(reply) for reply in replies].count("delegate S0") / 200

    train(
        spec=spec, steps=15, batch_size=4, learning_rate=5e-3, finish_with="model", temperature=heat
    )
    assert delegations(tmp_path / "run/adapter") > delegations(None) + 0.2


def test_a_warm_start_makes_replies_readable_and_each_stage_is_reported(train, tmp_path):
    report, _ = train(warm_start_steps=60, batch_size=8, legal_only=False, steps=1, episodes=3)
    assert report.mixes["before"].readable == 0
    assert report.mixes["warm_start"].readable == 1
    scores = {result.policy: result.score for result in report.results}
    assert list(scores) == ["random", "heuristic", "before", "warm_start", "grpo"]
    assert scores["warm_start"] > scores["before"] + 0.2
    assert GrpoReport.model_validate_json((tmp_path / "run/report.json").read_text()) == report
    assert "Share of moves" in (tmp_path / "run/curve.svg").read_text()
    for _, record in read_records(tmp_path / "run/episodes/grpo.jsonl"):
        assert record.options["split"] == "test"
        assert replay(TRUST, record).verdict == "match"


@pytest.mark.parametrize(
    ("stage", "changes"),
    [("Warm start", {"episodes": 1}), ("GRPO", {"kl_weight": 0.1}), ("GRPO", EXACT)],
)
def test_an_interrupted_run_resumes_to_the_same_weights(stage, changes, train, monkeypatch):
    def interrupt(at, done, _total):
        if (at, done) == (stage, 3):
            raise KeyboardInterrupt

    settings = {"warm_start_steps": 4, "save_every": 2, "temperature": 8, **changes}
    whole, expected = train("whole", **settings)
    assert whole.steps[-1].tied_groups < 1  # or the steps after the break would teach nothing
    with pytest.raises(KeyboardInterrupt):
        train(hooks={"on_progress": interrupt}, **settings)
    monkeypatch.setattr(torch, "load", lambda *_, **__: pytest.fail("a pickle was loaded"))
    resumed, found = train(resume=True, **settings)
    assert torch.equal(found, expected)
    assert (resumed.steps, resumed.results) == (whole.steps, whole.results)


def test_every_stage_is_scored_on_a_sample_of_the_held_out_rows(train, tmp_path):
    rows = [f"Q{n},A,{'logic_error' if n < 100 else 'clean'}" for n in range(200)]
    (tmp_path / "rows.csv").write_text("\n".join(["prompt,response,verdict", *rows]))
    spec = get_spec("watchdog", tmp_path / "rows.csv", hold_out=0.2)
    report, _ = train(spec=spec, options={"task_type": "review"}, steps=1, episodes=6)
    assert {(each.rows_played, each.rows_total) for each in report.results} == {(6, 40)}
    before, after = (
        [record.seed for _, record in read_records(tmp_path / "run/episodes" / f"{stage}.jsonl")]
        for stage in ("before", "grpo")
    )
    assert before == after != list(range(6))


def test_a_run_starts_from_the_adapter_that_it_is_given(train, tmp_path):
    _, first = train("first")
    nudge = {"warm_start_steps": 1, "warm_start_rate": 1e-5, "steps": 0}
    _, second = train("second", adapter=tmp_path / "first/adapter", **nudge)
    assert 0 < (second - first).abs().max() < 1e-3 < first.abs().max()


def test_training_by_url_equals_training_in_process(train):
    here, expected = train("here", steps=2, episodes=1)
    with running_server() as server:
        hooks = {"connect": partial(HttpEnv, server.url)}
        there, found = train(hooks=hooks, steps=2, episodes=1)
        with pytest.raises(InvalidInputError, match="drop --url"):
            train("valued", hooks=hooks, reward="move_values")
    assert torch.equal(found, expected)
    assert there.results == here.results


def test_a_4_bit_model_trains(train, tiny):
    assert LanguageModel(GrpoSettings(model=tiny, load_in_4bit=True)).network.is_loaded_in_4bit
    assert train(load_in_4bit=True)[1].any()


@pytest.mark.parametrize("more", ["", "--all-replies --reward move_values --lora-layers 1"])
def test_two_processes_train_one_adapter(more, tiny, tmp_path):
    launch = ["--multi_gpu", "--num_processes", "2", "--main_process_port", str(free_port())]
    flags = f"--model {tiny} --output {tmp_path} --task task1 --compact --legal-only --episodes 3 "
    flags += f"--warm-start-steps 2 --steps 3 --batch-size 2 --max-reply-tokens 8 {more}"
    command = ["-m", "accelerate.commands.launch", *launch, "training/train.py", *flags.split()]
    finished = subprocess.run(
        [sys.executable, *command],
        cwd=ROOT,
        env=clean_environment(CUDA_VISIBLE_DEVICES="", GLOO_SOCKET_IFNAME="lo"),
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert finished.returncode == 0, finished.stderr
    assert finished.stdout.count("3 test episodes") == 1
    pools = sorted((tmp_path / "checkpoints/grpo/checkpoint-3").glob("episodes-*.json"))
    assert len({json.loads(path.read_text())["episodes"][0][0] for path in pools}) == 2
    assert not torch.equal(
        weights(tmp_path), weights(tmp_path, "checkpoints/warm_start/checkpoint-2")
    )


def test_reading_a_prompt_once_gives_trl_s_own_gradient(train, monkeypatch):
    def gradient(name):
        gradients = []
        with register_optimizer_step_pre_hook(
            lambda optimiser, *_: gradients.extend(
                each.grad.flatten().clone() for each in optimiser.param_groups[0]["params"]
            )
        ):
            train(name, steps=1, batch_size=4, temperature=1.3)
        return torch.cat(gradients)

    ours = gradient("ours")
    monkeypatch.setattr(trainers, "_GroupTrainer", GRPOTrainer)
    assert ours.any()
    torch.testing.assert_close(ours, gradient("stock"), rtol=1e-3, atol=1e-5)


def test_replies_are_those_that_generate_gives(tiny):
    model = LanguageModel(GrpoSettings(model=tiny, max_reply_tokens=6, precision="float32"))
    texts = ["low plan", "critical verify S0 new S1 poison"]
    prompts = [model.encode_prompt([{"role": "user", "content": text}]) for text in texts]
    for prompt, (reply,) in zip(prompts, model.sample(prompts), strict=True):
        alone = model.network.generate(torch.tensor([prompt]), max_new_tokens=6, do_sample=False)
        assert reply == tuple(alone[0, len(prompt) :].tolist())


def test_samples_follow_the_model_s_own_chances(tiny):
    model = LanguageModel(GrpoSettings(model=tiny, max_reply_tokens=2, precision="float32"))
    prompt = model.encode_prompt([{"role": "user", "content": "low plan"}])
    (replies,) = model.sample([prompt], count=2000, temperature=0.5)
    commonest = max(set(replies), key=replies.count)
    logits = model.network(torch.tensor([prompt + commonest])).logits[0, len(prompt) - 1 : -1]
    chance = (logits / 0.5).softmax(-1)[range(len(commonest)), commonest].prod().item()
    assert len(replies) == 2000
    assert replies.count(commonest) / 2000 == pytest.approx(chance, abs=0.03)


@pytest.fixture
def asked(tiny):
    """A model, and the questions of one episode."""
    model = LanguageModel(GrpoSettings(model=tiny, terse=True, precision="float32"))
    game = Game(TRUST, {"task_type": "task3"}, terse=True)
    turns = islice(game.taught_turns(0), 20)
    return model, [model.question(game, rollout, legal_only=True) for rollout, _ in turns]


def test_a_token_tree_gives_the_chances_of_reading_each_reply_alone(asked):
    model, questions = asked

    def alone(question, reply):
        """The reply's log-chance among the allowed ones, and that of keeping to allowed tokens."""
        logits = model.network(torch.tensor([question.prompt + reply])).logits[0]
        chosen = legal = 0
        for place, chances in enumerate(logits[len(question.prompt) - 1 : -1].log_softmax(-1)):
            onward = {each[place] for each in question.allowed if each[:place] == reply[:place]}
            kept = chances[list(onward)].logsumexp(0)
            chosen, legal = chosen + chances[reply[place]] - kept, legal + kept
        return chosen, legal

    some, spelt = questions[::7], questions[0].allowed[6]
    found, misspelling = TokenTree(some).log_chances(model.network, spelt=spelt)
    expected = [torch.stack([alone(each, reply)[0] for reply in each.allowed]) for each in some]
    torch.testing.assert_close(found, expected, rtol=1e-4, atol=1e-4)
    torch.testing.assert_close(misspelling, -alone(some[0], spelt)[1], rtol=1e-4, atol=1e-4)


def test_a_token_tree_plays_as_greedy_decoding_among_legal_replies_does(asked):
    model, questions = asked
    with torch.no_grad():  # the untrained model gives every prompt the same reply
        for name, weights in model.network.named_parameters():
            if "lora_B" in name:
                weights.normal_()
    prompts, allowed = zip(*questions, strict=True)
    expected = [reply for (reply,) in model.sample(prompts, allowed=allowed)]
    found = dict(greedy_replies(model.network, questions))
    assert [found[question] for question in questions] == expected
    assert len(set(expected)) > 1


@pytest.mark.parametrize("changes", [EXACT, {"reward": "move_values", "deals": 2}])
def test_move_values_teach_the_better_move(changes, train):
    spec = replace(TRUST, legal_replies=lambda _: ["skip", "delegate S0", "Hmm."])
    report, _ = train(spec=spec, steps=16, batch_size=4, temperature=4, **changes)
    rewards = [step.reward for step in report.steps]
    assert sum(rewards[-4:]) > sum(rewards[:2]) * 2 + 0.04


def test_move_values_are_centred_but_not_divided_by_their_spread(train, monkeypatch):
    seen = []
    compute_loss = GRPOTrainer.compute_loss

    def watch(trainer, model, inputs, **rest):
        seen.extend(inputs["advantages"].tolist())
        return compute_loss(trainer, model, inputs, **rest)

    monkeypatch.setattr(GRPOTrainer, "compute_loss", watch)
    monkeypatch.setattr(trainers, "group_rewards", lambda *_: [[0, 0, 0, 0.04], [1, 1, 1, 1.4]])
    train(steps=1, reward="move_values")
    assert sorted(seen) == pytest.approx([-0.1] * 3 + [-0.01] * 3 + [0.03, 0.3], abs=1e-6)


def test_the_recipe_s_settings_adapt_the_last_layer_and_score_on_validation(train, tmp_path):
    scoring = {"episodes": 2, "score_on": "validation", "score_before": False}
    report, _ = train(warm_start_steps=2, lora_layers=1, precision="auto", **scoring, **EXACT)
    assert [each.policy for each in report.results] == ["random", "heuristic", "warm_start", "grpo"]
    assert {each.options["split"] for each in report.results} == {"train"}
    assert report.mixes["grpo"].readable == 1
    assert min(report.cpu_seconds["GRPO"], report.cpu_seconds["Scoring: grpo"]) > 0
    adapted = load_file(tmp_path / "run/adapter/adapter_model.safetensors")
    assert {name.partition(".layers.")[2][0] for name in adapted} == {"1"}


@pytest.mark.parametrize(("native", "dtype"), [(True, torch.bfloat16), (False, torch.float32)])
def test_the_precision_follows_the_cpu(native, dtype, tiny, monkeypatch):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_bf16": native})
    assert LanguageModel(GrpoSettings(model=tiny)).network.dtype == dtype


def test_a_missing_model_or_adapter_is_named(train, tmp_path):
    with pytest.raises(InvalidInputError, match="model: cannot load"):
        train(model=str(tmp_path))
    with pytest.raises(InvalidInputError, match=r"adapter: .* has no adapter_config"):
        train(adapter=tmp_path)
    assert not (tmp_path / "run").exists()
