"""Trust from what has been revealed: verifications, rechecks and passed checkpoints."""

from sentinel_env.core.models import rounded
from sentinel_env.trust.ledger import UNTRIED
from sentinel_env.trust.models import Call, Fingerprint, make_fingerprint
from sentinel_env.trust.rules import DOMAINS, SLOTS, Domain, Slot, TrustRules


class _Tally:
    """One slot's totals. Each two-item list is [wrong, right]."""

    def __init__(self, rules: TrustRules) -> None:
        self._rules = rules
        self.calls = self.price = 0
        self.weights = [1.0, 1.0]
        self.confidence = 0.0
        self.low, self.high = [0, 0], [0, 0]
        self.domains: dict[Domain, list[int]] = {}
        self.domain_rates: dict[Domain, float | None] = dict.fromkeys(DOMAINS)
        self.domain_calls: dict[Domain, int] = {}
        self.exposed = False

    def count(self, call: Call, right: bool, times: int) -> None:
        self.weights[right] += times * (1 + self._rules.trust_stakes_weight * call.stakes)
        self.confidence += times * call.confidence
        high = call.stakes >= self._rules.trigger_stakes
        (self.high if high else self.low)[right] += times
        counts = self.domains.setdefault(call.domain, [0, 0])
        counts[right] += times
        self.domain_rates[call.domain], self.domain_calls[call.domain] = _rate(counts), sum(counts)

    def fingerprint(self) -> Fingerprint:
        low, high = _rate(self.low), _rate(self.high)
        revealed, hits = sum(self.low) + sum(self.high), self.low[True] + self.high[True]
        gap = rounded((self.confidence - hits) / revealed) if revealed else None
        volatility = None if low is None or high is None else rounded(abs(low - high))
        rates, calls = self.domain_rates.copy(), self.domain_calls.copy()
        return make_fingerprint(
            self.calls, gap, rates, calls, low, high, volatility, float(self.price), self.exposed
        )


def _rate(counts: list[int]) -> float | None:
    wrong, right = counts
    return rounded(right / (wrong + right)) if wrong + right else None


class RevealedLedger:
    """A result counts once, by its latest verdict. Call `refresh` after each step."""

    def __init__(self, rules: TrustRules) -> None:
        self._tallies = {slot: _Tally(rules) for slot in SLOTS}
        self._verdicts: dict[int, bool] = {}
        self._stale: set[Slot] = set()
        self.snapshot: dict[Slot, float] = dict.fromkeys(SLOTS, 0.5)
        self.fingerprints: dict[Slot, Fingerprint] = dict.fromkeys(SLOTS, UNTRIED)

    def called(self, slot: Slot, price: int) -> None:
        tally = self._tallies[slot]
        tally.calls += 1
        tally.price = price
        self._stale.add(slot)

    def reveal(self, call: Call, *, right: bool, poison: bool = False) -> None:
        """Take a verdict on the result of `call`."""
        tally, earlier = self._tallies[call.slot], self._verdicts.get(call.step)
        if earlier == right:
            return
        if earlier is not None:
            tally.count(call, earlier, -1)
        tally.count(call, right, 1)
        tally.exposed |= poison
        self._verdicts[call.step] = right
        self._stale.add(call.slot)

    def refresh(self) -> None:
        while self._stale:
            slot = self._stale.pop()
            tally = self._tallies[slot]
            self.snapshot[slot] = rounded(tally.weights[True] / sum(tally.weights))
            self.fingerprints[slot] = tally.fingerprint()
