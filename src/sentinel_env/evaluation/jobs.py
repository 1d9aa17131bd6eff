"""Sharing runs out over processes. The results are those of one process, in the same order."""

import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain
from threading import Thread
from typing import Any, NamedTuple

from sentinel_env.core.errors import SentinelError
from sentinel_env.core.record import EpisodeRecord
from sentinel_env.evaluation.runs import Connect, Keep, Run, finished, play_run

_EPISODES_A_BATCH = 25

Saved = Sequence[Sequence[EpisodeRecord]]

_worker_runs: list[Run] = []


class _Batch(NamedTuple):
    """Episodes in order up to the first `error`, and those that other threads finished after it."""

    records: list[EpisodeRecord]
    late: list[EpisodeRecord]
    error: SentinelError | None = None


@contextmanager
def playing(
    plan: Callable[[], list[Run]],
    runs: list[Run],
    connect: Connect,
    earlier: Saved,
    jobs: int,
    keep: Keep,
) -> Iterator[list[Iterator[EpisodeRecord]]]:
    """Each run's remaining episodes. Policies cannot cross processes, so each calls `plan` anew.

    If the work stops early, `keep` is given every finished episode that was not yet yielded.
    """
    queues: list[deque[Future[_Batch]]] = []
    pool = _pool(jobs, plan) if jobs > 1 else None

    def submit(index: int) -> Iterator[EpisodeRecord]:
        run, done = runs[index], earlier[index]
        if run.adaptive:  # each episode waits for the last, so there is nothing to share out
            return play_run(run, connect, done)
        saved = {record.seed for record in done}
        seeds = [seed for seed in run.seeds if seed not in saved] if saved else run.seeds
        if pool is None:
            return play_run(replace(run, seeds=seeds), connect, keep=keep)
        starts = range(0, len(seeds), _EPISODES_A_BATCH)
        batches = (seeds[start : start + _EPISODES_A_BATCH] for start in starts)
        queues.append(deque(pool.submit(_play_batch, index, each, connect) for each in batches))
        return _drain(queues[-1])

    remaining: list[Iterator[EpisodeRecord]] = []
    try:
        remaining += map(submit, range(len(runs)))
        yield remaining
    finally:
        if pool:
            pool.shutdown(cancel_futures=True)
        for episodes in remaining:
            if isinstance(episodes, Generator):
                episodes.close()
        for batch in finished(chain.from_iterable(queues)):
            for record in (*batch.records, *batch.late):
                keep(record)


@contextmanager
def mapping(jobs: int) -> Iterator[Callable[..., Iterator[Any]]]:
    """The built-in `map`, or one like it that shares the calls out over `jobs` processes."""
    if jobs == 1:
        yield map
        return
    pool = _pool(jobs, list)
    try:
        yield pool.map
    finally:
        pool.shutdown(cancel_futures=True)


def _pool(jobs: int, plan: Callable[[], list[Run]]) -> ProcessPoolExecutor:
    return ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _start_worker, (plan,))


def _drain(batches: deque[Future[_Batch]]) -> Iterator[EpisodeRecord]:
    """A batch stays in the queue, holding what was not yet yielded, until it has ended well."""
    while batches:
        batch = batches[0].result()
        while batch.records:
            yield batch.records.pop(0)
        if batch.error:
            raise batch.error
        batches.popleft()


def _start_worker(plan: Callable[[], list[Run]]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=_leave_with_parent, daemon=True).start()
    _worker_runs.extend(plan())


def _leave_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _play_batch(index: int, seeds: Sequence[int], connect: Connect) -> _Batch:
    batch, run = _Batch([], []), replace(_worker_runs[index], seeds=seeds)
    try:
        for record in play_run(run, connect, keep=batch.late.append):
            batch.records.append(record)
    except SentinelError as error:
        return batch._replace(error=error)
    return batch
