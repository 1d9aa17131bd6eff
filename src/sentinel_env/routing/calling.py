"""Making a job's calls and checks, so that one that raises or hangs fails alone."""

import asyncio
import contextvars
import inspect
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

from sentinel_env.core.errors import InvalidInputError, quote
from sentinel_env.routing.job import Job
from sentinel_env.routing.models import Outcome, amount

Function = Callable[[Any], Any]


def check_functions(call: object, check: object, timeout: object) -> None:
    """A mistake here would otherwise count against every worker, as a call that failed."""
    for name, function in (("call", call), ("check", call if check is None else check)):
        if not callable(function):
            raise InvalidInputError(f"{name}: should be a function, got {quote(function)}")
    if timeout is not None and not amount("timeout", timeout, threading.TIMEOUT_MAX):
        raise InvalidInputError("timeout: should be above 0; leave it out for no limit")


def drive(job: Job, call: Function, check: Function | None, timeout: float | None) -> Outcome:
    try:
        while job.outcome is None:
            function, argument, report = _next(job, call, check)
            try:
                result = _within(timeout, function, argument)
            except Exception as error:
                job.failed(error)
                continue
            if inspect.iscoroutine(result):
                result.close()
                raise InvalidInputError("run was given a coroutine function; use arun for those")
            report(result)
        return job.outcome
    finally:
        job.abandon()


async def adrive(
    job: Job, call: Function, check: Function | None, timeout: float | None
) -> Outcome:
    task = asyncio.current_task()
    assert task is not None
    cancellations = task.cancelling()
    try:
        while job.outcome is None:
            function, argument, report = _next(job, call, check)
            try:
                async with asyncio.timeout(timeout):
                    result = function(argument)
                    if inspect.isawaitable(result):
                        result = await result
            except (Exception, asyncio.CancelledError) as error:
                # A call may be cancelled by itself. If the job's own task is, the job ends.
                if task.cancelling() > cancellations:
                    raise
                job.failed(error)
            else:
                report(result)
        return job.outcome
    finally:
        job.abandon()


def _next(job: Job, call: Function, check: Function | None) -> tuple[Function, Any, Function]:
    if check is not None and job.step.action == "check":
        return check, job.step.answer, job.checked
    return call, job.step.worker, job.answered


def _within(timeout: float | None, function: Function, argument: Any) -> Any:
    """A thread cannot be stopped, so a late one is left behind, where it cannot delay the exit."""
    if timeout is None:
        return function(argument)
    future: Future[Any] = Future()

    def work() -> None:
        try:
            future.set_result(function(argument))
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=contextvars.copy_context().run, args=(work,), daemon=True).start()
    return future.result(timeout)
