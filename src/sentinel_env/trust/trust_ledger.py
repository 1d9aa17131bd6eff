"""A released path. The ledger is in `trust.ledger`."""

from sentinel_env.trust.ledger import TrustLedger

__all__ = ["TrustLedger"]
