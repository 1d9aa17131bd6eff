"""Trace three agents with the OpenTelemetry SDK, for `diagnose` to read.

    pip install opentelemetry-sdk opentelemetry-exporter-otlp-json-file
    python examples/routing/traces.py outputs/traces
    sentinel-env diagnose outputs/traces

The agents are stand-ins, and one of them gets worse half-way. Nothing leaves this machine.
"""

import sys
from pathlib import Path
from random import Random

from opentelemetry._logs import Logger
from opentelemetry.exporter.otlp.json.file._log_exporter import FileLogExporter
from opentelemetry.exporter.otlp.json.file.trace_exporter import FileSpanExporter
from opentelemetry.sdk._logs import LoggerProvider
from opentelemetry.sdk._logs.export import SimpleLogRecordProcessor
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.trace import Tracer

COSTS = {"coder": 0.12, "generalist": 0.05, "intern": 0.01}


def passes_tests(agent: str, progress: float, chance: Random) -> bool:
    """Stands in for calling an agent and testing its patch."""
    if agent == "intern" and chance.random() < 0.1:
        raise TimeoutError
    accuracy = {"coder": 0.9 if progress < 0.5 else 0.5, "generalist": 0.75, "intern": 0.45}
    return chance.random() < accuracy[agent]


def traced_call(tracer: Tracer, logger: Logger, agent: str, job: int, jobs: int) -> bool:
    attributes = {
        "gen_ai.operation.name": "invoke_agent",
        "gen_ai.agent.name": agent,
        # The conventions have no names for these, and both are optional.
        "sentinel.item": f"ticket-{job}",
        "sentinel.cost": COSTS[agent],
    }
    with tracer.start_as_current_span(f"invoke_agent {agent}", attributes=attributes) as span:
        try:
            passed = passes_tests(agent, job / jobs, Random(f"{agent} {job}"))
        except TimeoutError as error:
            span.set_attribute("error.type", type(error).__name__)
            return False
        logger.emit(
            event_name="gen_ai.evaluation.result",
            attributes={
                "gen_ai.evaluation.name": "tests",
                "gen_ai.evaluation.score.label": "pass" if passed else "fail",
            },
        )
        return passed


def record(folder: Path, jobs: int = 400) -> dict[str, list[bool]]:
    """Add spans and verdicts to two files in `folder`, and return each agent's results."""
    folder.mkdir(parents=True, exist_ok=True)
    traces, logs = TracerProvider(), LoggerProvider()
    traces.add_span_processor(SimpleSpanProcessor(FileSpanExporter(folder / "spans.jsonl")))
    logs.add_log_record_processor(SimpleLogRecordProcessor(FileLogExporter(folder / "logs.jsonl")))
    tracer, logger = traces.get_tracer("example"), logs.get_logger("example")
    results: dict[str, list[bool]] = {agent: [] for agent in COSTS}
    for job in range(jobs):
        for agent in COSTS:
            results[agent].append(traced_call(tracer, logger, agent, job, jobs))
    traces.shutdown()
    logs.shutdown()
    return results


if __name__ == "__main__":
    target = Path(sys.argv[1] if len(sys.argv) > 1 else "outputs/traces")
    record(target)
    print(f"Now run: sentinel-env diagnose {target}")
