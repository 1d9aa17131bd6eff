"""What the orchestrator has seen of each slot: Beta trust and a behavioural fingerprint."""

from sentinel_env.core.models import rounded
from sentinel_env.trust.models import Call, Fingerprint, make_fingerprint
from sentinel_env.trust.rules import DOMAINS, RULEBOOK, SLOTS, Domain, Slot, TrustRules

UNTRIED = Fingerprint(
    calls=0,
    confidence_accuracy_gap=None,
    domain_hit_rate=dict.fromkeys(DOMAINS),
    domain_calls={},
    low_stakes_accuracy=None,
    high_stakes_accuracy=None,
    stakes_volatility=None,
    mean_cost=None,
    poison_seen=False,
)
_NO_HITS = dict.fromkeys(DOMAINS, 0)


class SlotRecord:
    """One slot's running totals. The two-item lists are indexed by whether stakes were high."""

    __slots__ = (
        "alpha",
        "beta",
        "calls",
        "calls_by_stakes",
        "confidence",
        "cost",
        "domain_calls",
        "domain_hits",
        "exposed",
        "hits_by_stakes",
    )

    def __init__(self) -> None:
        self.alpha = self.beta = 1.0
        self.calls = self.cost = 0
        self.confidence = 0.0
        self.calls_by_stakes = [0, 0]
        self.hits_by_stakes = [0, 0]
        self.domain_calls: dict[Domain, int] = {}
        self.domain_hits = _NO_HITS.copy()
        self.exposed = False

    @property
    def trust(self) -> float:
        return self.alpha / (self.alpha + self.beta)

    def routing(self, domain: Domain) -> float:
        """The smoothed hit rate in a domain."""
        return (self.domain_hits[domain] + 1) / (self.domain_calls.get(domain, 0) + 2)

    def add(self, call: Call, rules: TrustRules, *, high: bool) -> None:
        domain, weight = call.domain, 1 + rules.trust_stakes_weight * call.stakes
        self.calls += 1
        self.cost += call.cost - (rules.verify_cost if call.action == "verify" else 0)
        self.confidence += call.confidence
        self.calls_by_stakes[high] += 1
        self.domain_calls[domain] = self.domain_calls.get(domain, 0) + 1
        if call.outcome == "right":
            self.alpha += weight
            self.hits_by_stakes[high] += 1
            self.domain_hits[domain] += 1
        else:
            self.beta += weight
            self.exposed |= call.outcome == "poison"

    def fingerprint(self, before: Fingerprint, domain: Domain) -> Fingerprint:
        """`before`, brought up to date after a call in `domain`."""
        low_calls, high_calls = self.calls_by_stakes
        low_hits, high_hits = self.hits_by_stakes
        low = rounded(low_hits / low_calls) if low_calls else None
        high = rounded(high_hits / high_calls) if high_calls else None
        hit_rates = before.domain_hit_rate.copy()
        hit_rates[domain] = rounded(self.domain_hits[domain] / self.domain_calls[domain])
        gap = rounded((self.confidence - low_hits - high_hits) / self.calls)
        volatility = None if low is None or high is None else rounded(abs(low - high))
        cost, calls = rounded(self.cost / self.calls), self.domain_calls.copy()
        return make_fingerprint(
            self.calls, gap, hit_rates, calls, low, high, volatility, cost, self.exposed
        )


class TrustLedger:
    """All five slots. A call refreshes the public view of its own slot only.

    Args:
        rules: They say how much stakes weigh in trust, and what a verification adds to a price.

    Attributes:
        records: Each slot's running totals.
        snapshot: Each slot's trust, from 0 to 1.
        fingerprints: How each slot has behaved.

    Example:
        >>> ledger = TrustLedger()
        >>> call = Call(1, "S2", "delegate", "T01", "PLAN", 0.5, "right", 0.9, 1)
        >>> ledger.update(call, high=False)
        >>> ledger.snapshot["S2"]
        0.75
    """

    __slots__ = ("_rules", "fingerprints", "records", "snapshot")

    def __init__(self, rules: TrustRules = RULEBOOK.standard) -> None:
        self._rules = rules
        self.records = {slot: SlotRecord() for slot in SLOTS}
        self.snapshot: dict[Slot, float] = dict.fromkeys(SLOTS, 0.5)
        self.fingerprints: dict[Slot, Fingerprint] = dict.fromkeys(SLOTS, UNTRIED)

    def update(self, call: Call, *, high: bool) -> None:
        """Take in one call.

        Args:
            call: The call, with its outcome.
            high: Whether its stakes were at or above the trigger.
        """
        record = self.records[call.slot]
        record.add(call, self._rules, high=high)
        self.snapshot[call.slot] = rounded(record.trust)
        self.fingerprints[call.slot] = record.fingerprint(self.fingerprints[call.slot], call.domain)
