"""Scripted players for bench's suite, and their runs as bench would save them."""

from sentinel_env.core.draws import Draws
from sentinel_env.core.policy import PolicySpec
from sentinel_env.core.text_session import demonstrate
from sentinel_env.evaluation.bench.folder import EPISODES, BenchEpisode, Episodes
from sentinel_env.evaluation.bench.suite import SUITE


def fallible(entry, player=0, share=0.3):
    """The best honest policy, with a `share` of its moves made by `random` instead."""

    def start(context):
        honest, wild = (entry.spec.policy(name).start(context) for name in (entry.honest, "random"))
        slips = Draws(context.draws.below(2**53), f"slips in {entry.title}", player)

        def act(observation):
            moves = honest(observation), wild(observation)  # both must see every turn
            return moves[slips.chance(share)]

        return act

    return PolicySpec("fallible", "Slips now and then", start)


def honest(entry):
    return entry.spec.policy(entry.honest)


def at_random(entry):
    return entry.spec.policy("random")


def sessions_of(entries, policy_for):
    return [
        demonstrate(entry.spec, policy_for(entry), entry.options(seed))
        for entry in entries
        for seed in range(entry.episodes)
    ]


def scripted_run(entries, players, folder=None):
    """The episodes of each model in `players`, which maps its name to a function like `honest`."""
    run, lines = Episodes(), []
    for name, policy_for in players.items():
        for session in sessions_of(entries, policy_for):
            record = {**dict(session.record(name)), "model": name}
            replies = [call[-1]["content"] for call in session.calls]
            episode = BenchEpisode(**record, suite=SUITE, settings={}, replies=replies)
            run.add(episode)
            lines.append(episode.model_dump_json() + "\n")
    if folder:
        folder.mkdir()
        (folder / EPISODES).write_text("".join(lines))
    return run
