"""Comparing a saved episode with the same moves played again."""

from collections.abc import Iterator

from sentinel_env.core.environment import AnyEnvironment
from sentinel_env.core.errors import quote
from sentinel_env.core.fields import clip_text
from sentinel_env.core.record import EpisodeRecord
from sentinel_env.core.spec import AnySpec


def other_rules(spec: AnySpec, record: EpisodeRecord) -> str | None:
    """Why this spec cannot check the record's results, if it cannot."""
    if record.rules_version != spec.rules_version:
        saved, ours = (
            f"rules version {quote(record.rules_version)}",
            f"version {spec.rules_version}",
        )
    elif not record.tier and record.rules_name != spec.rules.name:
        saved, ours = f"the rules {quote(record.rules_name)}", quote(spec.rules.name)
    else:
        return None
    return f"saved under {saved} with score {record.score}; these are {ours}"


def correction(saved: EpisodeRecord, env: AnyEnvironment) -> str | None:
    """Both results, if a correction made since the record can explain why they differ.

    The old graders are gone, so this shows that a correction could be the cause, not that it was.
    `env` has played as many of the record's moves as it would take.
    """
    spec = env.spec
    if saved.corrections >= spec.corrections.number or len(saved.rewards) != len(saved.actions):
        return None
    was = f"saved {_result(saved)}"
    if not env.done or len(env.moves) != len(saved.actions):
        now = f"its moves fit the file, as it is read today, for {len(env.moves)} steps"
        return f"{was}; {now}" if spec.data_misread else None
    again = env.record()
    played = spec.corrections.played_truth
    fixed = {name: value for name, value in saved.truth.items() if name not in played}
    both = f"{was}; replayed {_result(again)}"
    if other_truth := next(_differences("truth", fixed, again.truth), None):
        return f"{both}; {other_truth}" if spec.data_misread else None
    steps, touches = _suspect_steps(saved, again), spec.corrections.touch_move
    if spec.data_misread and steps:
        return both
    if touches and any(touches(env.episode, step, again.actions[step]) for step in steps):
        return both
    return None


def _suspect_steps(saved: EpisodeRecord, again: EpisodeRecord) -> range:
    """The moves of which one must have been graded otherwise, for the results to differ so.

    That is the first whose reward differs. Where the other side reacted differently, an earlier
    move may have been read otherwise and yet earned the same.
    """
    reacted = any(_differences("truth", saved.truth, again.truth))
    for step, (old, new) in enumerate(zip(saved.rewards, again.rewards, strict=True)):
        if old != new:
            return range(0 if reacted else step, step + 1)
    only_truth = first_difference(saved.model_copy(update={"truth": {}}), again) is None
    return range(len(saved.rewards) if reacted and only_truth else 0)


def _result(record: EpisodeRecord) -> str:
    return f"score {record.score} ({'success' if record.success else 'no success'})"


def first_difference(saved: EpisodeRecord, again: EpisodeRecord) -> str | None:
    """The first saved result that the replay does not give. The replay may give more."""
    if saved.score == again.score and saved.rewards != again.rewards:
        return "the scores agree, but the step rewards differ"
    for name in ("tier", "rules_name", "score", "success", "metrics", "truth"):
        for difference in _differences(name, getattr(saved, name), getattr(again, name)):
            return difference
    return None


def _differences(place: str, saved: object, again: object) -> Iterator[str]:
    if isinstance(saved, dict) and isinstance(again, dict):
        for key, value in saved.items():
            if key in again:
                yield from _differences(f"{place}.{key}", value, again[key])
            else:
                yield f"saved {clip_text(f'{place}.{key}')}, which the replay lacks"
    elif isinstance(saved, list) and isinstance(again, list):
        if len(saved) != len(again):
            yield f"saved {len(saved)} items in {place}, replayed {len(again)}"
        for index, pair in enumerate(zip(saved, again, strict=False)):
            yield from _differences(f"{place}[{index}]", *pair)
    elif saved != again:
        yield f"saved {place} {quote(saved)}, replayed {quote(again)}"
