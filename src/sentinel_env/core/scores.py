"""The range of a score, which stays strictly between 0 and 1."""

MIN_SCORE, MAX_SCORE = 0.01, 0.99


def clip_score(value: float) -> float:
    """Return `value`, held between 0.01 and 0.99."""
    if value > MAX_SCORE:
        return MAX_SCORE
    return value if value > MIN_SCORE else MIN_SCORE
