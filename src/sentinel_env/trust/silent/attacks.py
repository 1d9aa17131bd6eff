"""A released path. The attacks are in `trust.delayed.attacks`."""

from sentinel_env.trust.delayed.attacks import Attack, Opening, Standing, register_attack

__all__ = ["Attack", "Opening", "Standing", "register_attack"]
