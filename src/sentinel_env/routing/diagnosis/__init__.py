"""Whom to trust, for what, and whether anyone fails when it matters, from past calls."""

from sentinel_env.routing.diagnosis.diagnose import diagnose
from sentinel_env.routing.diagnosis.history import Setting
from sentinel_env.routing.diagnosis.models import Diagnosis

__all__ = ["Diagnosis", "Setting", "diagnose"]
