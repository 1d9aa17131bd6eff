"""The prompts, and reading and writing replies."""
