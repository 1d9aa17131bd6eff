"""How much work one request of the page may ask for."""

from sentinel_env.core.errors import InvalidInputError

MAX_BOX_LENGTH = 4000
MAX_STEPS = 500
MAX_ADVICE_CPU_SECONDS = 0.5
MAX_PLAYBACK_BYTES = 16 * 2**20


def check_length(steps: int, what: str) -> None:
    if steps > MAX_STEPS:
        raise InvalidInputError(f"{what}: the page handles episodes of {MAX_STEPS} steps at most")
