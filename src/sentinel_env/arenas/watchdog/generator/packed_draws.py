"""Draws for a generator that makes a hundred small choices an episode."""

from sentinel_env.core.draws import Draws

_WORD = 2**64
# Left unused in each word, which keeps any bias under one part in 65,536.
_SPARE = 2**16
_GRAIN = 2**14


class PackedDraws(Draws):
    """Takes many choices from each 64-bit draw, since mixing one costs more than using it."""

    __slots__ = ("_bits", "_room")

    def __init__(self, seed: int, purpose: str) -> None:
        super().__init__(seed, purpose)
        self._bits = self._room = 0

    def below(self, limit: int) -> int:
        if self._room < limit:
            self._bits, self._room = super().below(_WORD), _WORD // _SPARE
        self._room //= limit
        self._bits, value = divmod(self._bits, limit)
        return value

    def uniform(self, low: float = 0.0, high: float = 1.0) -> float:
        return low + (high - low) * self.below(_GRAIN) / _GRAIN
