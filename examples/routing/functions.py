"""Route jobs among plain functions: python examples/routing/functions.py

The job is a whole-number square root. The cheap way is right only on small numbers, and the router
has to find that out.
"""

import math
import random

from sentinel_env.routing import Outcome, Router

WORKERS = {
    "guess": lambda number: 10 ** (len(str(number)) // 2),
    "float": lambda number: int(number**0.5),
    "exact": math.isqrt,
}
DIGITS = {"small": 8, "huge": 60}


def square_root(router: Router, number: int, domain: str) -> Outcome:
    return router.run(
        lambda worker: WORKERS[worker](number),
        check=lambda root: root**2 <= number < (root + 1) ** 2,
        domain=domain,
        loss=1.0,
    )


def main() -> None:
    router = Router({"guess": 0.001, "float": 0.01, "exact": 0.2}, check_cost=0.05, seed=0)
    numbers, last = random.Random(0), {}
    for _ in range(150):
        for domain, digits in DIGITS.items():
            last[domain] = square_root(router, numbers.randrange(10**digits), domain)
    for domain, outcome in last.items():
        print(f"The last {domain} number:")
        for step in outcome.steps:
            print(f"  {step.action} {step.worker}. {step.reason}")
    for name, worker in router.report().items():
        print(f"{name}: {worker.calls} calls, right on {worker.reliability:.0%} of all jobs")


if __name__ == "__main__":
    main()
