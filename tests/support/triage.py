"""Short ways to play triage in tests."""

from pathlib import Path

from sentinel_env import make
from sentinel_env.core.play import play

EXAMPLE = Path(__file__).parents[2] / "examples" / "triage_incident.yaml"


def started(data=None, **options):
    env = make("triage", data=data)
    env.reset(**options)
    return env


def call(env, tool, **parameters):
    return env.step({"tool_name": tool, "parameters": parameters})


def output(env, tool, **parameters):
    return call(env, tool, **parameters).observation.tool_output


def submit(env, **changes):
    """Submit the true answer, but for `changes` to its service, fault or remedy."""
    answer = env.episode.truth() | changes
    return call(
        env,
        "submit_resolution",
        root_cause=answer["fault"],
        affected_service=answer["service"],
        recommendation=answer["remedy"],
    )


def played(policy, data=None, **options):
    env = make("triage", data=data)
    return play(env, env.spec.policy(policy), options)
