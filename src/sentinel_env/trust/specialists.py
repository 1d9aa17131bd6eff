"""A released path. The profiles are in `trust.immediate.specialists`."""

from sentinel_env.trust.immediate.specialists import (
    AccurateSlow,
    Adversarial,
    Degrading,
    DomainBound,
    OverconfidentFast,
    Specialist,
)

__all__ = [
    "AccurateSlow",
    "Adversarial",
    "Degrading",
    "DomainBound",
    "OverconfidentFast",
    "Specialist",
]
