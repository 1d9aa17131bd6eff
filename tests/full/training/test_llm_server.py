"""The LLM agent against `transformers serve`. It downloads SmolLM2-135M-Instruct (270 MB)."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from peft import AutoPeftModelForCausalLM
from transformers import AutoModelForCausalLM, AutoTokenizer

from sentinel_env.core.registry import get_spec
from sentinel_env.training.grpo import GrpoSettings, train_grpo
from support.servers import clean_environment, free_port, running
from support.tiny_model import game_texts, save_tiny_model


@pytest.fixture(scope="module")
def server():
    port, program = free_port(), Path(sys.executable).with_name("transformers")
    command = [program, "serve", "--host", "127.0.0.1", "--port", str(port), "--device", "cpu"]
    with running(command, port, clean_environment(HF_HUB_OFFLINE="1")) as started:
        yield started


def evaluate(server, model, episodes, **variables):
    flags = ["--policy", "llm", "--task", "task1", "--episodes", str(episodes), "--json"]
    finished = subprocess.run(
        [sys.executable, "-m", "sentinel_env", "evaluate", *flags],
        env=clean_environment(API_BASE_URL=f"{server.url}/v1", MODEL_NAME=str(model), **variables),
        capture_output=True,
        text=True,
    )
    assert finished.returncode == 0, finished.stderr
    (result,) = json.loads(finished.stdout)["results"]
    return result


def test_smollm2_finishes_episodes(tmp_path, server):
    folder = str(tmp_path / "smollm2")
    for part in (AutoModelForCausalLM, AutoTokenizer):
        part.from_pretrained("HuggingFaceTB/SmolLM2-135M-Instruct").save_pretrained(folder)
    result = evaluate(server, folder, 2, SENTINEL_LLM_MAX_TOKENS="6", SENTINEL_LLM_COMPACT="1")
    assert result["episodes"] == 2
    assert result["usage"]["prompt_tokens"] > result["usage"]["completion_tokens"] > 0


def test_a_served_adapter_scores_what_its_training_reported(server, tmp_path):
    spec = get_spec("trust")
    settings = GrpoSettings(
        model=save_tiny_model(tmp_path / "model", game_texts(spec)),
        output=tmp_path / "run",
        compact=True,
        warm_start_steps=60,
        warm_start_rate=1e-2,
        batch_size=8,
        steps=0,
        episodes=2,
        max_reply_tokens=8,
    )
    trained = train_grpo(spec, settings, {"task_type": "task1"}).results[-1]
    adapter, merged = settings.output / "adapter", tmp_path / "merged"
    AutoPeftModelForCausalLM.from_pretrained(adapter).merge_and_unload().save_pretrained(merged)
    AutoTokenizer.from_pretrained(adapter).save_pretrained(merged)
    served = evaluate(server, merged, 2, SENTINEL_LLM_COMPACT="1")
    assert (served["score"], served["unreadable"]) == (trained.score, 0)
