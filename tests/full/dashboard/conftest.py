import pytest

from support.browser import chromium, clean_page
from support.servers import running_server


@pytest.fixture(scope="module")
def server():
    with running_server() as running:
        yield running


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def page(browser):
    with clean_page(browser) as clean:
        yield clean


@pytest.fixture
def troubled_page(browser):
    """For tests in which requests are meant to fail."""
    with clean_page(browser, refusals=True) as clean:
        yield clean
