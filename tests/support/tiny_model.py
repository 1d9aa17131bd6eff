"""A random language model of about 100,000 weights, made offline in a second."""

import torch
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers
from transformers import LlamaConfig, LlamaForCausalLM, PreTrainedTokenizerFast

from sentinel_env.core.environment import Environment
from sentinel_env.core.play import turns

CHAT_TEMPLATE = (
    "{% for message in messages %}<start>{{ message.role }}\n{{ message.content }}<end>{% endfor %}"
    "{% if add_generation_prompt %}<start>assistant\n{% endif %}"
)


def game_texts(*specs, episodes=2):
    """Prompts and replies from each task, so that a tokenizer learns to keep them short."""
    for spec in specs:
        policy = spec.policy(spec.default_policy)
        for task in filter(policy.plays, (task.name for task in spec.tasks)):
            for seed in range(episodes):
                for turn in turns(Environment(spec), policy, {"task_type": task, "seed": seed}):
                    yield (spec.render_compact_prompt or spec.render_prompt)(turn.observation)
                    yield spec.describe_move(turn.move)


def save_tiny_model(folder, texts=(), vocabulary=1000):
    """Write the model and a tokenizer fitted to `texts`, and give the name to load them by.

    Any text can be encoded. Untrained, it writes no readable move: give it a warm start, or
    sample with `legal_only`.
    """
    pieces = Tokenizer(models.BPE())
    pieces.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    pieces.decoder = decoders.ByteLevel()
    fitting = trainers.BpeTrainer(
        vocab_size=vocabulary,
        special_tokens=["<pad>", "<start>", "<end>"],
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    pieces.train_from_iterator([*texts, *["system", "user", "assistant"] * 100], fitting)
    tokenizer = PreTrainedTokenizerFast(
        tokenizer_object=pieces, pad_token="<pad>", eos_token="<end>", chat_template=CHAT_TEMPLATE
    )
    torch.manual_seed(0)
    config = LlamaConfig(
        vocab_size=len(tokenizer),
        hidden_size=32,
        intermediate_size=64,
        num_hidden_layers=2,
        num_attention_heads=2,
        max_position_embeddings=8192,
        bos_token_id=None,
        eos_token_id=tokenizer.eos_token_id,
        pad_token_id=tokenizer.pad_token_id,
    )
    model = LlamaForCausalLM(config)
    # LoRA leaves the output layer alone, and at the usual scale no token could become likely.
    torch.nn.init.normal_(model.lm_head.weight, std=0.4)
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)
