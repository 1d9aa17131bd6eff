"""A file's questions, answers and reasoning, as `show_work` shows them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self
from zlib import crc32

from sentinel_env.core.fields import clip_text

ANSWER_LENGTH = 80
_GAP = " [...] "
# A model calls itself by its family or its maker, and seldom by the name in a file.
_FAMILIES = (
    r"(?:(?:Meta[ -])?Llama|Gemini|Gemma|Qwen|Mistral|Mixtral|Claude|DeepSeek|ChatGPT|GPT|Grok"
    r"|Phi(?=-\d)|Yi(?=-\d)|OpenAI|Anthropic|Meta AI|Alibaba Cloud)(?:-?\d(?:[\w.-]*\w)?)?"
)
_SHORTEST_NAME = 3


def shortened(text: str, limit: int) -> str:
    """At most `limit` characters. The middle goes, as the end has the options or the answer."""
    if len(text) > limit:
        kept = max(1, (limit - len(_GAP)) // 2)
        text = text[:kept] + _GAP + text[-kept:]
    return clip_text(text, limit)


@dataclass(frozen=True)
class Texts:
    """`questions` is by row of the table, and `answers` and `work` by row and column."""

    workers: Sequence[str]
    questions: Sequence[str]
    answers: Sequence[Sequence[str]]
    work: Sequence[Sequence[str]]

    @cached_property
    def _names(self) -> re.Pattern[str]:
        named = [name for name in self.workers if len(name) >= _SHORTEST_NAME]
        longest_first = map(re.escape, sorted(named, key=len, reverse=True))
        return re.compile(rf"(?<!\w)(?:{'|'.join([*longest_first, _FAMILIES])})(?!\w)", re.I)

    def __deepcopy__(self, memo: object) -> Self:
        # It never changes, and can be large.
        return self

    def question(self, row: int, limit: int) -> str:
        return shortened(self.questions[row], limit)

    def answer(self, row: int, column: int) -> str:
        """The answer as it was given. Long ones that differ still differ once they are cut."""
        text = self.answers[row][column]
        mark = f" #{crc32(text.encode(errors='replace')):08x}" * (len(text) > ANSWER_LENGTH)
        return shortened(text, ANSWER_LENGTH) + mark

    def reasoning(self, row: int, column: int, limit: int) -> str:
        """The reasoning without models' names, unless the question is about one of them."""
        question = self.questions[row].lower()
        nameless = self._names.sub(
            lambda name: name[0] if name[0].lower() in question else "[model]",
            self.work[row][column],
        )
        return shortened(nameless.strip(), limit)
