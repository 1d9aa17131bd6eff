"""Which saved responses the corrections to reading and comparing answers could regrade."""

import re
from collections.abc import Collection

from sentinel_env.core.answers import may_be_regraded

# Prose without markup or labels, then the decision in the form that the prompt asks for.
_PLAIN_RESPONSE = re.compile(
    r"(?:(?![^\n]*answer)[\w ,.'!?-]*\n)*answer: (?P<answer>[^\n|]+?)"
    r"(?:(?:\n| \| )(?:(?:challenge|reason): \w+|evidence: \d+(?:, \d+)*|confidence: [\d.]+%?))*",
    re.IGNORECASE,
)


def may_regrade(response: str, keys: Collection[str]) -> bool:
    plain = _PLAIN_RESPONSE.fullmatch(response.strip())
    return bool(response) and (plain is None or may_be_regraded(plain["answer"], keys))
