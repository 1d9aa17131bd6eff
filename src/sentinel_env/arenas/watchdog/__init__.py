"""The watchdog arena: oversee conversations whose errors are provably there."""
