"""The entry point that OpenEnv's tools look for."""
