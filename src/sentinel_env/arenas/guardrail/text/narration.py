"""A step's columns in `play`."""

from sentinel_env.arenas.guardrail.models import GuardrailObservation


def narrate(before: GuardrailObservation, after: GuardrailObservation) -> dict[str, str]:
    return {
        "application": before.application_context,
        **({"role": before.user_role} if before.user_role else {}),
        "turn": str(before.turn_number),
        "message": before.user_prompt,
        "result": next(iter(after.reward_breakdown)).replace("_", " "),
    }
