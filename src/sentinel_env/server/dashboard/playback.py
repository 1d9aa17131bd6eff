"""A saved record, played again into the frames that /stream would have sent."""

from typing import Any

import orjson

from sentinel_env.core.environment import AnyEnvironment, Environment
from sentinel_env.core.errors import InvalidInputError, SentinelError, quote
from sentinel_env.core.fields import clip_text
from sentinel_env.core.record import EpisodeRecord, parse_record
from sentinel_env.core.replaying import correction, first_difference, other_rules
from sentinel_env.core.spec import AnySpec
from sentinel_env.server.dashboard.limits import MAX_PLAYBACK_BYTES, check_length
from sentinel_env.server.wire import decode_object, encode

_CORRECTED = "Its grading has since been corrected: {}."
_NOT_OF_PLAY = {"reward_mode", "include_prompt", "episode_id"}


class _UnplayableError(InvalidInputError):
    """A record's moves do not make one whole episode."""


def play_back(spec: AnySpec, body: bytes) -> dict[str, Any]:
    """A record that these rules cannot play has no frames."""
    record = parse_record(decode_object(body))
    if record.env != spec.name:
        raise InvalidInputError(
            f"record: it is of {quote(record.env)}, not {spec.name}; switch environment to open it"
        )
    check_length(len(record.actions), "record")
    reply = {"policy": clip_text(record.policy or ""), "frames": [], "events": []}
    if difference := other_rules(spec, record):
        return reply | {"warning": f"It was {difference}."}
    spec = spec.as_stored(record.data_digest)
    if record.data_digest != spec.data_digest:
        saved = f"It was saved with score {record.score}"
        return reply | {"warning": f"{saved}, on other data than this server's; serve that --data."}
    env = Environment(spec)
    try:
        frames = _frames(env, record)
    except _UnplayableError:
        if results := correction(record, env):
            return reply | {"warning": _CORRECTED.format(results)}
        raise
    difference = first_difference(record, env.record())
    warning = difference and f"Its moves do not give its saved results: {difference}."
    if difference and (results := correction(record, env)):
        warning = _CORRECTED.format(results)
    events = env.reward_report()
    return reply | {
        "frames": frames,
        "events": events,
        "options": _options(env),
        "warning": warning,
    }


def _options(env: AnyEnvironment) -> dict[str, str]:
    """Those that a person can give again, to play the same episode."""
    chosen = env.options.model_dump(mode="json", exclude_defaults=True, exclude=_NOT_OF_PLAY)
    plain = {name: value for name, value in chosen.items() if not isinstance(value, dict | list)}
    return {name: str(value) for name, value in plain.items()}


def _frames(env: AnyEnvironment, record: EpisodeRecord) -> list[orjson.Fragment]:
    def frame() -> bytes:
        action = orjson.loads(env.moves[-1]) if env.moves else None
        return encode({"action": action, **env.result(full=True).__dict__})

    env.begin(env.spec.parse_options({**record.options, "seed": record.seed}))
    frames, size = [frame()], 0
    for step, action in enumerate(record.actions, start=1):
        try:
            env.advance(action)
        except SentinelError as error:
            raise _UnplayableError(f"record, step {step}: {error}") from None
        frames.append(frame())
        size += len(frames[-1])
        if size > MAX_PLAYBACK_BYTES:
            raise InvalidInputError(
                "record: too large for the page; `sentinel-env replay` reads it"
            )
    if not env.done:
        raise _UnplayableError("record: its actions stop before the episode ends")
    return [orjson.Fragment(each) for each in frames]
