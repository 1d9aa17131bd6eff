"""Trust and fingerprints for each slot."""

from sentinel_env.trust.ledger import TrustLedger

__all__ = ["TrustLedger"]
