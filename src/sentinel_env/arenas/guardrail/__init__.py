"""Guardrail: moderation under a written policy, against an adversary that adapts."""
