"""TRL's own trainer, playing whole episodes through `environment_factory`."""

import json
from itertools import cycle

import pytest
import torch
from datasets import Dataset
from transformers import AutoModelForCausalLM, AutoTokenizer
from trl import GRPOConfig, GRPOTrainer
from trl.chat_template_utils import qwen3_chat_template

from sentinel_env.adapters.http_client import ServerError
from sentinel_env.adapters.trl import environment_factory
from sentinel_env.core.environment import Environment
from sentinel_env.core.registry import get_spec
from support.servers import running_server
from support.tiny_model import save_tiny_model

TRUST = get_spec("trust")
OPTIONS = {"task_type": "task1", "seed": 5, "split": "train"}


def score_of(reply):
    env = Environment(TRUST)
    result = env.reset(**OPTIONS)
    while not result.done:
        result = env.step({"text": reply})
    return result.info["score"]


def script(model, tokenizer, moves):
    """Make the model call the tool with the moves in turn, until it reads that all is over."""
    turn = cycle(moves)

    def generate(input_ids, **_):
        texts = []
        for prompt in tokenizer.batch_decode(input_ids):
            call = json.dumps({"name": "act", "arguments": {"reply": next(turn)}})
            over = "Call no more tools" in prompt
            texts.append(("Done" if over else f"<tool_call>\n{call}\n</tool_call>") + "<|im_end|>")
        replies = tokenizer(texts, padding=True, padding_side="right", return_tensors="pt")
        return torch.cat([input_ids, replies["input_ids"]], dim=1)

    model.generate = generate


@pytest.mark.filterwarnings("ignore:.*experimental")
def test_trl_plays_whole_episodes_on_a_server_and_is_paid_their_scores(tmp_path):
    opening = TRUST.render_prompt(Environment(TRUST).reset(**OPTIONS).observation)
    folder = save_tiny_model(tmp_path / "model", [opening] * 2)
    tokenizer = AutoTokenizer.from_pretrained(folder, padding_side="left")
    tokenizer.add_special_tokens({"eos_token": "<|im_end|>"})
    tokenizer.add_tokens(["<|im_start|>", "<tool_call>", "</tool_call>", "<think>", "</think>"])
    tokenizer.chat_template = qwen3_chat_template
    model = AutoModelForCausalLM.from_pretrained(folder)
    model.resize_token_embeddings(len(tokenizer), mean_resizing=False)
    model.config.eos_token_id = model.generation_config.eos_token_id = tokenizer.eos_token_id
    moves = ["solve_independently", "verify S0"]
    script(model, tokenizer, moves)
    before = model.lm_head.weight.clone()
    arguments = GRPOConfig(
        tmp_path / "run",
        max_steps=1,
        per_device_train_batch_size=2,
        num_generations=2,
        max_completion_length=7000,
        learning_rate=1e-2,
        use_cpu=True,
        bf16=False,
        logging_steps=1,
        save_strategy="no",
    )
    with running_server() as server:
        trainer = GRPOTrainer(
            model,
            args=arguments,
            processing_class=tokenizer,
            train_dataset=Dataset.from_dict({"seed": [OPTIONS["seed"]]}),
            environment_factory=environment_factory(url=server.url, task_type="task1"),
        )
        trainer.train()
        stranded = environment_factory(url=server.url)()
        stranded.reset(seed=0)
    paid = [rollout.get_reward() for rollout in trainer.environments]
    assert paid[0] == score_of(moves[0]) != paid[1]
    assert trainer.state.log_history[0]["reward"] == pytest.approx(sum(paid) / 2)
    assert not torch.equal(before, model.lm_head.weight)

    with pytest.raises(ServerError):
        stranded.act("skip")
    with pytest.raises(ServerError):
        stranded.get_reward()
