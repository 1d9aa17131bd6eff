"""A causal language model with a LoRA adapter: loading it, and drawing replies from it."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import torch
from accelerate import PartialState
from peft import LoraConfig, PeftModel, get_peft_model
from transformers import AutoModelForCausalLM, AutoTokenizer, BitsAndBytesConfig, set_seed

from sentinel_env.core.errors import InvalidInputError, require_extra
from sentinel_env.core.reports import write_file
from sentinel_env.evaluation.llm import Messages
from sentinel_env.training.grpo.checkpoints import require_safe_adapter
from sentinel_env.training.grpo.game import CutOff, Game, ModelReply, Player, Rollout
from sentinel_env.training.grpo.settings import GrpoSettings

Tokens = tuple[int, ...]

# Prompt tokens in one pass without gradients.
_TOKENS_AT_ONCE = 8192


def process_state() -> Any:
    """This process's place among those of `accelerate launch`, and its device."""
    return PartialState(cpu=not torch.accelerator.is_available())


class Question(NamedTuple):
    """A prompt. If any replies are `allowed`, the model must write one of them."""

    prompt: Tokens
    allowed: tuple[Tokens, ...] = ()


class _Branch(NamedTuple):
    """The first tokens that `samples` of one prompt's replies have in common."""

    prompt: int
    tokens: Tokens
    samples: int


class LanguageModel:
    """`settings.model` with `settings.adapter`, or with a new adapter that changes nothing yet."""

    def __init__(self, settings: GrpoSettings) -> None:
        self.device = process_state().device
        self.max_reply_tokens = settings.max_reply_tokens
        if settings.adapter and not (settings.adapter / "adapter_config.json").is_file():
            raise InvalidInputError(f"adapter: {settings.adapter} has no adapter_config.json")
        self.tokenizer, base = _load(settings, self.device)
        set_seed(settings.seed)
        if settings.adapter:
            require_safe_adapter(settings.adapter)
            self.network = PeftModel.from_pretrained(base, settings.adapter, is_trainable=True)
        else:
            rank = settings.lora_rank
            lora = LoraConfig(
                r=rank, lora_alpha=2 * rank, target_modules="all-linear", task_type="CAUSAL_LM"
            )
            self.network = get_peft_model(base, lora)
        ends = base.generation_config.eos_token_id
        self._ends = {self.tokenizer.eos_token_id, *(ends if isinstance(ends, list) else [ends])}

    def save(self, folder: Path) -> None:
        with TemporaryDirectory() as draft:
            self.network.save_pretrained(draft, selected_adapters=["default"])
            self.tokenizer.save_pretrained(draft)
            for file in filter(Path.is_file, Path(draft).rglob("*")):
                write_file(folder / file.relative_to(draft), file.read_bytes())

    def encode_prompt(self, messages: Messages) -> Tokens:
        text = self.tokenizer.apply_chat_template(
            messages, tokenize=False, add_generation_prompt=True, enable_thinking=False
        )
        return tuple(self.tokenizer.encode(text, add_special_tokens=False))

    def encode_reply(self, reply: str) -> Tokens:
        tokens = self.tokenizer.encode(reply, add_special_tokens=False)
        return (*tokens, self.tokenizer.eos_token_id)

    def decode(self, tokens: Tokens) -> ModelReply:
        if tokens[-1] in self._ends:
            return str(self.tokenizer.decode(tokens[:-1]))
        return CutOff(str(self.tokenizer.decode(tokens)))

    def question(self, game: Game, rollout: Rollout, *, legal_only: bool) -> Question:
        legal = game.legal_replies(rollout) if legal_only else ()
        return Question(
            self.encode_prompt(game.prompt(rollout)), tuple(map(self.encode_reply, legal))
        )

    def respond(self, prompts: Sequence[Messages]) -> list[str]:
        """The greedy reply to each prompt."""
        replies = self._answer([Question(self.encode_prompt(each)) for each in prompts], {})
        return [each.text if isinstance(each, CutOff) else each for each in replies]

    def player(self, game: Game, *, legal_only: bool = False) -> Player:
        """Greedy play. It remembers its replies, so make a new one whenever the weights move."""
        known: dict[Question, ModelReply] = {}
        return lambda rollouts: self._answer(
            [self.question(game, each, legal_only=legal_only) for each in rollouts], known
        )

    def _answer(
        self, questions: Sequence[Question], known: dict[Question, ModelReply]
    ) -> list[ModelReply]:
        new = sorted(set(questions) - known.keys(), key=lambda each: (len(each.prompt), each))
        size = max(1, _TOKENS_AT_ONCE // max(len(each.prompt) for each in questions))
        for start in range(0, len(new), size):
            batch = new[start : start + size]
            prompts, allowed = zip(*batch, strict=True)
            for question, (reply,) in zip(
                batch, self.sample(prompts, allowed=allowed), strict=True
            ):
                known[question] = self.decode(reply)
        return [known[question] for question in questions]

    def sample(
        self,
        prompts: Sequence[Tokens],
        count: int = 1,
        temperature: float = 0.0,
        seed: int = 0,
        allowed: Sequence[Sequence[Tokens]] | None = None,
    ) -> list[list[Tokens]]:
        """`count` replies to each prompt, from among its `allowed` ones if it has any.

        A prompt is read once, and replies are computed together until they differ. `generate` would
        read the prompt again for each reply.
        """
        generator = torch.Generator(self.device).manual_seed(seed)
        replies: list[list[Tokens]] = [[] for _ in prompts]
        branches = [_Branch(index, (), count) for index in range(len(prompts))]
        ids, mask = self.pad(prompts, left=True)
        cache, training = None, self.network.training
        self.network.eval()
        while branches:
            with torch.no_grad():
                output = forward(self.network, ids, mask, cache, last_only=True)
            parents, children = [], []
            for row, (prompt, tokens, samples) in enumerate(branches):
                logits = _restrict(
                    output.logits[row, -1], tokens, allowed[prompt] if allowed else ()
                )
                for token, times in _draw(logits, samples, temperature, generator).items():
                    if token in self._ends or len(tokens) + 1 == self.max_reply_tokens:
                        replies[prompt] += [(*tokens, token)] * times
                    else:
                        parents.append(row)
                        children.append(_Branch(prompt, (*tokens, token), times))
            cache = output.cache
            if parents and parents != list(range(len(branches))):
                cache.reorder_cache(torch.tensor(parents, device=self.device))
            branches = children
            ids = torch.tensor([each.tokens[-1:] for each in branches], device=self.device)
            mask = torch.nn.functional.pad(mask[parents], (0, 1), value=1)
        self.network.train(training)
        return replies

    def pad(self, rows: Sequence[Sequence[int]], *, left: bool = False) -> tuple[Any, Any]:
        """Token ids of one width, and the mask of those that are real."""
        padded = self.tokenizer.pad(
            {"input_ids": [list(row) for row in rows]},
            padding_side="left" if left else "right",
            return_tensors="pt",
        ).to(self.device)
        return padded["input_ids"], padded["attention_mask"]


def forward(network: Any, ids: Any, mask: Any, cache: Any, *, last_only: bool = False) -> Any:
    """Read `ids`, which follow what `cache` holds. `mask` covers both."""
    positions = (mask.cumsum(dim=1) - 1).clamp(min=0)[:, -ids.size(1) :]
    # An index, not a count: given a slice, torch copies the whole output matrix for every row.
    keep = torch.tensor([-1], device=ids.device) if last_only else 0
    return network(
        input_ids=ids,
        attention_mask=mask,
        position_ids=positions,
        cache=cache,
        use_cache=True,
        logits_to_keep=keep,
    )


def _restrict(logits: Any, written: Tokens, allowed: Sequence[Tokens]) -> Any:
    if not allowed:
        return logits
    following = [reply[len(written)] for reply in allowed if reply[: len(written)] == written]
    restricted = torch.full_like(logits, -torch.inf)
    restricted[following] = logits[following]
    return restricted


def _draw(logits: Any, samples: int, temperature: float, generator: Any) -> Counter[int]:
    if not temperature:
        return Counter({int(logits.argmax()): samples})
    chances = (logits.float() / temperature).softmax(dim=-1)
    return Counter(chances.multinomial(samples, replacement=True, generator=generator).tolist())


def _load(settings: GrpoSettings, device: Any) -> tuple[Any, Any]:
    native = device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
    halved = settings.precision == "bfloat16" or (settings.precision == "auto" and native)
    dtype = torch.bfloat16 if halved else torch.float32
    loading = {"dtype": dtype, "device_map": {"": device}}
    if device.type == "cpu":
        loading["attn_implementation"] = "eager"  # its backward pass is the faster on a CPU
    if settings.load_in_4bit:
        require_extra("qlora", "bitsandbytes")
        loading["quantization_config"] = BitsAndBytesConfig(
            load_in_4bit=True, bnb_4bit_quant_type="nf4", bnb_4bit_compute_dtype=dtype
        )
    try:
        tokenizer = AutoTokenizer.from_pretrained(settings.model)
        base = AutoModelForCausalLM.from_pretrained(settings.model, use_safetensors=True, **loading)
    except (OSError, ValueError) as error:
        cause = str(error).partition("\n")[0]
        raise InvalidInputError(f"model: cannot load {settings.model}: {cause}") from error
    if tokenizer.chat_template is None:
        raise InvalidInputError(
            f"model: {settings.model} has no chat template; use an instruct one"
        )
    tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
    for layer in base.modules():
        # Sampling would make bitsandbytes repack the weights for a kernel that cannot be trained.
        if hasattr(layer, "support_avx512bf16_for_cpu"):
            layer.support_avx512bf16_for_cpu = False
    return tokenizer, base
