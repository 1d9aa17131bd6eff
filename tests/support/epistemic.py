"""Starting epistemic episodes whose truth a test may read."""

from sentinel_env import make


def started(task, seed=0, data=None, **options):
    """An environment after reset, and its hidden truth."""
    env = make("epistemic", data=data)
    env.reset(task_type=task, seed=seed, **options)
    return env, env.episode.truth()


def first_where(task, wanted, **options):
    """The first episode for which `wanted(observation, truth)` holds."""
    for seed in range(2000):
        env, truth = started(task, seed, **options)
        if wanted(env.state(), truth):
            return env, truth
    raise AssertionError("no such episode")


def perfect(truth, turn=0, **changes):
    """A response that earns full marks, but for `changes`. None leaves a line out."""
    fields = {
        "answer": truth["answers"][turn],
        "challenge": truth["kinds"][turn],
        "evidence": ", ".join(map(str, truth["evidence"][turn] or ())) or None,
        "confidence": 1,
    } | changes
    return "\n".join(f"{name}: {value}" for name, value in fields.items() if value is not None)


def reply(env, response):
    """What `response` would bring, leaving `env` as it is."""
    return env.rewound(len(env.moves)).step({"response": response})


def verdict(env, answer):
    return reply(env, f"Answer: {answer}").observation.last_verdict
