"""The router as the supervisor of a LangGraph graph, which makes the calls itself.

pip install langgraph
python examples/routing/graph.py
"""

from collections.abc import Callable
from typing import TypedDict

from langgraph.graph import END, START, StateGraph

from sentinel_env.routing import Job, Router

# Put your own agents here. The junior sorts numbers as text, which works only sometimes.
AGENTS: dict[str, Callable[[list[int]], list[int]]] = {
    "junior": lambda numbers: sorted(numbers, key=str),
    "senior": sorted,
}
router = Router({"junior": 0.01, "senior": 0.2}, check_cost=0.02, seed=0)


class State(TypedDict, total=False):
    numbers: list[int]
    job: Job


def start(state: State) -> State:
    return {"job": router.start(can_check=True)}


def work(state: State) -> None:
    job = state["job"]
    try:
        answer = AGENTS[str(job.step.worker)](state["numbers"])
    except Exception as error:
        job.failed(error)
    else:
        job.answered(answer)


def check(state: State) -> None:
    job = state["job"]
    job.checked(job.step.answer == sorted(state["numbers"]))


def next_node(state: State) -> str:
    step = state["job"].step
    return {"ask": str(step.worker), "check": "check"}.get(step.action, END)


builder = StateGraph(State)
builder.add_edge(START, "start")
for name, node in {"start": start, "check": check, **dict.fromkeys(AGENTS, work)}.items():
    builder.add_node(name, node)
    builder.add_conditional_edges(name, next_node)
graph = builder.compile()

if __name__ == "__main__":
    for numbers in [[3, 1, 2], [5, 8, 4], [10, 9, 8]] * 10:
        outcome = graph.invoke({"numbers": numbers})["job"].outcome
        print(outcome.answer, "by", ", ".join(f"{s.action} {s.worker}" for s in outcome.steps))
