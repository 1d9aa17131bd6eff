"""Sharing runs out over processes. The results are those of one process, in the same order."""

import multiprocessing
import os
import signal
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from threading import Thread

from sentinel_env.core.record import EpisodeRecord
from sentinel_env.evaluation.runs import Connect, Run, play_run

_EPISODES_A_BATCH = 25

Saved = Sequence[Sequence[EpisodeRecord]]

_worker_runs: list[Run] = []


@contextmanager
def playing(
    plan: Callable[[], list[Run]], runs: list[Run], connect: Connect, earlier: Saved, jobs: int
) -> Iterator[list[Iterator[EpisodeRecord]]]:
    """Each run's remaining episodes. Policies cannot cross processes, so each calls `plan` anew."""
    if jobs == 1:
        yield [play_run(run, connect, done) for run, done in zip(runs, earlier, strict=True)]
        return
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _start_worker, (plan,))

    def submit(index: int) -> Iterator[EpisodeRecord]:
        run, done = runs[index], earlier[index]
        if run.adaptive:  # each episode waits for the last, so there is nothing to share out
            return play_run(run, connect, done)
        starts = range(len(done), len(run.seeds), _EPISODES_A_BATCH)
        batches = (run.seeds[start : start + _EPISODES_A_BATCH] for start in starts)
        return _drain([pool.submit(_play_batch, index, seeds, connect) for seeds in batches])

    try:
        yield [submit(index) for index in range(len(runs))]
    finally:
        pool.shutdown(cancel_futures=True)


def _drain(batches: list[Future[list[EpisodeRecord]]]) -> Iterator[EpisodeRecord]:
    batches.reverse()
    while batches:
        yield from batches.pop().result()


def _start_worker(plan: Callable[[], list[Run]]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=_leave_with_parent, daemon=True).start()
    _worker_runs.extend(plan())


def _leave_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _play_batch(index: int, seeds: Sequence[int], connect: Connect) -> list[EpisodeRecord]:
    return list(play_run(replace(_worker_runs[index], seeds=seeds), connect))
