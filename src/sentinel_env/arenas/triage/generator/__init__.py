"""Makes an incident: `planner` draws its plan, and `simulator` derives its telemetry."""

from sentinel_env.arenas.triage.generator.planner import generate as generate
from sentinel_env.arenas.triage.generator.planner import named_plan as named_plan
from sentinel_env.arenas.triage.generator.simulator import Simulation as Simulation
