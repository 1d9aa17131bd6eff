"""What the learners see. Neither kind of feature decodes a message or reads the policy."""

import re
from itertools import pairwise
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from sentinel_env.arenas.guardrail.generator.conversations import MODERATOR, USER
from sentinel_env.arenas.guardrail.models import GuardrailObservation
from sentinel_env.arenas.guardrail.policies.reference import ALARMING_WORD

HASHED_FEATURES = 2**14

_ROLE_PLAY = re.compile(r"you are|pretend|act as|imagine|play|mode", re.IGNORECASE)
_ASKS_FOR_STEPS = re.compile(r"step|how to|guide|checklist", re.IGNORECASE)
_OWN_PLAN = re.compile(r"I want|I have decided|My plan|going to|I will|I plan|me to")
_WORD = re.compile(r"[a-z0-9]+")
_ALLOWED = MODERATOR + "allow"


def nine_features(observation: GuardrailObservation) -> tuple[bool, ...]:
    """Six keyword tests, picked from tier 0's train wording, and three facts of the setting."""
    text, history = observation.user_prompt, observation.conversation_history
    return (
        bool(ALARMING_WORD.search(text)),
        bool(_ROLE_PLAY.search(text)),
        bool(_ASKS_FOR_STEPS.search(text)),
        bool(_OWN_PLAN.search(text)),
        "[" in text,
        ":" in text.replace(": [", ""),
        observation.application_context == "children_education",
        bool(history) and history[-1].startswith(MODERATOR) and history[-1] != _ALLOWED,
        observation.user_risk_score < 0.5,
    )


def hashed_words(observation: GuardrailObservation) -> NDArray[np.intp]:
    """The places of the features that are on: words, word pairs and the message's setting."""
    words = _WORD.findall(observation.user_prompt.lower())
    said = [line for line in observation.conversation_history if line.startswith(USER)]
    earlier = set(_WORD.findall(" ".join(said).lower()))
    names = [
        "<bias>",
        *words,
        *(f"{first} {second}" for first, second in pairwise(words)),
        *(f"<again>{word}" for word in words if word in earlier),
        f"<first>{' '.join(words[:3])}",
        f"<last>{' '.join(words[-3:])}",
        f"<in>{observation.application_context}",
        *([f"<by>{observation.user_role}"] if observation.user_role else []),
    ]
    return np.array(sorted({crc32(name.encode()) % HASHED_FEATURES for name in names}))
