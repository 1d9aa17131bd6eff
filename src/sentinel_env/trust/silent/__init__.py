"""A released path. task4 is in `trust.delayed`."""
