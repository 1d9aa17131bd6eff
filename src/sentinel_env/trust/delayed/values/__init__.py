"""What a move of task4 is worth: deal all that is hidden again, move, and let `bayes` play on."""

from sentinel_env.trust.delayed.values.valuing import VALUING as VALUING
