"""Choosing a job's next step, for what it gains now and what it teaches for later."""
