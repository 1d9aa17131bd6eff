"""The errors that only a server has, and the HTTP status of every error."""

from sentinel_env.core.errors import EpisodeStateError, InvalidInputError, SentinelError


class UnauthorizedError(SentinelError):
    code = "unauthorized"


class ForbiddenError(SentinelError):
    code = "forbidden"


class UnknownSessionError(SentinelError):
    code = "unknown_session"


class UnknownEpisodeError(SentinelError):
    code = "unknown_episode"


class EpisodeGoneError(SentinelError):
    code = "episode_gone"


class StaleStepError(SentinelError):
    code = "stale_step"


class SessionGoneError(SentinelError):
    code = "session_gone"


class SessionExpiredError(SessionGoneError):
    code = "session_expired"


class SessionEvictedError(SessionGoneError):
    code = "session_evicted"


class RulesChangedError(SessionGoneError):
    code = "rules_changed"


class TooLargeError(SentinelError):
    code = "too_large"


class NoRoomError(SentinelError):
    code = "capacity_reached"


class StoreUnavailableError(SentinelError):
    code = "store_unavailable"


_STATUSES: dict[type[SentinelError], int] = {
    UnauthorizedError: 401,
    ForbiddenError: 403,
    UnknownSessionError: 404,
    UnknownEpisodeError: 404,
    EpisodeStateError: 409,
    StaleStepError: 409,
    SessionGoneError: 410,
    EpisodeGoneError: 410,
    TooLargeError: 413,
    InvalidInputError: 422,
    NoRoomError: 503,
    StoreUnavailableError: 503,
}


def status_of(error: SentinelError) -> int:
    return next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 400)


def missing_session(fate: str | None) -> SentinelError:
    """The error for an id that the store does not hold, given what it remembers of it."""
    if fate == "expired":
        return SessionExpiredError("session_id: the session expired while idle; reset again")
    if fate == "evicted":
        return SessionEvictedError("session_id: the session was evicted to make room; reset again")
    return UnknownSessionError("session_id: no such session here; /reset starts one")


def missing_episode(number: int, current: int) -> SentinelError:
    if number > current:
        return UnknownEpisodeError(f"episode: got {number}, but the session is at {current}")
    return EpisodeGoneError(
        f"episode: {number} was left unfinished or is no longer kept; /episodes lists the others"
    )


def no_room() -> NoRoomError:
    return NoRoomError(
        "the store is full of sessions in use; retry shortly, or DELETE those you are done with"
    )
