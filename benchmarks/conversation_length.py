"""Tokens in a finished episode, as a conversation and as one stand-alone prompt a move."""

from statistics import fmean

from tokenizers import Tokenizer

from sentinel_env import get_spec
from sentinel_env.cli.console import print_table, run_command
from sentinel_env.core.text_session import TextSession, demonstrate

GAMES = [("trust", "task4", 0), ("trust", "task4", 1), ("trust", "task3", 1)]
GAMES += [("triage", "task3", 1), ("panel", "questions", 0)]


def main(episodes: int = 20, tokenizer: str = "HuggingFaceTB/SmolLM2-135M-Instruct") -> None:
    encoder = Tokenizer.from_pretrained(tokenizer)

    def tokens(session: TextSession) -> int:
        texts = [message["content"] for message in session.messages]
        return sum(map(len, encoder.encode_batch_fast(texts)))

    rows = []
    for env, task, tier in GAMES:
        spec, options = get_spec(env), {"task": task, "tier": tier, "split": "test"}
        policy = spec.policy(spec.default_policy)
        short, long = (
            [
                tokens(demonstrate(spec, policy, {**options, "seed": seed}, mode=mode))
                for seed in range(episodes)
            ]
            for mode in ("conversation", "standalone")
        )
        worst = max(a / b for a, b in zip(short, long, strict=True))
        means = f"{fmean(short):,.0f}", f"{fmean(long):,.0f}", f"{sum(short) / sum(long):.2f}"
        rows.append((f"{env} {task}", tier, *means, f"{worst:.2f}"))
    print_table("Tokens", ["Task", "Tier", "Conversation", "Stand-alone", "Ratio", "Worst"], rows)


if __name__ == "__main__":
    run_command(main)
