"""What a move of task1 to task3 is worth: deal the cast again, move, and let `learned` play on."""

from sentinel_env.trust.immediate.values.valuing import VALUING as VALUING
