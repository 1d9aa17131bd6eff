"""What an episode is charged, and how much must be freed to let it in. redis.lua repeats this."""

EPISODES_KEPT = 64

# What a store spends on an entry and on a move, beyond their text.
ENTRY_BYTES = 600
MOVE_BYTES = 48
# The room that is looked for before a large episode is replayed for the sake of one step.
USUAL_STEP_BYTES = 4096
# A new episode of this size, or larger, must leave half of the store free.
LARGE_BYTES = 2**17
# A running episode gives way only as soon as a new one this many times smaller would.
STEP_ADVANTAGE = 16


def size_to_admit(head: bytes, moves: int) -> int:
    """An episode that may grow large counts as large, or many such would fill the store."""
    return ENTRY_BYTES + len(head) + MOVE_BYTES * moves


def headroom(size: float, limit: int) -> float:
    """The room that a request must leave for smaller ones, so that the large are refused first."""
    return limit / 2 * min(1, size / LARGE_BYTES)


def bytes_to_free(used: int, added: int, size: float, limit: int) -> float:
    """In a crowded store a request frees twice what it adds, and so builds up its headroom."""
    return min(2 * added, used + added + headroom(size, limit) - limit)
