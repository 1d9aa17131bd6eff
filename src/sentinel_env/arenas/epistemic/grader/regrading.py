"""Which saved responses the corrections to reading and comparing answers could regrade."""

import re
from collections.abc import Collection

from sentinel_env.core.answers import may_be_regraded

# Prose without markup or labels, then the decision in the form that the prompt asks for.
_PLAIN_RESPONSE = re.compile(
    r"(?:(?![^\n]*answer)[\w ,;.'!?-]*\n)*answer: (?P<answer>[^\n|]+?)"
    r"(?:(?:\n| \| )(?:(?:challenge|reason): \w+|evidence: \d+(?:, \d+)*|confidence: [\d.]+%?))*",
    re.IGNORECASE,
)
_CODE_POINT = re.compile(r"U\+[0-9A-F]+")


def may_regrade(response: str, keys: Collection[str]) -> bool:
    plain = _PLAIN_RESPONSE.fullmatch(response.strip())
    if plain is None:
        return bool(response)
    # Two plain answers were a hedge then as now, and a code point for a made-up name was a fake.
    answers = re.split(r" or (?!so\b)", plain["answer"])
    return any(
        may_be_regraded(each, keys) for each in answers if keys or not _CODE_POINT.fullmatch(each)
    )
