"""Runs over many seeds: statistics, the audit, charts and the LLM agent."""
