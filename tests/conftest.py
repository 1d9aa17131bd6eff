import os
import signal

import pytest
from hypothesis import HealthCheck, settings

pytest.register_assert_rewrite("support")

os.environ.update(HF_HUB_DISABLE_TELEMETRY="1", GRADIO_ANALYTICS_ENABLED="False", DO_NOT_TRACK="1")

# A suite started in the background ignores Ctrl-C, and so would the commands that it interrupts.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="include tests/full")


def pytest_ignore_collect(collection_path, config):
    """tests/full needs heavy extras or system programs: it is left out or run, never skipped."""
    if collection_path.name == "full" and not config.getoption("--all"):
        return True
    return None


@pytest.fixture(scope="session")
def server():
    """A server with default settings, shared by the tests that cannot disturb each other."""
    from support.servers import running_server

    with running_server() as running:
        yield running
