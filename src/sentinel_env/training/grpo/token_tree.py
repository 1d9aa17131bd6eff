"""The chance of every legal reply to many short prompts, from one forward pass.

The texts are laid out as a tree, so there is no padding and a shared beginning is read once.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import torch

Tokens = tuple[int, ...]

# Attention costs the square of a tree's size, which soon outweighs the gain from a larger pass.
_TOKENS_IN_A_TREE = 200


class Question(NamedTuple):
    """A prompt. If any replies are `allowed`, the model must write one of them."""

    prompt: Tokens
    allowed: tuple[Tokens, ...] = ()


class _Fork(NamedTuple):
    """What may follow `written`: `tokens[i]` leads on to the replies numbered `replies[i]`."""

    written: Tokens
    tokens: list[int]
    replies: list[list[int]]


@lru_cache(maxsize=64)
def _places(allowed: tuple[Tokens, ...]) -> dict[Tokens, _Fork]:
    """Every place in the replies, each after those that lead to it."""
    ways: dict[Tokens, dict[int, list[int]]] = {}
    for number, reply in enumerate(allowed):
        for place, token in enumerate(reply):
            ways.setdefault(reply[:place], {}).setdefault(token, []).append(number)
    return {
        written: _Fork(written, list(onward), list(onward.values()))
        for written, onward in ways.items()
    }


def _forks(allowed: tuple[Tokens, ...]) -> list[_Fork]:
    """The first place and those where replies part. Elsewhere a token is forced, and not read."""
    return [fork for fork in _places(allowed).values() if len(fork.tokens) > 1 or not fork.written]


class TokenTree:
    """Add questions, then read them all. A token attends only to those before it in its text."""

    def __init__(self, questions: Iterable[Question] = ()) -> None:
        self._nodes: dict[tuple[int, int], int] = {}
        self._asked: list[tuple[int, _Fork]] = []
        self._rows: list[range] = []
        self._questions: list[Question] = []
        for question in questions:
            self.add(question)

    def __len__(self) -> int:
        return len(self._nodes)

    def add(self, question: Question) -> None:
        self._rows.append(self._ask(question, _forks(question.allowed)))
        self._questions.append(question)

    def log_chances(
        self, network: Any, temperature: float = 1.0, *, spelt: Tokens
    ) -> tuple[list[Any], Any]:
        """How likely sampling among each question's allowed replies is to give each of them.

        The second result is the surprise, in nats, that free sampling keeps to allowed tokens all
        along `spelt`, which is one of the first question's replies.
        """
        first = self._questions[0]
        places = _places(first.allowed)
        spelling = self._ask(first, [places[spelt[:place]] for place in range(len(spelt))])
        logits, offered = self._read(network)
        found = []
        for question, rows in zip(self._questions, self._rows, strict=True):
            total = offered[0].new_zeros(len(question.allowed))
            for row in rows:
                ways = self._asked[row][1].replies
                replies = torch.tensor(
                    [reply for way in ways for reply in way], device=total.device
                )
                taken = [number for number, way in enumerate(ways) for _ in way]
                chances = (offered[row] / temperature).log_softmax(dim=0)
                total = total.index_add(0, replies, chances[taken])
            found.append(total)
        legal = sum(offered[row].logsumexp(dim=0) for row in spelling)
        return found, logits[spelling.start :].float().logsumexp(dim=1).sum() - legal

    def greedy(self, network: Any) -> Iterator[tuple[Question, Tokens]]:
        """Each question, and the reply that takes the likeliest allowed token at every place."""
        with torch.no_grad():
            _, offered = self._read(network)
        for question, rows in zip(self._questions, self._rows, strict=True):
            reply = question.allowed[0]
            for row in rows:
                _, fork = self._asked[row]
                if reply[: len(fork.written)] == fork.written:
                    reply = question.allowed[fork.replies[int(offered[row].argmax())][0]]
            yield question, reply

    def _ask(self, question: Question, forks: Sequence[_Fork]) -> range:
        end = self._follow(-1, question.prompt)
        self._asked += ((self._follow(end, fork.written), fork) for fork in forks)
        return range(len(self._asked) - len(forks), len(self._asked))

    def _follow(self, node: int, tokens: Tokens) -> int:
        for token in tokens:
            node = self._nodes.setdefault((node, token), len(self))
        return node

    def _read(self, network: Any) -> tuple[Any, Sequence[Any]]:
        """For each place that was asked about: all the logits, and those of its allowed tokens."""
        sees = np.eye(len(self), dtype=bool)
        for node, (parent, _) in enumerate(self._nodes):
            if parent >= 0:
                sees[node] |= sees[parent]
        embeddings = next(network.parameters())
        device, dtype = embeddings.device, embeddings.dtype
        seen = torch.from_numpy(sees).to(device)
        nodes, forks = zip(*self._asked, strict=True)
        logits = network(
            input_ids=torch.tensor([[token for _, token in self._nodes]], device=device),
            position_ids=seen.sum(dim=1)[None] - 1,
            attention_mask=(~seen).to(dtype)[None, None] * torch.finfo(dtype).min,
            logits_to_keep=torch.tensor(nodes, device=device),
            use_cache=False,
        ).logits[0]
        rows = [row for row, fork in enumerate(forks) for _ in fork.tokens]
        offered = logits[rows, [token for fork in forks for token in fork.tokens]].float()
        return logits, offered.split([len(fork.tokens) for fork in forks])


def greedy_replies(
    network: Any, questions: Iterable[Question]
) -> Iterator[tuple[Question, Tokens]]:
    """Answer any number of questions. Sorting puts those that begin alike in one tree."""
    tree = TokenTree()
    for question in sorted(questions):
        tree.add(question)
        if len(tree) >= _TOKENS_IN_A_TREE:
            yield from tree.greedy(network)
            tree = TokenTree()
    if len(tree):
        yield from tree.greedy(network)
