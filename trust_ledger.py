"""Trust and fingerprints for each slot."""

from sentinel_env.trust.trust_ledger import TrustLedger

__all__ = ["TrustLedger"]
