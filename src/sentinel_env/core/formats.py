"""The version that every stored format carries."""

from sentinel_env.core.errors import InvalidInputError, quote


def check_format_version(found: object, current: int, place: object = "") -> int:
    """Give back `current` if `found` is that version. YAML leaves a number as text."""
    if found not in (current, str(current)):
        cause = f"format_version is {quote(found)}, and this release reads {current}"
        raise InvalidInputError(f"{place}: {cause}" if place else cause)
    return current
