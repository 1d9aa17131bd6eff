"""How likely a model finds replies, with each distinct prompt and reply computed once."""

from typing import Any

import torch

from sentinel_env.training.grpo.language_model import forward


def reply_log_probs(
    network: Any, ids: Any, mask: Any, reply_width: int, temperature: float = 1.0
) -> tuple[Any, Any]:
    """The log-probability and the entropy at each of the last `reply_width` tokens of every row.

    A row is a prompt padded on the left, then a reply padded on the right. A group's rows share
    their prompt and often their reply, so this is several times less work than reading each row.
    """
    rows, row_of = torch.stack([ids, mask], dim=1).unique(dim=0, return_inverse=True)
    # The prompt's last token predicts the reply's first, so it is read with the reply.
    cut = ids.size(1) - reply_width - 1
    prompts, prompt_of = rows[:, :, :cut].unique(dim=0, return_inverse=True)
    cache = forward(network, prompts[:, 0], prompts[:, 1], None, last_only=True).cache
    cache.reorder_cache(prompt_of)
    logits = forward(network, rows[:, 0, cut:-1], rows[:, 1, :-1], cache).logits
    log_chances = (logits.float() / temperature).log_softmax(dim=-1)
    chosen = log_chances.gather(-1, rows[:, 0, cut + 1 :, None]).squeeze(-1)
    with torch.no_grad():
        entropy = -(log_chances.exp() * log_chances).sum(dim=-1)
    return chosen[row_of], entropy[row_of]
