"""Trust for real agents: a router for live jobs, and a diagnosis of past ones."""

from sentinel_env.routing.job import Job
from sentinel_env.routing.models import Answer, Call, Outcome, Step
from sentinel_env.routing.report import WorkerReport
from sentinel_env.routing.router import Router

__all__ = ["Answer", "Call", "Job", "Outcome", "Router", "Step", "WorkerReport"]
