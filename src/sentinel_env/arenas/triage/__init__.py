"""The triage arena: investigate an incident with seven tools, and name its root cause."""
