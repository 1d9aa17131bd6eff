"""The values of a described thing's attributes, and the sentences that state them."""

from typing import Any

from sentinel_env.core.draws import Draws


def draw_values(draws: Draws, attribute: Any, names: Any, count: int) -> list[str]:
    """Different values of one attribute."""
    pool = range(*attribute["range"]) if "range" in attribute else names[attribute["names"]]
    values: list[str] = []
    while len(values) < count:
        if (value := str(draws.choice(pool))) not in values:
            values.append(value)
    if attribute.get("names") == "family":
        return [f"{draws.choice(names['given'])} {value}" for value in values]
    return values


def draw_sentence(draws: Draws, attributes: Any, subject: str, attribute: str, value: str) -> str:
    template: str = draws.choice(attributes[attribute]["facts"])
    text = template.format(subject=subject, value=value)
    return f"{text[0].upper()}{text[1:]}."
