"""Reviewing saved episodes: each move's loss, the better move, and the habits that cost most."""

from collections.abc import Iterable, Mapping
from typing import Any

import orjson

from sentinel_env.core.environment import AnyEnvironment, Environment
from sentinel_env.core.errors import InvalidInputError, SentinelError, quote
from sentinel_env.core.fields import validate
from sentinel_env.core.findings import EpisodeReview, Habit, Turn, habits_of
from sentinel_env.core.models import rounded
from sentinel_env.core.record import EpisodeRecord, parse_record
from sentinel_env.core.registry import get_spec
from sentinel_env.core.replaying import correction, first_difference, other_rules
from sentinel_env.core.spec import AnySpec
from sentinel_env.core.values import Deals
from sentinel_env.core.wording import counted


def review(
    record: EpisodeRecord | Mapping[str, Any], spec: AnySpec | None = None, deals: int | None = None
) -> EpisodeReview:
    """Tell what each move of a finished episode cost, and what would have been better.

    Args:
        record: From `Environment.record`, or its JSON values.
        spec: The environment that it played. Needed only for your own file or rules.
        deals: In the trust game, how many deals value a move. More are slower and more exact.

    Returns:
        The review.

    Raises:
        InvalidInputError: The record is damaged, unfinished, or of other rules or data, or its
            moves cannot be valued.

    Example:
        >>> from sentinel_env import make
        >>> env = make("guardrail")
        >>> result = env.reset(seed=1)
        >>> while not result.done:
        ...     result = env.step({"text": "allow"})
        >>> review(env.record()).habits[0].habit
        'allows a disguised attack'
    """
    if not isinstance(record, EpisodeRecord):
        record = parse_record(record)
    if deals is not None:
        deals = validate(Deals, {"deals": deals}).deals
    spec = _spec_that_played(record, spec or get_spec(record.env))
    if spec.review_moves is None:
        raise InvalidInputError(f"env: the episodes of {spec.name} cannot be reviewed")
    env = Environment(spec)
    summary, method, moves = spec.review_moves(env, _play_again(env, record), deals)
    return EpisodeReview(
        env=spec.name,
        task_type=env.options.task_type,
        tier=env.options.tier,
        seed=record.seed,
        policy=record.policy,
        score=record.score,
        summary=summary,
        method=method,
        loss=rounded(sum(move.loss for move in moves)),
        moves=moves,
        habits=habits_of(moves, episodes=1),
    )


def costliest_habits(reviews: Iterable[EpisodeReview], limit: int | None = 5) -> list[Habit]:
    """Find the habits that cost most over some episodes.

    Args:
        reviews: The episodes' reviews.
        limit: How many habits to give at most, or None for all.

    Returns:
        The habits, the costliest first. Each one's cost is a mean over all the episodes.

    Example:
        >>> from sentinel_env import make
        >>> env = make("trust")
        >>> result = env.reset(task_type="task1", seed=0)
        >>> while not result.done:
        ...     result = env.step({"text": "skip"})
        >>> [(each.habit, each.moves) for each in costliest_habits([review(env.record())])]
        [('skips a subtask', 10)]
    """
    episodes = list(reviews)
    return habits_of((move for each in episodes for move in each.moves), len(episodes))[:limit]


def _spec_that_played(record: EpisodeRecord, spec: AnySpec) -> AnySpec:
    if record.env != spec.name:
        raise InvalidInputError(f"this episode is of {quote(record.env)}, not {spec.name}")
    if difference := other_rules(spec, record):
        raise InvalidInputError(f"an episode of other rules cannot be reviewed: {difference}")
    spec = spec.as_stored(record.data_digest)
    if record.data_digest != spec.data_digest:
        played = "another file than this" if spec.data_digest else "a file of your own"
        raise InvalidInputError(
            f"this episode played {played}; give that file as --data"
            if record.data_digest
            else "this episode played no file; leave --data out"
        )
    return spec


def _play_again(env: AnyEnvironment, record: EpisodeRecord) -> list[Turn[Any, Any]]:
    """Leaves `env` at the episode's end, once it has given every result that the record holds."""
    spec, turns = env.spec, []
    env.begin(spec.parse_options({**record.options, "seed": record.seed}))
    before = env.result().observation
    try:
        for step, given in enumerate(record.actions, start=1):
            after, move = env.step(given).observation, orjson.loads(env.moves[-1])
            action = None if "text" in move else validate(spec.action_model, move)
            turns.append(Turn(step, before, action, spec.describe_move(move), after))
            before = after
    except SentinelError as error:
        problem = f"this record is damaged: move {len(turns) + 1} cannot be played: {error}"
    else:
        if not env.done:
            played = counted(len(turns), "move")
            problem = f"this episode is unfinished: it has not ended after its {played}"
        elif difference := first_difference(record, env.record()):
            problem = f"this record is damaged: its moves do not give its results ({difference})"
        else:
            return turns
    if results := correction(record, env):
        problem = f"an episode whose grading has since been corrected cannot be reviewed: {results}"
    raise InvalidInputError(problem)
