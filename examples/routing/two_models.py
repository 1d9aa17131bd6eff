"""Route questions between two models of an OpenAI-compatible server, several at a time.

    pip install "sentinel-env[llm]"
    python examples/routing/two_models.py http://127.0.0.1:8000/v1 SMALL LARGE

It goes on from router.json if there is one, and adds to calls.jsonl, for `sentinel-env diagnose`.
"""

import argparse
import asyncio
import operator
import os
import random
import re
from pathlib import Path

from openai import AsyncOpenAI

from sentinel_env.routing import Router

STATE, LOG = Path("router.json"), Path("calls.jsonl")


async def multiply(router: Router, client: AsyncOpenAI, left: int, right: int) -> bool:
    async def call(model: str) -> int | None:
        question = f"What is {left} times {right}? End with the number."
        reply = await client.chat.completions.create(
            model=model, messages=[{"role": "user", "content": question}]
        )
        numbers = re.findall(r"\d+", (reply.choices[0].message.content or "").replace(",", ""))
        return int(numbers[-1]) if numbers else None

    outcome = await router.arun(call, same=operator.eq, timeout=60)
    for step in outcome.steps:
        if step.error:
            print(f"{step.worker} failed: {step.error!r}")
    # In a real pipeline the truth comes later, and only for some jobs.
    router.feedback(outcome.id, right=outcome.answer == left * right)
    return bool(outcome.answer == left * right)


async def main(url: str, small: str, large: str) -> None:
    prices = {small: 0.01, large: 0.08}
    router = Router.load(STATE, log=LOG) if STATE.exists() else Router(prices, log=LOG)
    factors, results = range(10, 1000), []
    async with AsyncOpenAI(base_url=url, api_key=os.environ.get("API_KEY", "none")) as client:
        for _ in range(15):
            jobs = [multiply(router, client, *random.sample(factors, 2)) for _ in range(4)]
            results += await asyncio.gather(*jobs)
    router.save(STATE)
    print(f"{sum(results)} of {len(results)} right")
    for name, worker in router.report().items():
        low, high = worker.interval
        print(f"{name}: {worker.calls} calls, right on {low:.0%} to {high:.0%}", *worker.warnings)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    for argument in ("url", "small", "large"):
        parser.add_argument(argument)
    asyncio.run(main(**vars(parser.parse_args())))
