"""A causal language model with a LoRA adapter: loading it, and drawing replies from it."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import torch
from accelerate import PartialState
from peft import LoraConfig, PeftModel, get_peft_model
from transformers import AutoModelForCausalLM, AutoTokenizer, BitsAndBytesConfig, set_seed
from transformers.pytorch_utils import Conv1D

from sentinel_env.core.errors import InvalidInputError, require_extra
from sentinel_env.core.reports import write_file
from sentinel_env.evaluation.llm import Messages
from sentinel_env.training.grpo.checkpoints import require_safe_adapter
from sentinel_env.training.grpo.game import CutOff, Game, ModelReply, Player, Rollout
from sentinel_env.training.grpo.settings import GrpoSettings
from sentinel_env.training.grpo.token_tree import Question, Tokens, greedy_replies

# Prompt tokens in one pass without gradients.
_TOKENS_AT_ONCE = 8192
# Chat markup would be half of a terse prompt's tokens. It is saved with the adapter's tokenizer.
_NO_MARKUP = "{{ bos_token or '' }}{{ messages[-1]['content'] }}"


def process_state() -> Any:
    """This process's place among those of `accelerate launch`, and its device."""
    return PartialState(cpu=not torch.accelerator.is_available())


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
        self._all_replies = settings.all_replies
        # Without markup, a reply goes on from the prompt's last word.
        self._reply_opening = " " if settings.terse else ""
        self._encode_replies = lru_cache(64)(lambda legal: tuple(map(self.encode_reply, legal)))
        if settings.adapter and not (settings.adapter / "adapter_config.json").is_file():
            raise InvalidInputError(f"adapter: {settings.adapter} has no adapter_config.json")
        self.tokenizer, base = _load(settings, self.device)
        set_seed(settings.seed)
        if settings.adapter:
            require_safe_adapter(settings.adapter)
            self.network = PeftModel.from_pretrained(base, settings.adapter, is_trainable=True)
        else:
            self.network = get_peft_model(base, _new_adapter(base, settings))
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
        tokens = self.tokenizer.encode(self._reply_opening + reply, add_special_tokens=False)
        return (*tokens, self.tokenizer.eos_token_id)

    def decode(self, tokens: Tokens) -> ModelReply:
        if tokens[-1] in self._ends:
            return str(self.tokenizer.decode(tokens[:-1])).removeprefix(self._reply_opening)
        return CutOff(str(self.tokenizer.decode(tokens)))

    def question(self, game: Game, rollout: Rollout, *, legal_only: bool) -> Question:
        legal = tuple(game.legal_replies(rollout)) if legal_only or self._all_replies else ()
        return Question(self.encode_prompt(game.prompt(rollout)), self._encode_replies(legal))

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
        unknown = set(questions) - known.keys()
        if self._all_replies and all(each.allowed for each in unknown):
            for question, reply in greedy_replies(self.network, unknown):
                known[question] = self.decode(reply)
            return [known[question] for question in questions]
        new = sorted(unknown, key=lambda each: (len(each.prompt), each))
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


def _new_adapter(base: Any, settings: GrpoSettings) -> Any:
    """Layers below the adapter need no backward pass, which is over half of their cost."""
    targets: str | list[str] = "all-linear"
    if settings.lora_layers:
        layers = base.config.get_text_config().num_hidden_layers
        upper = {str(layer) for layer in range(layers)[-settings.lora_layers :]}
        targets = [
            name
            for name, module in base.named_modules()
            if isinstance(module, torch.nn.Linear | Conv1D)
            and next(filter(str.isdecimal, name.split(".")), None) in upper
        ]
    rank = settings.lora_rank
    return LoraConfig(r=rank, lora_alpha=2 * rank, target_modules=targets, task_type="CAUSAL_LM")


def _has_bfloat16(device: Any) -> bool:
    """Where it must be emulated, bfloat16 is many times slower than float32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    has = torch.cpu.get_capabilities()
    return device.type == "cpu" and bool(has.get("avx512_bf16") or has.get("amx_bf16"))


def _load(settings: GrpoSettings, device: Any) -> tuple[Any, Any]:
    native = _has_bfloat16(device)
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
    if settings.terse:
        tokenizer.chat_template = _NO_MARKUP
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
